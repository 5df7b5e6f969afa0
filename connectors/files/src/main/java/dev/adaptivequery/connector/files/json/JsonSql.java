package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.JSON;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.files.json.JsonMapping.ArrayMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.FieldMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.MapMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ObjectMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.RawMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ScalarMapping;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.List;
import java.util.Set;

/**
 * Builds the SQL that applies a {@link JsonMapping}. It first extracts a value that has text for every scalar, and then
 * converts that.
 *
 * <p>DuckDB parses a fractional number as a DOUBLE before it returns the number's text. To keep all digits, the numbers
 * can be turned into marked strings before parsing.
 *
 * @param quotesNumbers whether to keep all digits, which is several times slower
 * @param nativeTypes the types that DuckDB extracts directly; see {@link JsonScanResult}
 */
record JsonSql(ObjectMapping record, boolean quotesNumbers, Set<Type> nativeTypes) {
    private static final Type MEMBER_MAP = new MapType(VARCHAR, JSON);
    private static final String RECORD = "extracted";

    /** Unicode noncharacters, which do not occur in text. */
    private static final String START_MARK = "\uFDD0";

    private static final String END_MARK = "\uFDD1";
    private static final String STRING_OR_FRACTION = "\"(?:[^\"\\\\]|\\\\.)*\"|-?\\d+[.eE][-+.eE\\d]+|-0";

    /** @param readerArguments the paths and the named arguments that both of DuckDB's JSON readers accept */
    String buildFromClause(String readerArguments) {
        if (usesTypedReader()) {
            String columns = getExtractedFields(record).stream()
                    .map(field -> Sql.quoteIdentifier(field.name()) + ": "
                            + Sql.quoteLiteral(field.type().toString()))
                    .collect(joining(", "));
            return "read_json(%s, records = true, columns = {%s})"
                    .formatted(readerArguments, columns.isEmpty() ? "__aq_filler: 'VARCHAR'" : columns);
        }
        // The call of error also stops DuckDB from copying the extraction into each filter that it pushes down.
        return "(SELECT CASE WHEN starts_with(json, '{') THEN %s WHEN json <> 'null' THEN error('a record is not a JSON object') END AS %s, file_index FROM read_json_objects(%s))"
                .formatted(
                        buildExtraction(quotesNumbers ? buildNumberQuoting("json") : "json", getExtractedType(record)),
                        RECORD,
                        readerArguments);
    }

    /** Returns the expression of one of the record's columns over {@link #buildFromClause}. */
    String buildColumnExpression(FieldMapping column) {
        String valueSql = usesTypedReader()
                ? Sql.quoteIdentifier(column.keys().getFirst())
                : buildFieldAccess(RECORD, record, column);
        return buildConversion(valueSql, column.value(), column.name(), 0);
    }

    private boolean isNative(ScalarMapping scalar) {
        return !quotesNumbers && nativeTypes.contains(scalar.parser().type());
    }

    private boolean usesTypedReader() {
        return !quotesNumbers && isStruct(record);
    }

    private String buildConversion(String valueSql, JsonMapping mapping, String columnName, int depth) {
        String element = "__aq_element" + depth;
        return switch (mapping) {
            case ScalarMapping scalar when isNative(scalar) -> valueSql;
            case ScalarMapping scalar ->
                scalar.parser().buildParseSql(buildNumberUnquoting(valueSql), columnName, false);
            case RawMapping(Type type) -> Sql.buildCast(Sql.buildCast(buildNumberUnquoting(valueSql), JSON), type);
            case ArrayMapping(JsonMapping elementMapping) ->
                "list_transform(%s, lambda %s: %s)"
                        .formatted(valueSql, element, buildConversion(element, elementMapping, columnName, depth + 1));
            case MapMapping(ValueParser key, JsonMapping value) ->
                "map(list_transform(map_keys(%s), lambda %s: %s), %s)"
                        .formatted(
                                valueSql,
                                element,
                                key.buildParseSql(element, columnName, false),
                                buildConversion(
                                        "map_values(" + valueSql + ")", new ArrayMapping(value), columnName, depth));
            case ObjectMapping object ->
                object.fields().stream()
                        .map(field -> Sql.quoteIdentifier(field.name()) + " := "
                                + buildConversion(
                                        buildFieldAccess(valueSql, object, field), field.value(), columnName, depth))
                        .collect(joining(", ", "CASE WHEN " + valueSql + " IS NOT NULL THEN struct_pack(", ") END"));
        };
    }

    private String buildFieldAccess(String objectSql, ObjectMapping object, FieldMapping field) {
        if (isStruct(object)) {
            return "struct_extract(%s, %s)"
                    .formatted(objectSql, Sql.quoteLiteral(field.keys().getFirst()));
        }
        String member = field.keys().stream()
                .map(key -> "map_extract_value(%s, %s)".formatted(objectSql, Sql.quoteLiteral(key)))
                .collect(joining(", ", "coalesce(", ")"));
        return buildExtraction(member, getExtractedType(field.value()));
    }

    private Type getExtractedType(JsonMapping mapping) {
        return switch (mapping) {
            case ScalarMapping scalar -> isNative(scalar) ? scalar.parser().type() : VARCHAR;
            case RawMapping _ -> JSON;
            case ArrayMapping(JsonMapping element) -> new ListType(getExtractedType(element));
            case MapMapping(ValueParser _, JsonMapping value) -> new MapType(VARCHAR, getExtractedType(value));
            case ObjectMapping object -> isStruct(object) ? new StructType(getExtractedFields(object)) : MEMBER_MAP;
        };
    }

    private List<Field> getExtractedFields(ObjectMapping object) {
        return object.fields().stream()
                .map(field -> new Field(field.keys().getFirst(), getExtractedType(field.value())))
                .toList();
    }

    /** A struct cannot have an empty name, or names that differ only in case. Such objects are extracted as maps. */
    private static boolean isStruct(ObjectMapping object) {
        return object.fields().stream()
                .allMatch(field ->
                        field.keys().size() == 1 && !field.keys().getFirst().isEmpty());
    }

    private static String buildExtraction(String jsonSql, Type type) {
        return "json_transform(%s, %s)"
                .formatted(jsonSql, Sql.quoteLiteral(new String(Json.write(type.toString()), UTF_8)));
    }

    /** Strings are matched too, so that numbers inside them are left alone. */
    private static String buildNumberQuoting(String jsonSql) {
        String marked = "regexp_replace(%s, %s, '%s\\0%s', 'g')"
                .formatted(jsonSql, Sql.quoteLiteral(STRING_OR_FRACTION), START_MARK, END_MARK);
        return "replace(replace(replace(replace(%1$s, '%2$s\"', '\"'), '\"%3$s', '\"'), '%2$s', '\"%2$s'), '%3$s', '\"')"
                .formatted(marked, START_MARK, END_MARK);
    }

    /** The text is a scalar, or JSON that contains marked strings. */
    private String buildNumberUnquoting(String textSql) {
        return quotesNumbers
                ? "regexp_replace(ltrim(%s, '%s'), '\"%2$s([^\"]*)\"', '\\1', 'g')".formatted(textSql, START_MARK)
                : textSql;
    }
}
