package dev.adaptivequery.types;

import static dev.adaptivequery.types.PrimitiveType.BIGINT;
import static dev.adaptivequery.types.PrimitiveType.BLOB;
import static dev.adaptivequery.types.PrimitiveType.BOOLEAN;
import static dev.adaptivequery.types.PrimitiveType.DATE;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.FLOAT;
import static dev.adaptivequery.types.PrimitiveType.INTEGER;
import static dev.adaptivequery.types.PrimitiveType.JSON;
import static dev.adaptivequery.types.PrimitiveType.SMALLINT;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ;
import static dev.adaptivequery.types.PrimitiveType.TINYINT;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A named value with its type. In a plan, the name is the user's name followed by {@code #} and a unique id. */
public record Column(
        @JsonProperty("name") String name,
        @JsonProperty("type") Type type) {
    private static final Pattern ID_SUFFIX = Pattern.compile("#\\d+$");
    private static final Map<Type, Integer> DEFAULT_WIDTHS = Map.ofEntries(
            Map.entry(BOOLEAN, 1),
            Map.entry(TINYINT, 4),
            Map.entry(SMALLINT, 4),
            Map.entry(INTEGER, 4),
            Map.entry(DATE, 4),
            Map.entry(FLOAT, 4),
            Map.entry(BIGINT, 8),
            Map.entry(DOUBLE, 8),
            Map.entry(TIMESTAMP, 8),
            Map.entry(TIMESTAMPTZ, 8),
            Map.entry(VARCHAR, 24));

    /** @param typeText as for {@link Type#parse} */
    public Column(String name, String typeText) {
        this(name, Type.parse(typeText));
    }

    public String toSql() {
        return Sql.quoteIdentifier(name);
    }

    /** The name without its id suffix. */
    public String getLabel() {
        return ID_SUFFIX.matcher(name).replaceFirst("");
    }

    /** The estimated size of a value in bytes, for a column without statistics. */
    public int getDefaultWidth() {
        return DEFAULT_WIDTHS.getOrDefault(type, type instanceof ListType || type instanceof ArrayType ? 64 : 16);
    }

    public boolean hasVariableWidth() {
        return type == VARCHAR || type == BLOB || type == JSON || type.isNested();
    }

    /** Omits the type, because the hash code of an enum constant, and so a set's iteration order, differs between JVMs. */
    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Column(String otherName, Type otherType)
                && name.equals(otherName)
                && type.equals(otherType);
    }

    public static String joinSql(Collection<Column> columns) {
        return columns.stream().map(Column::toSql).collect(joining(", "));
    }

    public static String joinLabels(Collection<Column> columns) {
        return columns.stream().map(Column::getLabel).collect(joining(", "));
    }

    /** DuckDB ignores the case of ASCII letters, and of no others, in column names. */
    public static String normalizeName(String name) {
        return Ascii.toLowerCase(name);
    }

    /** Finds a column by its name, compared as by {@link #normalizeName}. */
    public static Optional<Column> findByName(List<Column> columns, String name) {
        return columns.stream()
                .filter(column -> Ascii.equalsIgnoreCase(column.name, name))
                .findFirst();
    }
}
