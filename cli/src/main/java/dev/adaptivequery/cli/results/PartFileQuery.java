package dev.adaptivequery.cli.results;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.spec.ColumnSpec;
import dev.adaptivequery.cli.display.ColumnNames;
import dev.adaptivequery.connector.committer.PartitionDirectory;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.ArrayType;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.EnumType;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.OpaqueType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.TupleType;
import dev.adaptivequery.types.Type;
import dev.adaptivequery.types.UnionType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds the SQL that reads one part file's rows as strings, with the partition columns at their original indexes.
 *
 * @param nestedAsJson whether lists, structs and maps are formatted as JSON instead of in DuckDB's text format
 */
record PartFileQuery(QuerySettings.Output output, List<ColumnSpec> resultColumns, boolean nestedAsJson) {

    /** Maps each writer option that defines the CSV dialect to the corresponding reader option. */
    private static final Map<String, String> READER_OPTION_BY_WRITER_OPTION = Map.of(
            "delim",
            "delim",
            "sep",
            "delim",
            "delimiter",
            "delim",
            "quote",
            "quote",
            "escape",
            "escape",
            "header",
            "header",
            "nullstr",
            "nullstr",
            "nullvalue",
            "nullstr");

    /** Adds the columns that the status omits: most of those of a wide result, and all that a table's values name. */
    PartFileQuery withColumnsFromFile(Path file, Session session) {
        List<String> knownNames = getDataColumnNames();
        List<Column> fileColumns = describeFile(file, session);
        List<ColumnSpec> allColumns = new ArrayList<>(resultColumns);
        if (fileColumns.size() > knownNames.size()) {
            Set<String> knownKeys = knownNames.stream().map(this::toLookupKey).collect(Collectors.toSet());
            fileColumns.stream()
                    .skip(hasColumnNames() ? 0 : knownNames.size())
                    .filter(column -> !knownKeys.contains(toLookupKey(column.name())))
                    .forEach(column -> allColumns.add(new ColumnSpec(
                            column.name(),
                            output.format().equals("parquet") ? column.type().toString() : "VARCHAR")));
        }
        output.partitionBy().stream()
                .filter(name ->
                        resultColumns.stream().noneMatch(column -> column.name().equalsIgnoreCase(name)))
                .forEach(name -> allColumns.add(new ColumnSpec(name, "VARCHAR")));
        return new PartFileQuery(output, allColumns, nestedAsJson);
    }

    private List<Column> describeFile(Path file, Session session) {
        String literal = Sql.quoteLiteral(file.toString());
        return session.describe("FROM "
                + switch (output.format()) {
                    case "csv" ->
                        "read_csv(" + literal + ", all_varchar = true, skip = 0, sample_size = 1" + formatCsvOptions()
                                + ")";
                    case "json" ->
                        "read_json(" + literal
                                + ", format = 'newline_delimited', sample_size = 1, maximum_depth = 1, map_inference_threshold = -1)";
                    default -> buildReaderCall(literal, List.of());
                });
    }

    List<ColumnSpec> getPrintedColumns() {
        return resultColumns.stream()
                .map(column -> isPrintedAsJson(column) ? new ColumnSpec(column.name(), "JSON") : column)
                .toList();
    }

    String buildSql(Path file, List<PartitionDirectory> partition, long limit, Session session) {
        List<String> dataNames = getDataColumnNames();
        List<String> fileNames = readColumnNames(file, dataNames, session);
        Map<String, String> fileNameByKey = new HashMap<>();
        fileNames.forEach(name -> fileNameByKey.put(toLookupKey(name), name));
        Iterator<String> remainingDataNames = dataNames.iterator();
        List<String> values = new ArrayList<>();
        for (ColumnSpec column : resultColumns) {
            values.add(
                    isPartitionColumn(column)
                            ? buildPartitionValue(column, partition)
                            : buildDataValue(column, remainingDataNames.next(), fileNameByKey));
        }
        return "SELECT " + String.join(", ", values) + " FROM "
                + buildReaderCall(Sql.quoteLiteral(file.toString()), fileNames)
                + (limit < Integer.MAX_VALUE ? " LIMIT " + limit : "");
    }

    /** Returns the unique names under which the result's columns are stored, apart from the partition columns. */
    private List<String> getDataColumnNames() {
        return ColumnNames.deduplicateNames(resultColumns.stream()
                .filter(column -> !isPartitionColumn(column))
                .toList());
    }

    /** A file of another query that wrote to the directory may have fewer columns, or have them in another order. */
    private List<String> readColumnNames(Path file, List<String> dataNames, Session session) {
        if (output.format().equals("json") || !hasColumnNames()) {
            return dataNames;
        }
        return describeFile(file, session).stream().map(Column::name).toList();
    }

    private boolean hasColumnNames() {
        return !output.format().equals("csv")
                || !Set.of("false", "0")
                        .contains(getCsvDialect().getOrDefault("header", "").toLowerCase(Locale.ROOT));
    }

    /** DuckDB trims the names in a CSV header. */
    private String toLookupKey(String name) {
        return Column.normalizeName(output.format().equals("csv") ? name.strip() : name);
    }

    private boolean isPrintedAsJson(ColumnSpec column) {
        return nestedAsJson && !output.format().equals("csv") && isListStructOrMap(column.type());
    }

    private static boolean isListStructOrMap(String typeName) {
        return switch (Type.parse(typeName)) {
            case ListType _, ArrayType _, StructType _, MapType _ -> true;
            // The status truncates a long type name, which then cannot be parsed.
            case OpaqueType _ -> typeName.startsWith("STRUCT(") || typeName.startsWith("MAP(");
            case PrimitiveType _, DecimalType _, EnumType _, TupleType _, UnionType _ -> false;
        };
    }

    private static String buildPartitionValue(ColumnSpec column, List<PartitionDirectory> partition) {
        return partition.stream()
                .filter(directory -> directory.column().equalsIgnoreCase(column.name()))
                .flatMap(directory -> Stream.ofNullable(directory.value()))
                .map(Sql::quoteLiteral)
                .findFirst()
                .orElse("NULL");
    }

    private String buildDataValue(ColumnSpec column, String dataName, Map<String, String> fileNameByKey) {
        String fileName = fileNameByKey.get(toLookupKey(dataName));
        if (fileName == null && output.mergeSchema()) {
            return "NULL";
        }
        String name = Sql.quoteIdentifier(fileName == null ? dataName : fileName);
        return (isPrintedAsJson(column) && output.format().equals("parquet") ? "to_json(" + name + ")" : name)
                + "::VARCHAR";
    }

    private boolean isPartitionColumn(ColumnSpec column) {
        return output.partitionBy().stream().anyMatch(column.name()::equalsIgnoreCase);
    }

    /** Reads CSV and JSON values as VARCHAR, so that parsing and formatting cannot change them. */
    private String buildReaderCall(String file, List<String> columnNames) {
        String columns = columnNames.stream()
                .map(name -> Sql.quoteLiteral(name) + ": 'VARCHAR'")
                .collect(Collectors.joining(", ", "columns = {", "}"));
        return switch (output.format()) {
            case "csv" ->
                "read_csv(" + file + ", auto_detect = false, allow_quoted_nulls = false, " + columns
                        + formatCsvOptions() + ")";
            case "json" -> "read_json(" + file + ", format = 'newline_delimited', " + columns + ")";
            default -> "read_parquet(" + file + ", hive_partitioning = false)";
        };
    }

    private Map<String, String> getCsvDialect() {
        Map<String, String> dialect = new TreeMap<>(Map.of("header", "true", "delim", ",", "quote", "\""));
        output.options().forEach((name, value) -> {
            String option = READER_OPTION_BY_WRITER_OPTION.get(name.toLowerCase(Locale.ROOT));
            if (option != null) {
                dialect.put(option, value.toString());
            }
        });
        dialect.putIfAbsent("escape", dialect.get("quote"));
        return dialect;
    }

    private String formatCsvOptions() {
        return getCsvDialect().entrySet().stream()
                .map(option -> ", " + option.getKey() + " = " + Sql.quoteLiteral(option.getValue()))
                .collect(Collectors.joining());
    }
}
