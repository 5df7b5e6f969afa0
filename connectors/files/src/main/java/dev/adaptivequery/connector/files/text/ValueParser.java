package dev.adaptivequery.connector.files.text;

import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Converts a column's text to its type in SQL. A value that the conversion would change fails the query, so a value
 * after the sample is never misread.
 *
 * @param declared whether the user declared {@code type}, as opposed to it being inferred from a sample
 */
public record ValueParser(
        @JsonProperty("type") Type type,
        @JsonProperty("declared") boolean declared,
        @JsonProperty("numberSyntax") NumberSyntax numberSyntax,
        @JsonProperty("temporalFormat") TemporalFormat temporalFormat) {
    private static final Pattern INVALID_VALUE_MESSAGE = Pattern.compile(
            "(?s)the value (\"(?:[^\"\\\\]++|\\\\.)*+\") in column \"((?:[^\"]++|\"\")*+)\" is not a (.*)");

    /** A value that failed to convert. */
    public record InvalidValue(String text, String columnName, String typeName) {
        /** Extracts the value from the error that {@link ValueParser#buildParseSql} raises. */
        public static Optional<InvalidValue> fromMessage(String message) {
            Matcher matcher = INVALID_VALUE_MESSAGE.matcher(message);
            return matcher.matches()
                    ? Optional.of(new InvalidValue(
                            Json.read(matcher.group(1).getBytes(UTF_8), String.class),
                            matcher.group(2).replace("\"\"", "\""),
                            matcher.group(3)))
                    : Optional.empty();
        }

        public RedactableText describe() {
            return RedactableText.ofSafe("the value ")
                    .appendUnsafe(new String(Json.write(text), UTF_8))
                    .appendSafe(" in column " + Sql.quoteIdentifier(columnName) + " is not a " + typeName);
        }
    }

    /** @param blankIsNull whether a text of only spaces is NULL, as opposed to an invalid value, in a type other than VARCHAR */
    public String buildParseSql(String textSql, String columnName, boolean blankIsNull) {
        if (type == VARCHAR) {
            return textSql;
        }
        String error = "CASE WHEN %s THEN error(concat('the value ', to_json(%s), %s)) END"
                .formatted(
                        blankIsNull ? "trim(" + textSql + ") <> ''" : textSql + " IS NOT NULL",
                        textSql,
                        Sql.quoteLiteral(" in column " + Sql.quoteIdentifier(columnName) + " is not a " + type));
        return type == NULL ? error : "coalesce(%s, %s)".formatted(buildTryParseSql(textSql), error);
    }

    private String buildTryParseSql(String textSql) {
        if (!temporalFormat.equals(TemporalFormat.ISO)) {
            return temporalFormat.buildParseSql(textSql, type);
        }
        if (numberSyntax.equals(NumberSyntax.PLAIN)) {
            return ExactCast.buildTryCast(textSql, type, declared);
        }
        String regex = (declared ? "\\+?0*" : "") + numberSyntax.toRegex() + "|" + NumberSyntax.NON_FINITE_REGEX;
        return "CASE WHEN %s THEN %s END"
                .formatted(
                        ExactCast.buildMatch(textSql, regex),
                        ExactCast.buildTryCast(numberSyntax.buildPlainTextSql(textSql), type, declared));
    }
}
