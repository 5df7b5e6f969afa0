package dev.adaptivequery.connector.files.text;

import static dev.adaptivequery.types.PrimitiveType.DATE;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_NS;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.types.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A summary of the sampled scalar values of one column, from which its type and notation follow.
 *
 * @param valueTypes the type of each value on its own, with DOUBLE for any number and NULL for a blank text
 * @param numbers for each syntax that all numbers match, in order of preference, their profile in that syntax
 * @param temporalFormats the formats that all dates and timestamps match, in order of preference
 */
public record ValueProfile(
        Set<Type> valueTypes, Map<NumberSyntax, NumberProfile> numbers, List<TemporalFormat> temporalFormats) {
    /** In each list, a type holds all values of the types before it. */
    private static final List<List<Type>> WIDENINGS =
            List.of(List.of(DATE, TIMESTAMP, TIMESTAMP_NS), List.of(TIMESTAMPTZ, TIMESTAMPTZ_NS));

    /**
     * Returns the narrowest type that holds the values of all profiles unchanged, each in its own notation, or the NULL
     * type if there are no values.
     */
    public static Type inferType(Collection<ValueProfile> profiles) {
        Set<Type> types = new HashSet<>();
        NumberProfile numbers = NumberProfile.EMPTY;
        boolean hasMixedSyntaxes = false;
        for (ValueProfile profile : profiles) {
            types.addAll(profile.valueTypes);
            numbers =
                    numbers.merge(profile.numbers.values().stream().findFirst().orElse(NumberProfile.EMPTY));
            hasMixedSyntaxes |= profile.numbers.isEmpty();
        }
        if (types.isEmpty()) {
            return NULL;
        }
        types.remove(NULL);
        if (types.equals(Set.of(DOUBLE))) {
            // A query that computes with such a column must bind, so that it can fail with the cause.
            return hasMixedSyntaxes ? DOUBLE : numbers.inferType();
        }
        if (types.size() == 1) {
            return types.iterator().next();
        }
        return WIDENINGS.stream()
                .filter(widening -> widening.containsAll(types))
                .flatMap(widening -> widening.reversed().stream().filter(types::contains))
                .findFirst()
                .orElse(VARCHAR);
    }

    /** Returns the profile of both sets of values in a common notation. */
    public ValueProfile merge(ValueProfile other) {
        Set<Type> mergedTypes = new HashSet<>(Sets.union(valueTypes, other.valueTypes));
        Map<NumberSyntax, NumberProfile> mergedNumbers = new LinkedHashMap<>(numbers);
        mergedNumbers.keySet().retainAll(other.numbers.keySet());
        mergedNumbers.replaceAll((syntax, profile) -> profile.merge(requireNonNull(other.numbers.get(syntax))));
        List<TemporalFormat> mergedFormats =
                temporalFormats.stream().filter(other.temporalFormats::contains).toList();
        if (mergedFormats.isEmpty()) {
            mergedTypes.add(VARCHAR);
        }
        return new ValueProfile(Set.copyOf(mergedTypes), ImmutableMap.copyOf(mergedNumbers), mergedFormats);
    }

    /** Returns the decimal separator, if these are numbers that allow only one. */
    public Optional<String> findDecimalSeparator() {
        List<String> separators = numbers.keySet().stream()
                .map(NumberSyntax::decimalSeparator)
                .distinct()
                .toList();
        return separators.size() == 1 && inferType(List.of(this)).isNumeric()
                ? Optional.of(separators.getFirst())
                : Optional.empty();
    }

    /** Returns the format, if these are dates or timestamps that allow only one. */
    public Optional<TemporalFormat> findTemporalFormat() {
        return temporalFormats.size() == 1 && hasTemporalValues()
                ? Optional.of(temporalFormats.getFirst())
                : Optional.empty();
    }

    /** Keeps only the syntaxes and formats that are among the given ones, where that leaves any. */
    public ValueProfile narrow(Set<String> decimalSeparators, Set<TemporalFormat> formats) {
        Map<NumberSyntax, NumberProfile> narrowedNumbers = ImmutableMap.copyOf(
                Maps.filterKeys(numbers, syntax -> decimalSeparators.contains(syntax.decimalSeparator())));
        List<TemporalFormat> narrowedFormats =
                temporalFormats.stream().filter(formats::contains).toList();
        return new ValueProfile(
                valueTypes,
                narrowedNumbers.isEmpty() ? numbers : narrowedNumbers,
                narrowedFormats.isEmpty() ? temporalFormats : narrowedFormats);
    }

    public boolean hasFractions() {
        return numbers.values().stream()
                .anyMatch(profile -> profile.features().contains(NumberProfile.Feature.FRACTION));
    }

    /** Whether the numbers can be read with a decimal point and no thousands separator. */
    public boolean allowsPlainNumbers() {
        return numbers.keySet().stream()
                .anyMatch(syntax -> syntax.decimalSeparator().equals(".")
                        && syntax.thousandsSeparator().isEmpty());
    }

    /** Completes the sentence "the values of column c ..." if reading them as {@code type} would be a guess. */
    public Optional<String> describeAmbiguity(Type type, ReaderOptions options) {
        if (type.isNumeric() && numbers.isEmpty()) {
            return Optional.of(
                    "are numbers with inconsistent decimal and thousands separators. Declare the column as VARCHAR.");
        }
        if (type.isNumeric()
                && !valueTypes.contains(VARCHAR)
                && Set.copyOf(numbers.values()).size() > 1) {
            return Optional.of(
                    "are ambiguous numbers, whose point or comma could be a decimal separator or a thousands separator. Set the option decimal_separator.");
        }
        if (isTemporal(type)
                && hasTemporalValues()
                && temporalFormats.size() > 1
                && !TemporalFormat.listConfigured(options).contains(temporalFormats.getFirst())) {
            return Optional.of("could be written as %s or as %s. Set the option dateformat."
                    .formatted(
                            temporalFormats.get(0).pattern(),
                            temporalFormats.get(1).pattern()));
        }
        return Optional.empty();
    }

    /** Returns a parser for the preferred notation, with the configured format if the sample has no dates to show one. */
    public ValueParser createParser(Type type, boolean declared, ReaderOptions options) {
        TemporalFormat temporalFormat = TemporalFormat.ISO;
        if (isTemporal(type)) {
            temporalFormat = hasTemporalValues() && !temporalFormats.isEmpty()
                    ? temporalFormats.getFirst()
                    : TemporalFormat.listConfigured(options).stream()
                            .filter(format -> type != DATE || format.dateOnly())
                            .findFirst()
                            .orElse(TemporalFormat.ISO);
        }
        NumberSyntax numberSyntax = type.isNumeric()
                ? numbers.keySet().stream().findFirst().orElse(NumberSyntax.PLAIN)
                : NumberSyntax.PLAIN;
        return new ValueParser(type, declared, numberSyntax, temporalFormat);
    }

    private boolean hasTemporalValues() {
        return valueTypes.stream().anyMatch(ValueProfile::isTemporal);
    }

    private static boolean isTemporal(Type type) {
        return type == DATE || type.isTimestamp();
    }
}
