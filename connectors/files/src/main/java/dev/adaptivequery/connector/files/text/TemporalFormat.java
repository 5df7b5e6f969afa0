package dev.adaptivequery.connector.files.text;

import static dev.adaptivequery.types.PrimitiveType.DATE;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_MS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_S;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The notation of a column's dates or timestamps.
 *
 * @param pattern a {@code strptime} pattern, or empty for ISO 8601
 * @param dateOnly whether {@code pattern} describes only the date, which a time of day may follow
 */
public record TemporalFormat(
        @JsonProperty("pattern") String pattern,
        @JsonProperty("dateOnly") boolean dateOnly) {
    public static final TemporalFormat ISO = new TemporalFormat("", false);

    private static final String MONTH = "(?:0?[1-9]|1[0-2])";
    private static final String DAY = "(?:0?[1-9]|[12]\\d|3[01])";
    private static final String HOUR = "(?:[01]?\\d|2[0-3])";

    /** The groups are the time of day, the nanoseconds and the UTC offset. The lookahead excludes codes like 1234-5-6. */
    private static final String ISO_REGEX = "(?=19|20|\\d{4}-\\d\\d-\\d\\d)\\d{4}-" + MONTH + "-" + DAY + "(?:[ T]("
            + HOUR + ":[0-5]\\d)(?::[0-5]\\d(?:\\.\\d{1,6}(\\d{0,2}[1-9])?0*)?)?(" + ExactCast.UTC_OFFSET_REGEX
            + ")?)?";

    private static final List<String> TIME_PATTERNS =
            List.of(" %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M:%S %p", " %I:%M %p");
    private static final String TIME_REGEX =
            "( " + HOUR + ":[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,6})?)?| " + MONTH + ":[0-5]\\d(?::[0-5]\\d)? [AaPp][Mm])?";
    private static final Pattern PATTERN_TOKEN = Pattern.compile("(?s)%-?.|\\s+|.");

    /** Returns the formats of the options {@code timestampformat} and {@code dateformat}, followed by ISO 8601. */
    static List<TemporalFormat> listConfigured(ReaderOptions options) {
        return Stream.of(
                        options.get("timestampformat").map(pattern -> new TemporalFormat(pattern, false)),
                        options.get("dateformat").map(pattern -> new TemporalFormat(pattern, true)),
                        Optional.of(ISO))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Returns the numeric date formats of common locales. */
    static List<TemporalFormat> listLocalized() {
        return Stream.of("%d/%m/%Y", "%m/%d/%Y", "%Y/%m/%d", "%d/%m/%y", "%m/%d/%y", "%y/%m/%d")
                .flatMap(pattern -> Stream.of(pattern, pattern.replace('/', '.'), pattern.replace('/', '-')))
                // The first is ISO 8601, and the others also match version numbers such as 10.2.14.
                .filter(pattern -> !List.of("%Y-%m-%d", "%m.%d.%y", "%y.%m.%d").contains(pattern))
                .map(pattern -> new TemporalFormat(pattern, true))
                .toList();
    }

    /** Returns a regular expression that matches this format. Unless that is ISO 8601, DuckDB accepts it too. */
    String toRegex() {
        if (equals(ISO)) {
            return ISO_REGEX;
        }
        // Unpadded fields need a delimiter, and a version number such as 1.2.10 is not a date.
        boolean padded = pattern.matches(".*%[mdYy]%[mdYy].*|%d[.-]%m[.-]%y|%m-%d-%y|%y-%m-%d");
        return PATTERN_TOKEN
                        .matcher(pattern)
                        .results()
                        .map(token -> translateToken(token.group(), padded))
                        .collect(joining())
                + (dateOnly ? TIME_REGEX : "");
    }

    private static String translateToken(String token, boolean padded) {
        return switch (token.replace("%-", "%")) {
            case "%Y", "%G" -> "\\d{4}";
            case "%y" -> "\\d\\d";
            case "%m" -> padded ? MONTH.replace("0?", "0") : MONTH;
            case "%d" -> padded ? DAY.replace("0?", "0") : DAY;
            case "%H", "%I", "%M", "%S", "%U", "%W", "%V", "%u", "%w" -> "\\d\\d?";
            case "%f", "%g", "%n", "%j" -> "\\d{1,9}";
            case "%a", "%A", "%b", "%h", "%B", "%p" -> "[A-Za-z]+";
            case "%z" -> "(?:Z|[+-][\\d:]+)";
            case "%Z" -> "[\\w/+:-]+";
            case "%c", "%x", "%X", "%T" -> "\\d+[-:][\\d: -]+";
            case "%%" -> "%";
            default -> token.isBlank() ? "\\s+" : Pattern.quote(token);
        };
    }

    /** Returns the type of a value that matched {@link #toRegex}. */
    PrimitiveType getValueType(MatchResult match) {
        if (!dateOnly && !equals(ISO)) {
            return getTimestampType(pattern.contains("%n"), pattern.contains("%z") || pattern.contains("%Z"));
        }
        if (match.start(1) < 0) {
            return DATE;
        }
        return dateOnly ? TIMESTAMP : getTimestampType(match.start(2) >= 0, match.start(3) >= 0);
    }

    private static PrimitiveType getTimestampType(boolean hasNanoseconds, boolean hasZone) {
        if (hasZone) {
            return hasNanoseconds ? TIMESTAMPTZ_NS : TIMESTAMPTZ;
        }
        return hasNanoseconds ? TIMESTAMP_NS : TIMESTAMP;
    }

    /** Returns SQL that parses a text of this format, which is not ISO 8601, and gives NULL if {@code type} cannot hold it. */
    String buildParseSql(String textSql, Type type) {
        List<String> patterns = new ArrayList<>(List.of(pattern));
        if (dateOnly && type != DATE) {
            TIME_PATTERNS.forEach(time -> patterns.add(pattern + time));
        }
        String parsed = "try_strptime(%s, %s)".formatted(textSql, Sql.quoteLiteralList(patterns));
        // On its own, strptime reads 26 as the year 26.
        String condition = "regexp_full_match(trim(%s), %s)".formatted(textSql, Sql.quoteLiteral(toRegex()));
        if (type == TIMESTAMP_S || type == TIMESTAMP_MS) {
            condition += " AND " + Sql.buildCast(parsed, type) + " = " + parsed;
        }
        return "CASE WHEN %s THEN TRY_CAST(%s AS %s) END".formatted(condition, parsed, type);
    }
}
