package dev.adaptivequery.connector.files.text;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.types.Sql;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The separators with which a file writes numbers.
 *
 * @param thousandsSeparator empty if digits are not grouped
 * @param unicodeMinus whether negative numbers may start with U+2212, as in Nordic locales
 */
public record NumberSyntax(
        @JsonProperty("decimalSeparator") String decimalSeparator,
        @JsonProperty("thousandsSeparator") String thousandsSeparator,
        @JsonProperty("unicodeMinus") boolean unicodeMinus) {
    public static final NumberSyntax PLAIN = new NumberSyntax(".", "", false);

    private static final String UNICODE_MINUS = "\u2212";

    static final String NON_FINITE_REGEX = "(?i:-?inf(?:inity)?|nan)";
    static final String EXPONENT_REGEX = "[eE][-+]?\\d{1,4}";

    /** No leading zeros and no plus sign, because these mark codes such as {@code 007} and {@code +4722}. */
    static final String INTEGER_REGEX = "0|[1-9]\\d*";

    /** Includes the no-break spaces of French locales and the apostrophes of Swiss ones. */
    private static final List<String> THOUSANDS_SEPARATORS =
            List.of("", ",", ".", " ", "\u00A0", "\u202F", "'", "\u2019");

    /** Returns the syntaxes that {@code options} allow, with the simpler ones first. */
    static List<NumberSyntax> listCandidates(ReaderOptions options) {
        List<String> decimalSeparators = options.get("decimal_separator")
                .filter(not(String::isEmpty))
                .map(List::of)
                .orElse(List.of(".", ","));
        return options.get("thousands").map(List::of).orElse(THOUSANDS_SEPARATORS).stream()
                .flatMap(thousands -> decimalSeparators.stream()
                        .filter(not(thousands::equals))
                        .flatMap(decimal -> Stream.of(
                                new NumberSyntax(decimal, thousands, false),
                                new NumberSyntax(decimal, thousands, true))))
                .toList();
    }

    /** Returns a regular expression for both Java and DuckDB that matches the finite numbers. */
    String toRegex() {
        String integer = INTEGER_REGEX;
        if (!thousandsSeparator.isEmpty()) {
            integer += "|[1-9]\\d{0,2}(?:" + Pattern.quote(thousandsSeparator) + "\\d{3})+";
        }
        if (thousandsSeparator.equals(",")) {
            // Indian grouping, as in 12,34,567.
            integer += "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}";
        }
        String fraction = Pattern.quote(decimalSeparator) + "\\d+";
        String withoutInteger = decimalSeparator.equals(".") ? "|\\.\\d+|(?:" + INTEGER_REGEX + ")\\." : "";
        return (unicodeMinus ? "[-" + UNICODE_MINUS + "]?" : "-?") + "(?:(?:" + integer + ")(?:" + fraction + ")?"
                + withoutInteger + ")(?:" + EXPONENT_REGEX + ")?";
    }

    /** Rewrites a number of this syntax in the plain syntax. */
    String toPlainText(String number) {
        return number.replace(thousandsSeparator, "")
                .replace(decimalSeparator, ".")
                .replace(UNICODE_MINUS, "-");
    }

    /** The SQL equivalent of {@link #toPlainText}. */
    String buildPlainTextSql(String textSql) {
        String sql = unicodeMinus ? buildReplace(textSql, UNICODE_MINUS, "-") : textSql;
        sql = thousandsSeparator.isEmpty() ? sql : buildReplace(sql, thousandsSeparator, "");
        return decimalSeparator.equals(".") ? sql : buildReplace(sql, decimalSeparator, ".");
    }

    private static String buildReplace(String textSql, String target, String replacement) {
        return "replace(%s, %s, %s)".formatted(textSql, Sql.quoteLiteral(target), Sql.quoteLiteral(replacement));
    }
}
