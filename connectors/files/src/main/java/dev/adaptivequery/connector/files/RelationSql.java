package dev.adaptivequery.connector.files;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Generates the query that reads a task's local files with the scan's columns and types. */
final class RelationSql {
    /** DuckDB's cost for each file of a call grows with the length of the list of partition values. */
    private static final int MAX_FILES_PER_CALL = 500;

    private RelationSql() {}

    static String generateSql(ScanManifest manifest, List<LocalSplitFile> localFiles) {
        if (localFiles.isEmpty()) {
            return createSelectList(manifest, column -> "NULL") + " WHERE false";
        }
        // A stored file_index column hides the virtual column that selects each row's partition values.
        boolean byPartition =
                Column.findByName(manifest.columns(), "file_index").isPresent();
        Map<Object, List<LocalSplitFile>> compatibleFiles = localFiles.stream()
                .collect(groupingBy(
                        localFile -> List.of(
                                manifest.getReadSpec(localFile.file()).getCompatibilityKey(),
                                byPartition ? localFile.file().partitionValues() : Map.of()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return unionAll(compatibleFiles.values().stream()
                .flatMap(group -> Lists.partition(group, MAX_FILES_PER_CALL).stream())
                .flatMap(group -> manifest.getReadSpec(group.getFirst().file()).createReaderCalls(group).stream())
                .map(call -> createSelectList(
                                manifest,
                                column -> Optional.ofNullable(call.expressions().get(column.name()))
                                        .orElseGet(() -> toPartitionValueSql(call.localFiles(), column)))
                        + " FROM " + call.fromClause())
                .toList());
    }

    /** Builds a balanced tree, because DuckDB limits the depth of a query. */
    private static String unionAll(List<String> queries) {
        int half = queries.size() / 2;
        return half == 0
                ? queries.getFirst()
                : "(" + unionAll(queries.subList(0, half)) + ") UNION ALL ("
                        + unionAll(queries.subList(half, queries.size())) + ")";
    }

    private static String createSelectList(ScanManifest manifest, Function<Column, String> value) {
        if (manifest.columns().isEmpty()) {
            return "SELECT true AS present";
        }
        return manifest.columns().stream()
                .map(column -> Sql.buildCast(value.apply(column), column.type()) + " AS " + column.toSql())
                .collect(joining(", ", "SELECT ", ""));
    }

    /** Returns NULL for a column that is neither stored nor a partition column. */
    private static String toPartitionValueSql(List<LocalSplitFile> localFiles, Column column) {
        List<String> values = localFiles.stream()
                .map(localFile -> Optional.ofNullable(
                                localFile.file().partitionValues().get(column.name()))
                        .map(Sql::quoteLiteral)
                        .orElse("NULL"))
                .toList();
        if (Set.copyOf(values).size() == 1) {
            return values.getFirst();
        }
        return Sql.buildCast("[" + String.join(", ", values) + "]", new ListType(column.type()))
                + "[CAST(file_index AS BIGINT) + 1]";
    }
}
