package dev.adaptivequery.connector.files.listing;

import static dev.adaptivequery.connector.files.listing.TableListing.getDirectoryKey;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.committer.PartitionDirectory;
import dev.adaptivequery.connector.files.text.ExactCast;
import dev.adaptivequery.connector.spi.ScanRequest.Condition;
import dev.adaptivequery.connector.spi.ValueRange;
import dev.adaptivequery.duckdb.ParameterTable;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's partition columns and values, from Hive-style directories such as {@code day=2026-01-31/}. */
public final class HivePartitions {
    public static final HivePartitions NONE = new HivePartitions("", List.of(), Map.of());

    private final String table;
    private final List<Column> columns;

    /**
     * The values by directory and then by column. {@link #resolveTypes} unescapes them and removes the entries of NULL.
     */
    private final Map<String, Map<String, String>> directories;

    private HivePartitions(String table, List<Column> columns, Map<String, Map<String, String>> directories) {
        this.table = table;
        this.columns = columns;
        this.directories = directories;
    }

    public static HivePartitions of(String table, List<StoredObject> files) {
        Map<String, Map<String, String>> directories = new LinkedHashMap<>();
        Set<String> names = files.isEmpty()
                ? Set.of()
                : parseDirectory(getDirectoryKey(files.getFirst())).keySet();
        for (StoredObject file : files) {
            if (!directories
                    .computeIfAbsent(getDirectoryKey(file), HivePartitions::parseDirectory)
                    .keySet()
                    .equals(names)) {
                throw QueryFailure.ofSafe(
                        FailureReason.InvalidInput,
                        "The files of table %s have different partition columns: %s and %s. Select one layout with a glob, or set the option hive_partitioning to false."
                                .formatted(table, files.getFirst().location(), file.location()));
            }
        }
        return new HivePartitions(
                table,
                names.stream()
                        .map(name -> new Column(name, PrimitiveType.VARCHAR))
                        .toList(),
                directories);
    }

    /** Returns the encoded values sorted by column name, which is DuckDB's order for partition columns. */
    private static Map<String, String> parseDirectory(String directory) {
        Map<String, String> values = new TreeMap<>();
        for (String name : Splitter.on('/').split(directory)) {
            // DuckDB does not treat a name with a second equals sign as a partition.
            PartitionDirectory.parseName(name)
                    .filter(parsed -> !parsed.encodedValue().contains("="))
                    .ifPresent(parsed -> values.putIfAbsent(parsed.column(), parsed.encodedValue()));
        }
        return values;
    }

    /** Assigns each column its declared or inferred type, and checks that every value converts to it. */
    public HivePartitions resolveTypes(Session session, List<Column> declared, boolean infer) {
        List<Column> typed = new ArrayList<>();
        Map<String, Map<String, String>> values = new LinkedHashMap<>();
        directories.keySet().forEach(directory -> values.put(directory, new HashMap<>()));
        for (Column untyped : columns) {
            List<String> distinctValues = directories.values().stream()
                    .map(directory -> requireNonNull(directory.get(untyped.name())))
                    .filter(value -> !isNull(value, false))
                    .map(PartitionDirectory::unescape)
                    .distinct()
                    .toList();
            Column column = Column.findByName(declared, untyped.name())
                    .map(found -> checkDeclaredType(session, found, distinctValues))
                    .orElseGet(() -> infer ? inferType(session, untyped, distinctValues) : untyped);
            typed.add(column);
            values.forEach((directory, row) -> {
                String value = requireNonNull(
                        requireNonNull(directories.get(directory)).get(untyped.name()));
                if (!isNull(value, column.type() == PrimitiveType.VARCHAR)) {
                    row.put(
                            column.name(),
                            PartitionTypes.normalizeValue(PartitionDirectory.unescape(value), column.type()));
                }
            });
        }
        return new HivePartitions(table, typed, values);
    }

    private static boolean isNull(String value, boolean inTextColumn) {
        return value.equals(PartitionDirectory.NULL_VALUE) || (!inTextColumn && value.equalsIgnoreCase("NULL"));
    }

    private static Column inferType(Session session, Column untyped, List<String> values) {
        Column column = new Column(untyped.name(), PartitionTypes.inferType(values));
        boolean mayBeOutOfRange =
                column.type() == PrimitiveType.DATE || column.type().isTimestamp();
        String isInvalid = "TRY_CAST(%s AS %s) IS NULL".formatted(ParameterTable.getFieldSql(0), column.type());
        return mayBeOutOfRange && findValue(session, column, values, isInvalid).isPresent() ? untyped : column;
    }

    private Column checkDeclaredType(Session session, Column column, List<String> values) {
        String isLossless = ExactCast.buildLosslessCondition(ParameterTable.getFieldSql(0), column.type(), true);
        findValue(session, column, values, "NOT " + isLossless).ifPresent(value -> {
            throw QueryFailure.ofSafe(
                    FailureReason.InvalidInput,
                    "Table %s has the partition directory %s=%s, but declares that column as %s."
                            .formatted(table, column.name(), value, column.type()));
        });
        return column;
    }

    private static Optional<String> findValue(Session session, Column column, List<String> values, String condition) {
        ParameterTable rows = new ParameterTable(values.stream()
                .map(value -> List.of(PartitionTypes.normalizeValue(value, column.type())))
                .toList());
        return rows.findRowIndexes(session, condition).stream().findFirst().map(values::get);
    }

    public List<Column> getColumns() {
        return columns;
    }

    public boolean hasColumn(String column) {
        return Column.findByName(columns, column).isPresent();
    }

    /** A partition column replaces a {@code stored} column of the same name, and is otherwise appended. */
    public List<Column> mergeColumns(List<Column> stored) {
        Map<String, Column> merged = new LinkedHashMap<>();
        Stream.concat(stored.stream(), columns.stream())
                .forEach(column -> merged.put(Column.normalizeName(column.name()), column));
        return List.copyOf(merged.values());
    }

    /** The non-null partition values of {@code file} for {@code requestedColumns}. */
    public Map<String, String> getValues(StoredObject file, List<Column> requestedColumns) {
        Map<String, String> values = new TreeMap<>(directories.getOrDefault(getDirectoryKey(file), Map.of()));
        values.keySet().retainAll(requestedColumns.stream().map(Column::name).toList());
        return values;
    }

    public Map<String, ValueRange> computeRanges(Session session) {
        Map<String, ValueRange> ranges = new HashMap<>();
        for (Column column : columns) {
            boolean isDate = column.type() == PrimitiveType.DATE;
            if (isDate || column.type().isInteger()) {
                String number = column.toSql() + (isDate ? " - DATE '1970-01-01'" : "");
                toParameterTable()
                        .query(
                                session,
                                "SELECT min(%1$s), max(%1$s) FROM (%2$s) HAVING count(%1$s) > 0"
                                        .formatted(number, getTypedRowsSql()),
                                row -> new ValueRange(
                                        new BigDecimal(row.getString(1)), new BigDecimal(row.getString(2))))
                        .forEach(range -> ranges.put(Column.normalizeName(column.name()), range));
            }
        }
        return ranges;
    }

    /** Returns the {@code files} whose partitions satisfy every condition that references only partition columns. */
    public List<StoredObject> pruneFiles(Session session, List<StoredObject> files, List<Condition> conditions) {
        List<String> names = List.copyOf(directories.keySet());
        Set<String> pruned = new HashSet<>();
        for (Condition condition : conditions) {
            if (!condition.columns().isEmpty() && condition.columns().stream().allMatch(this::hasColumn)) {
                // A partition is kept if the condition raises an error, which the query then raises if a row reaches
                // the filter.
                String sql = "SELECT %s FROM (%s) WHERE TRY((%s) IS NOT TRUE)"
                        .formatted(ParameterTable.ROW_INDEX, getTypedRowsSql(), condition.sql());
                pruned.addAll(toParameterTable().query(session, sql, row -> names.get(row.getInt(1))));
            }
        }
        return files.stream()
                .filter(file -> !pruned.contains(getDirectoryKey(file)))
                .toList();
    }

    private ParameterTable toParameterTable() {
        return new ParameterTable(directories.values().stream()
                .map(values -> columns.stream()
                        .<@Nullable String>map(column -> values.get(column.name()))
                        .toList())
                .toList());
    }

    private String getTypedRowsSql() {
        return IntStream.range(0, columns.size())
                .mapToObj(index -> Sql.buildCast(
                                ParameterTable.getFieldSql(index),
                                columns.get(index).type()) + " AS "
                        + columns.get(index).toSql())
                .collect(joining(", ", "SELECT " + ParameterTable.ROW_INDEX + ", ", " FROM " + ParameterTable.TABLE));
    }
}
