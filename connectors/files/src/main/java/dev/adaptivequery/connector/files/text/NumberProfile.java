package dev.adaptivequery.connector.files.text;

import static dev.adaptivequery.types.PrimitiveType.BIGINT;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;

import com.google.common.collect.Sets;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The properties of a column's numbers that decide which type holds all of them exactly. */
record NumberProfile(Set<Feature> features, int integerDigitCount, int scale) {
    static final NumberProfile EMPTY = new NumberProfile(Set.of(), 0, 0);
    static final NumberProfile NON_FINITE = new NumberProfile(Set.of(Feature.NON_FINITE), 0, 0);

    /** Phone numbers and IPv4 addresses. */
    private static final Pattern GROUPED_CODE =
            Pattern.compile("\\d{3}(?:[. ]\\d{3}){2,}|\\d{1,3}(?:\\.[12]\\d\\d){3}");

    private static final Pattern EXPONENT_CODE = Pattern.compile("\\d+[eE]\\d+");

    enum Feature {
        INTEGER,
        /** A decimal separator or an exponent. */
        FRACTION,
        /** Such as {@code 912 345 678}, which is a number only in a column with other numbers. */
        GROUPED_CODE,
        /** Such as {@code 12E3}, which is a number only in a column with fractions. */
        EXPONENT_CODE,
        /** Such as {@code NaN}, which is a number only in a column with other numbers. */
        NON_FINITE,
        EXCEEDS_BIGINT,
        EXCEEDS_DOUBLE
    }

    /**
     * @param text a finite number in {@code syntax}
     * @param mayBeCode false if the file format itself marks {@code text} as a number
     */
    static NumberProfile of(String text, NumberSyntax syntax, boolean mayBeCode) {
        String plainText = syntax.toPlainText(text);
        BigDecimal value = new BigDecimal(plainText);
        boolean integer =
                plainText.chars().noneMatch(character -> character == '.' || character == 'e' || character == 'E');
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        if (integer) {
            features.add(mayBeCode && GROUPED_CODE.matcher(text).matches() ? Feature.GROUPED_CODE : Feature.INTEGER);
        } else {
            features.add(mayBeCode && EXPONENT_CODE.matcher(text).matches() ? Feature.EXPONENT_CODE : Feature.FRACTION);
        }
        if (integer && value.toBigInteger().bitLength() >= Long.SIZE) {
            features.add(Feature.EXCEEDS_BIGINT);
        }
        if (!fitsDouble(plainText, value, integer)) {
            features.add(Feature.EXCEEDS_DOUBLE);
        }
        return new NumberProfile(features, Math.max(0, value.precision() - value.scale()), Math.max(0, value.scale()));
    }

    /** Whether the text is a DOUBLE printed in its shortest form or, as by C's {@code %.17g}, with a fixed precision. */
    private static boolean fitsDouble(String plainText, BigDecimal value, boolean integer) {
        double nearest = value.doubleValue();
        if (!Double.isFinite(nearest)) {
            return false;
        }
        String shortest = Double.toString(nearest);
        return shortest.equals(plainText)
                || new BigDecimal(shortest).compareTo(value) == 0
                || (!integer
                        && new BigDecimal(nearest)
                                        .round(new MathContext(
                                                value.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN))
                                        .compareTo(value)
                                == 0);
    }

    NumberProfile merge(NumberProfile other) {
        if (features.containsAll(other.features)
                && integerDigitCount >= other.integerDigitCount
                && scale >= other.scale) {
            return this;
        }
        return new NumberProfile(
                Sets.immutableEnumSet(Sets.union(features, other.features)),
                Math.max(integerDigitCount, other.integerDigitCount),
                Math.max(scale, other.scale));
    }

    /** Returns VARCHAR if the values may be codes, or if no numeric type preserves their digits. */
    Type inferType() {
        boolean hasFraction = features.contains(Feature.FRACTION);
        if (!hasFraction && (!features.contains(Feature.INTEGER) || features.contains(Feature.EXPONENT_CODE))) {
            return VARCHAR;
        }
        boolean hasNonFinite = features.contains(Feature.NON_FINITE);
        if (!hasFraction && !hasNonFinite && !features.contains(Feature.EXCEEDS_BIGINT)) {
            return BIGINT;
        }
        if ((hasFraction || hasNonFinite) && !features.contains(Feature.EXCEEDS_DOUBLE)) {
            return DOUBLE;
        }
        return hasNonFinite || integerDigitCount + scale > DecimalType.MAX_PRECISION
                ? VARCHAR
                : new DecimalType(DecimalType.MAX_PRECISION, scale);
    }
}
