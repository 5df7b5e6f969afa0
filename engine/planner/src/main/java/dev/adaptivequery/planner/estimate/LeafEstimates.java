package dev.adaptivequery.planner.estimate;

import dev.adaptivequery.planner.QueryProgress;
import dev.adaptivequery.planner.estimate.Estimate.ColumnEstimate;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Converts table statistics and stage statistics to estimates. */
final class LeafEstimates {
    private LeafEstimates() {}

    static Estimate estimateScan(Scan scan, ScanStatistics table) {
        double rowCount = table.rowCount();
        Map<String, ColumnEstimate> columns = new LinkedHashMap<>();
        for (Column column : scan.columns()) {
            ColumnStatistics statistics = table.columns().get(scan.getSourceName(column));
            columns.put(
                    column.name(),
                    statistics == null
                            ? ColumnEstimate.createUnknown(column, rowCount)
                            : new ColumnEstimate(
                                    statistics.averageWidth(),
                                    statistics.distinctCount(),
                                    statistics.distinctCount(),
                                    rowCount,
                                    statistics.nullCount() / Math.max(1, rowCount)));
        }
        return new Estimate(rowCount, rowCount, columns);
    }

    /** Returns the stage's original estimate, corrected by its statistics if it has finished. */
    static Estimate estimateStageRead(StageRead read, QueryProgress progress) {
        Estimate expected = progress.getStage(read.stageId()).estimate();
        return progress.findStatistics(read.stageId())
                .map(measured ->
                        correctEstimate(expected, measured, read.partitioning().keys()))
                .orElse(expected);
    }

    private static Estimate correctEstimate(
            Estimate expected, StageStatistics measured, List<Column> partitioningKeys) {
        double rowCount = measured.getRowCount();
        double widthFactor = rowCount == 0 ? 1 : measured.getMemoryBytes() / rowCount / expected.getRowBytes();
        // The distinct count of a column that was estimated to be unique grows with the row count.
        double growthFactor = Math.max(1, rowCount / Math.max(1, expected.rowCount()));
        Map<String, ColumnEstimate> columns = new LinkedHashMap<>(expected.columns());
        columns.replaceAll((_, column) -> new ColumnEstimate(
                column.width() * widthFactor,
                column.distinctCount() < expected.rowCount()
                        ? column.distinctCount()
                        : Math.min(column.domainSize(), column.distinctCount() * growthFactor),
                column.domainSize(),
                column.sourceRowCount(),
                column.nullFraction()));
        if (partitioningKeys.size() == 1) {
            measured.estimateDistinctKeys()
                    .ifPresent(keyCount -> columns.computeIfPresent(
                            partitioningKeys.getFirst().name(),
                            (_, column) -> column.withUpperBounds(keyCount, Double.MAX_VALUE)));
        }
        return new Estimate(rowCount, rowCount, columns);
    }
}
