package dev.adaptivequery.connector.files.csv;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.files.text.TemporalFormat;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.List;
import java.util.stream.IntStream;

/** Builds the SQL that parses Hive's text, in which each level of nesting has the next control character as its delimiter. */
record HiveCollections(CsvReadSpec.ProjectedColumn column) {
    private static final int FIRST_DELIMITER = 2;

    /** Hive's delimiters are consecutive only up to this one. */
    private static final int LAST_DELIMITER = 8;

    String buildParseSql(String textSql) {
        return buildParseSql(textSql, column.parser().type(), FIRST_DELIMITER);
    }

    private String buildParseSql(String textSql, Type type, int delimiter) {
        String element = "__aq_element" + delimiter;
        String parts =
                "CASE WHEN %1$s = '' THEN [] ELSE string_split(%1$s, chr(%2$d)) END".formatted(textSql, delimiter);
        return switch (type) {
            case ListType(Type elementType)
            when delimiter <= LAST_DELIMITER ->
                "list_transform(%s, lambda %s: %s)"
                        .formatted(parts, element, buildElementSql(element, elementType, delimiter + 1));
            case MapType(Type key, Type value)
            when delimiter < LAST_DELIMITER -> {
                String separator = "instr(%s || chr(%d), chr(%2$d))".formatted(element, delimiter + 1);
                String keySql = "left(%s, %s - 1)".formatted(element, separator);
                String valueSql =
                        "CASE WHEN %2$s <= length(%1$s) THEN substr(%1$s, %2$s + 1) END".formatted(element, separator);
                yield "map_from_entries(list_transform(%s, lambda %s: {'key': %s, 'value': %s}))"
                        .formatted(
                                parts,
                                element,
                                buildElementSql(keySql, key, delimiter + 2),
                                buildElementSql(valueSql, value, delimiter + 2));
            }
            case StructType(List<Field> fields)
            when delimiter <= LAST_DELIMITER -> {
                String fieldsSql = IntStream.range(0, fields.size())
                        .mapToObj(index -> Sql.quoteIdentifier(fields.get(index).name()) + " := "
                                + buildElementSql(
                                        "string_split(%s, chr(%d))[%d]".formatted(textSql, delimiter, index + 1),
                                        fields.get(index).type(),
                                        delimiter + 1))
                        .collect(joining(", "));
                yield "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END".formatted(textSql, fieldsSql);
            }
            case Type _ ->
                new ValueParser(type, true, column.parser().numberSyntax(), TemporalFormat.ISO)
                        .buildParseSql(textSql, column.name(), true);
        };
    }

    private String buildElementSql(String textSql, Type type, int delimiter) {
        return buildParseSql("nullif(" + textSql + ", '\\N')", type, delimiter);
    }
}
