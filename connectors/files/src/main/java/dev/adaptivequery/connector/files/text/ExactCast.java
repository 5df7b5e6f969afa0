package dev.adaptivequery.connector.files.text;

import static dev.adaptivequery.types.PrimitiveType.BOOLEAN;
import static dev.adaptivequery.types.PrimitiveType.DATE;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.TIME;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_MS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_S;
import static dev.adaptivequery.types.PrimitiveType.TIME_NS;
import static dev.adaptivequery.types.PrimitiveType.UUID;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Builds SQL that casts text to a type only where the cast preserves the value. A plain DuckDB cast rounds {@code 1.5}
 * to 2, reads {@code 0x1F} as 31, and drops times of day and UTC offsets.
 */
public final class ExactCast {
    /** A DOUBLE preserves any number with this many significant digits. */
    public static final int DOUBLE_DIGIT_COUNT = 15;

    static final String UTC_OFFSET_REGEX = "Z|[+-]\\d\\d(?::?\\d\\d)?| UTC";

    private static final String INTEGER = "-?(?:" + NumberSyntax.INTEGER_REGEX + ")";
    private static final String ANY_DECIMAL = "[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:" + NumberSyntax.EXPONENT_REGEX + ")?";
    private static final String DATE_REGEX = "\\d{4}[-/]\\d\\d?[-/]\\d\\d?";
    private static final String ZERO_OFFSET = "(?:Z|[+-]00(?::?00)?| UTC)?";

    private ExactCast() {}

    /** Returns a condition that is true if the text is NULL or converts to {@code type} unchanged, and otherwise false. */
    public static String buildLosslessCondition(String textSql, Type type, boolean declared) {
        return "(%s IS NULL OR (%s) IS NOT NULL)".formatted(textSql, buildTryCast(textSql, type, declared));
    }

    /**
     * Returns the text as {@code type}, or NULL if the cast would fail or change the value.
     *
     * @param declared false if the type was inferred, in which case a code such as {@code 007} does not convert
     */
    static String buildTryCast(String textSql, Type type, boolean declared) {
        // The casts to the other types ignore surrounding spaces.
        String cast = "TRY_CAST(%s AS %s)".formatted(type == BOOLEAN ? "trim(" + textSql + ")" : textSql, type);
        List<String> conditions = buildConditions(textSql, cast, type, declared);
        return conditions.isEmpty()
                ? cast
                : conditions.stream()
                        .map(condition -> "WHEN " + condition + " THEN " + cast)
                        .collect(joining(" ", "CASE ", " END"));
    }

    /** Returns alternative conditions for a lossless cast, cheapest first, or none if every cast is lossless. */
    private static List<String> buildConditions(String textSql, String cast, Type type, boolean declared) {
        // Most values print as they were written, which is cheaper to check than a regular expression.
        String roundTrips = Sql.buildCast(cast, VARCHAR) + " IS NOT DISTINCT FROM " + textSql;
        String sameDigits = buildDigits(textSql) + " = " + buildDigits(Sql.buildCast(cast, VARCHAR));
        if (type.getScale().isPresent()) {
            int scale = type.getScale().getAsInt();
            String simple = buildMatch(textSql, scale == 0 ? INTEGER : INTEGER + "(?:\\.\\d{1," + scale + "})?");
            return declared || scale > 0
                    ? List.of(
                            roundTrips,
                            simple,
                            buildMatch(textSql, declared ? ANY_DECIMAL : NumberSyntax.PLAIN.toRegex()) + " AND "
                                    + sameDigits)
                    : List.of(roundTrips, simple);
        }
        if (type == DOUBLE && !declared) {
            String fixedPrecision =
                    "printf('%%.' || (greatest(strlen(%s), 1) - 1) || 'e', %s)".formatted(buildDigits(textSql), cast);
            String number = buildMatch(textSql, NumberSyntax.PLAIN.toRegex());
            return List.of(
                    "strlen(%s) <= %d AND %s"
                            .formatted(textSql, DOUBLE_DIGIT_COUNT, buildMatch(textSql, INTEGER + "(?:\\.\\d+)?")),
                    roundTrips,
                    number + " AND " + sameDigits,
                    "%s AND NOT %s AND %s = %s"
                            .formatted(
                                    number,
                                    buildMatch(textSql, INTEGER),
                                    buildDigits(textSql),
                                    buildDigits(fixedPrecision)),
                    buildMatch(textSql, NumberSyntax.NON_FINITE_REGEX));
        }
        if (type == BOOLEAN && !declared) {
            return List.of(roundTrips, buildMatch(textSql, "(?i:true|false)"));
        }
        if (type == UUID && !declared) {
            return List.of(roundTrips);
        }
        if (type.isNested()) {
            Type wideType = type.transform(
                    element -> element.getScale().isPresent() ? DOUBLE : element == DATE ? TIMESTAMP : element);
            return List.of(
                    "TRY_CAST(%s AS %s) IS NOT DISTINCT FROM TRY_CAST(%s AS %2$s)".formatted(textSql, wideType, cast));
        }
        return findTemporalRegex(type, declared)
                .map(regex -> buildMatch(textSql, regex))
                .map(match -> type == TIMESTAMPTZ || type == TIMESTAMPTZ_NS
                        ? List.of(match, roundTrips)
                        : List.of(roundTrips, match))
                .orElse(List.of());
    }

    private static Optional<String> findTemporalRegex(Type type, boolean declared) {
        int fractionDigitCount = Map.<Type, Integer>of(
                        TIMESTAMP_S, 0, TIMESTAMP_MS, 3, TIMESTAMP_NS, 9, TIMESTAMPTZ_NS, 9, TIME_NS, 9)
                .getOrDefault(type, 6);
        String time = "\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{0," + fractionDigitCount + "}0*)?)?";
        String timestamp = DATE_REGEX + "(?:[ T]" + time + ")?";
        String zeroOffset = declared ? ZERO_OFFSET : "";
        if (type == DATE) {
            return Optional.of(DATE_REGEX + "(?:[ T]00:00(?::00(?:\\.0*)?)?" + zeroOffset + ")?");
        }
        if (type == TIME || type == TIME_NS) {
            return Optional.of(time + zeroOffset);
        }
        if (type == TIMESTAMPTZ || type == TIMESTAMPTZ_NS) {
            return Optional.of(timestamp + (declared ? "(?:[^\\d.].*)?" : "(?:" + UTC_OFFSET_REGEX + ")"));
        }
        return type.isTimestamp() ? Optional.of(timestamp + zeroOffset) : Optional.empty();
    }

    /** Returns a condition that the text matches {@code regex}, apart from surrounding spaces. */
    static String buildMatch(String textSql, String regex) {
        return "regexp_full_match(%s, %s)".formatted(textSql, Sql.quoteLiteral(" *(?:" + regex + ") *"));
    }

    /** Returns the significant digits of a number, which differ if a cast has rounded it. */
    private static String buildDigits(String numberSql) {
        return "trim(regexp_replace(%s, '[eE].*|\\D', '', 'g'), '0')".formatted(numberSql);
    }
}
