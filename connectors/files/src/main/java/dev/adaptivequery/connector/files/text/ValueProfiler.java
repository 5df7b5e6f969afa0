package dev.adaptivequery.connector.files.text;

import static dev.adaptivequery.types.PrimitiveType.BOOLEAN;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.TIME;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_NS;
import static dev.adaptivequery.types.PrimitiveType.UUID;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.adaptivequery.types.PrimitiveType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Accumulates the {@link ValueProfile} of one column of one file. */
public final class ValueProfiler {
    private static final Pattern NON_FINITE = Pattern.compile(NumberSyntax.NON_FINITE_REGEX);

    /** A one-digit hour needs seconds, because {@code 1:30} is as likely a ratio or a score. */
    private static final Pattern TIME_OF_DAY =
            Pattern.compile("(?:[01]\\d|2[0-3]|\\d(?=:\\d\\d:)):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,6})?)?");

    private static final Pattern CANONICAL_UUID = Pattern.compile("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    /** After this many valid dates, an invalid one is left for the scan to report, and no longer makes the column text. */
    private static final int VALIDATED_TEMPORAL_COUNT = 1000;

    private static final Pattern NANOSECOND_DIGITS = Pattern.compile("\\d{7}");

    /** A table can have 500,000 files, and most of their profiles are equal. */
    private static final Interner<ValueProfile> PROFILES = Interners.newWeakInterner();

    private final ValueGrammar grammar;
    private final Set<PrimitiveType> valueTypes = EnumSet.noneOf(PrimitiveType.class);
    private final Map<NumberSyntax, NumberProfile> numbers;
    private final List<TemporalFormat> temporalFormats;

    /** Numbers that differ only in their digits match the same syntaxes, so each mask is matched only once. */
    private final Set<String> numberMasks = new HashSet<>();

    /** The masks of dates and timestamps whose type does not depend on their digits. */
    private final Set<String> temporalMasks = new HashSet<>();

    private long temporalCount;

    public ValueProfiler(ValueGrammar grammar) {
        this.grammar = grammar;
        numbers = new LinkedHashMap<>(grammar.getEmptyProfile().numbers());
        temporalFormats = new ArrayList<>(grammar.getEmptyProfile().temporalFormats());
    }

    /** Whether the column is VARCHAR whatever values follow. */
    public boolean isText() {
        return valueTypes.contains(VARCHAR);
    }

    /** Adds a CSV field, whose type only its text shows. */
    public void addField(String field) {
        if (isText()) {
            return;
        }
        String text = CharMatcher.is(' ').trimFrom(field);
        if (text.isEmpty()) {
            valueTypes.add(NULL);
        } else if (Ascii.equalsIgnoreCase(text, "true") || Ascii.equalsIgnoreCase(text, "false")) {
            addBoolean();
        } else if ((valueTypes.contains(DOUBLE) || !tryAddTemporal(text))
                && !tryAddNumber(text, true)
                && !tryAddNonFinite(text)) {
            valueTypes.add(VARCHAR);
        }
    }

    /** Adds a JSON string, which is never a finite number or a boolean. */
    public void addString(String text) {
        if (!isText() && !tryAddTemporal(text) && !tryAddNonFinite(text)) {
            valueTypes.add(CANONICAL_UUID.matcher(text).matches() ? UUID : VARCHAR);
        }
    }

    /** Adds a JSON number. */
    public void addNumber(String text) {
        if (!tryAddNumber(text, false) && !tryAddNonFinite(text)) {
            valueTypes.add(VARCHAR);
        }
    }

    public void addBoolean() {
        valueTypes.add(BOOLEAN);
    }

    public ValueProfile buildProfile() {
        return PROFILES.intern(
                new ValueProfile(Set.copyOf(valueTypes), ImmutableMap.copyOf(numbers), List.copyOf(temporalFormats)));
    }

    private boolean tryAddNumber(String text, boolean mayBeCode) {
        String mask = maskDigits(text);
        if (!numberMasks.contains(mask)) {
            if (!grammar.isNumberInAnySyntax(text)) {
                return false;
            }
            numberMasks.add(mask);
            valueTypes.add(DOUBLE);
            numbers.keySet().removeIf(syntax -> !grammar.isNumber(text, syntax));
            numbers.replaceAll((syntax, profile) -> profile.merge(NumberProfile.of(text, syntax, mayBeCode)));
        } else if (text.length() > ExactCast.DOUBLE_DIGIT_COUNT && !numbers.isEmpty()) {
            // Whether a long number fits a type depends on its digits. It has the same value in all remaining syntaxes.
            NumberProfile longNumber =
                    NumberProfile.of(text, numbers.keySet().iterator().next(), mayBeCode);
            numbers.replaceAll((_, profile) -> profile.merge(longNumber));
        }
        return true;
    }

    /** Replaces each digit of the mantissa with 1, except for a zero at the start of a sequence of digits. */
    private static String maskDigits(String text) {
        char[] mask = text.toCharArray();
        boolean afterDigit = false;
        for (int index = 0; index < mask.length && mask[index] != 'e' && mask[index] != 'E'; index++) {
            boolean digit = mask[index] >= '0' && mask[index] <= '9';
            if (digit && (afterDigit || mask[index] != '0')) {
                mask[index] = '1';
            }
            afterDigit = digit;
        }
        return new String(mask);
    }

    private boolean tryAddNonFinite(String text) {
        boolean matches = NON_FINITE.matcher(text).matches();
        if (matches) {
            valueTypes.add(DOUBLE);
            numbers.replaceAll((_, profile) -> profile.merge(NumberProfile.NON_FINITE));
        }
        return matches;
    }

    private boolean tryAddTemporal(String text) {
        boolean usesMasks = temporalCount >= VALIDATED_TEMPORAL_COUNT && temporalFormats.size() == 1;
        if (usesMasks && temporalMasks.contains(maskDigits(text))) {
            return true;
        }
        for (int index = 0; index < temporalFormats.size(); index++) {
            PrimitiveType type = grammar.findTemporalType(text, temporalFormats.get(index));
            if (type != null) {
                valueTypes.add(type);
                temporalCount++;
                if (usesMasks
                        && (type == TIMESTAMP_NS
                                || type == TIMESTAMPTZ_NS
                                || !NANOSECOND_DIGITS.matcher(text).find())) {
                    temporalMasks.add(maskDigits(text));
                }
                TemporalFormat matched = temporalFormats.get(index);
                temporalFormats.removeIf(
                        format -> !format.equals(matched) && grammar.findTemporalType(text, format) == null);
                return true;
            }
        }
        boolean time = TIME_OF_DAY.matcher(text).matches();
        if (time) {
            valueTypes.add(TIME);
        }
        return time;
    }
}
