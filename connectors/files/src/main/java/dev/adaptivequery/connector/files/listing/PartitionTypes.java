package dev.adaptivequery.connector.files.listing;

import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;

/** Infers the type of a partition column: one that holds every value exactly, and keeps different numbers apart. */
final class PartitionTypes {
    private static final Pattern BOOLEAN = Pattern.compile("true|false");
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d*");

    /** As Java, Python and DuckDB print it: with a point or a signed exponent, which the code 1E5 lacks. */
    private static final Pattern SCIENTIFIC = Pattern.compile("-?\\d(\\.\\d+[eE][+-]?|[eE][+-])\\d{1,3}");

    /** A leading zero or a plus sign marks a code, such as the month 01. */
    private static final Pattern FINITE = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?|" + SCIENTIFIC);

    private static final Pattern NON_FINITE = Pattern.compile("-?(NaN|nan|Infinity|inf)");

    /** A trailing zero that no writer prints for a floating-point number, as in 1.10 but not in 1.0. */
    private static final Pattern PADDED_FRACTION = Pattern.compile(".*\\.\\d+0([eE].*)?");

    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?");
    private static final String DATE_AND_TIME = DATE + "[ T]([01]?\\d|2[0-3]):\\d\\d(:\\d\\d(\\.\\d{1,%d}0*)?)?";
    private static final Pattern TIMESTAMP = Pattern.compile(DATE_AND_TIME.formatted(6));
    private static final Pattern TIMESTAMP_NS = Pattern.compile(DATE_AND_TIME.formatted(9));
    private static final Pattern TIMESTAMPTZ = Pattern.compile(TIMESTAMP + "(Z|[+-]\\d\\d(:?\\d\\d(:\\d\\d)?)?)");

    private PartitionTypes() {}

    /**
     * The caller must check that the values are in the type's range, which 2026-02-30 is not.
     *
     * @param values distinct, unescaped and without NULL
     */
    static Type inferType(List<String> values) {
        if (values.isEmpty()) {
            return PrimitiveType.VARCHAR;
        }
        if (allMatch(values, INTEGER)
                && values.stream().allMatch(value -> new BigInteger(value).bitLength() < Long.SIZE)) {
            return PrimitiveType.BIGINT;
        }
        if (allMatch(values, BOOLEAN)) {
            return PrimitiveType.BOOLEAN;
        }
        if (allMatch(values, DATE)) {
            return PrimitiveType.DATE;
        }
        if (allMatch(values, TIMESTAMP)) {
            return PrimitiveType.TIMESTAMP;
        }
        if (allMatch(values, TIMESTAMP_NS)) {
            return PrimitiveType.TIMESTAMP_NS;
        }
        return allMatch(values, TIMESTAMPTZ) ? PrimitiveType.TIMESTAMPTZ : inferNumericType(values);
    }

    /** Expands an exponent if {@code type} is an integer or decimal type, so that its digits can be checked. */
    static String normalizeValue(String value, Type type) {
        return type.getScale().isPresent() && SCIENTIFIC.matcher(value).matches()
                ? new BigDecimal(value).toPlainString()
                : value;
    }

    private static Type inferNumericType(List<String> values) {
        List<String> finiteValues =
                values.stream().filter(NON_FINITE.asMatchPredicate().negate()).toList();
        if (finiteValues.isEmpty() || !allMatch(finiteValues, FINITE)) {
            return PrimitiveType.VARCHAR;
        }
        boolean padded = finiteValues.stream().anyMatch(PADDED_FRACTION.asMatchPredicate());
        if (!padded && !allMatch(values, INTEGER) && fitsDouble(finiteValues)) {
            return PrimitiveType.DOUBLE;
        }
        if (finiteValues.size() < values.size()) {
            return PrimitiveType.VARCHAR;
        }
        List<BigDecimal> numbers = values.stream().map(BigDecimal::new).toList();
        int scale = numbers.stream().mapToInt(BigDecimal::scale).reduce(0, Math::max);
        // Trailing zeros are a decimal's only if all fractions have one length. 1.10 beside 1.9 is a version.
        boolean exact = numbers.stream()
                .allMatch(number -> (!padded || number.scale() == scale || number.scale() <= 0)
                        && number.setScale(scale).precision() <= DecimalType.MAX_PRECISION);
        boolean distinct =
                numbers.stream().map(BigDecimal::stripTrailingZeros).distinct().count() == numbers.size();
        return exact && distinct && scale <= DecimalType.MAX_PRECISION
                ? new DecimalType(DecimalType.MAX_PRECISION, scale)
                : PrimitiveType.VARCHAR;
    }

    /** Whether each value is a different double, which prints with the same digits. */
    private static boolean fitsDouble(List<String> values) {
        return values.stream().allMatch(value -> {
                    double number = Double.parseDouble(value);
                    return Double.isFinite(number) && BigDecimal.valueOf(number).compareTo(new BigDecimal(value)) == 0;
                })
                && values.stream().map(Double::valueOf).distinct().count() == values.size();
    }

    private static boolean allMatch(List<String> values, Pattern pattern) {
        return values.stream().allMatch(pattern.asMatchPredicate());
    }
}
