package dev.adaptivequery.types;

import static java.util.stream.Collectors.joining;

import java.util.Collection;

/** Quoting and casts for generated SQL. */
public final class Sql {
    private Sql() {}

    public static String quoteIdentifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quoteLiteral(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public static String quoteLiteralList(Collection<?> values) {
        return values.stream().map(value -> quoteLiteral(value.toString())).collect(joining(", ", "[", "]"));
    }

    public static String buildCast(String expression, Type type) {
        return "CAST(" + expression + " AS " + type + ")";
    }
}
