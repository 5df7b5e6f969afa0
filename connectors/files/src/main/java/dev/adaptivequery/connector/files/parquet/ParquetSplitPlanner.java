package dev.adaptivequery.connector.files.parquet;

import com.google.common.base.Suppliers;
import dev.adaptivequery.connector.files.FileFormat.SplitPlan;
import dev.adaptivequery.connector.files.FileFormat.SplitRequest;
import dev.adaptivequery.connector.files.FileReadSpec;
import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.files.listing.LocalFiles;
import dev.adaptivequery.connector.parquet.ColumnStatisticsEstimator;
import dev.adaptivequery.connector.parquet.ColumnStatisticsEstimator.RowGroupColumn;
import dev.adaptivequery.connector.parquet.ParquetExtract;
import dev.adaptivequery.connector.parquet.ParquetSchema;
import dev.adaptivequery.connector.parquet.ValueBounds;
import dev.adaptivequery.connector.parquet.convert.ColumnConversion;
import dev.adaptivequery.connector.spi.ScanRequest.Comparison;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Prunes a table's row groups by their statistics, and creates one split for each that remains. */
record ParquetSplitPlanner(TableSource source, ObjectStore store) {
    private record ReadSpecKey(DescribedSchema schema, List<Column> columnsWithoutPushdown) {}

    SplitPlan planSplits(Session session, List<FileRowGroup> candidates, SplitRequest request) {
        List<Column> columns = request.columns();
        List<FileRowGroup> groups =
                limitRowGroups(pruneRowGroups(session, candidates, request.comparisons()), request.rowCount());
        Map<String, ColumnStatistics> statistics = new LinkedHashMap<>();
        Map<String, List<@Nullable ValueBounds>> clusteredBounds = new HashMap<>();
        for (Column column : columns) {
            List<RowGroupColumn> chunks = FileRowGroup.selectColumn(groups, column);
            ColumnStatistics columnStatistics = ColumnStatisticsEstimator.estimateStatistics(column, chunks);
            statistics.put(column.name(), columnStatistics);
            if (columnStatistics.clustered()) {
                clusteredBounds.put(column.name(), ColumnStatisticsEstimator.getBounds(chunks));
            }
        }
        Optional<Path> root = LocalFiles.findRoot(source, store);
        Map<ReadSpecKey, Integer> readSpecIndexes = new LinkedHashMap<>();
        List<DataFile> files = new ArrayList<>();
        List<Split> splits = new ArrayList<>();
        for (FileRowGroup group : groups) {
            if (files.isEmpty() || !files.getLast().object().equals(group.file())) {
                ReadSpecKey key = new ReadSpecKey(group.schema(), group.findColumnsWithoutPushdown(columns));
                int readSpecIndex = readSpecIndexes.computeIfAbsent(key, _ -> readSpecIndexes.size());
                group.schema().checkReadable(group.file(), columns);
                String inPlacePath = root.isPresent() && group.isReadableInPlace(columns)
                        ? LocalFiles.findInPlacePath(root, group.file(), store).orElse(null)
                        : null;
                files.add(new DataFile(
                        group.file(), readSpecIndex, inPlacePath, group.footer().getRowCount(), Map.of()));
            }
            splits.add(createSplit(group, columns, files, selectBounds(clusteredBounds, splits.size())));
        }
        Supplier<String> timeZone =
                Suppliers.memoize(() -> session.query("SELECT current_setting('TimeZone')", row -> row.getString(1))
                        .getFirst());
        List<ColumnConversion> conversions = columns.stream()
                .map(column -> new ColumnConversion(column, !source.columns().isEmpty(), timeZone))
                .toList();
        List<FileReadSpec> readSpecs = readSpecIndexes.keySet().stream()
                .<FileReadSpec>map(key -> key.schema().createReadSpec(conversions, key.columnsWithoutPushdown()))
                .toList();
        return new SplitPlan(readSpecs, files, splits, statistics);
    }

    /** @param files ends with the file of {@code group} */
    private static Split createSplit(
            FileRowGroup group, List<Column> columns, List<DataFile> files, Map<String, ValueBounds> bounds) {
        RowGroup projected =
                ParquetSchema.selectChunks(group.getMetadata(), group.schema().findFields(columns));
        long bytes = projected.getColumns().stream()
                .mapToLong(chunk -> chunk.getMeta_data().getTotal_compressed_size())
                .sum();
        String rowGroup = files.getLast().inPlacePath() == null ? ParquetExtract.encodeRowGroup(projected) : null;
        return new Split(
                files.size() - 1, group.position().firstRow(), bytes, projected.getNum_rows(), rowGroup, bounds);
    }

    private static Map<String, ValueBounds> selectBounds(
            Map<String, List<@Nullable ValueBounds>> boundsByColumn, int splitIndex) {
        Map<String, ValueBounds> selected = new HashMap<>();
        boundsByColumn.forEach((column, bounds) ->
                Optional.ofNullable(bounds.get(splitIndex)).ifPresent(known -> selected.put(column, known)));
        return selected;
    }

    private static List<FileRowGroup> pruneRowGroups(
            Session session, List<FileRowGroup> groups, Map<Column, List<Comparison>> comparisonsByColumn) {
        Set<Integer> excluded = new HashSet<>();
        comparisonsByColumn.forEach((column, comparisons) -> {
            List<@Nullable ValueBounds> bounds =
                    ColumnStatisticsEstimator.getBounds(FileRowGroup.selectColumn(groups, column));
            if (bounds.stream().anyMatch(Objects::nonNull)) {
                excluded.addAll(ValueBounds.findExcludedByComparisons(session, bounds, column.type(), comparisons));
            }
        });
        return IntStream.range(0, groups.size())
                .filter(index -> !excluded.contains(index))
                .mapToObj(groups::get)
                .toList();
    }

    private static List<FileRowGroup> limitRowGroups(List<FileRowGroup> groups, long requiredRowCount) {
        int groupCount = 0;
        for (long rowCount = 0; rowCount < requiredRowCount && groupCount < groups.size(); groupCount++) {
            rowCount += groups.get(groupCount).position().rowCount();
        }
        return groups.subList(0, groupCount);
    }
}
