package dev.adaptivequery.planner.estimate;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.Map;

/**
 * The estimated output of a plan node.
 *
 * @param maxRowCount an upper bound of the row count
 * @param columns by column name
 */
public record Estimate(
        @JsonProperty("rows") double rowCount,
        @JsonProperty("mostRows") double maxRowCount,
        @JsonProperty("columns") Map<String, ColumnEstimate> columns) {
    private static final double MAX_ESTIMATE = 1e18;

    /**
     * The estimated statistics of one column.
     *
     * @param width the mean size of a value, in bytes
     * @param domainSize the distinct count in the source table, before any filter
     * @param sourceRowCount the row count of the source table, which bounds the distinct count of a composite key
     */
    public record ColumnEstimate(
            @JsonProperty("width") double width,
            @JsonProperty("distinct") double distinctCount,
            @JsonProperty("domain") double domainSize,
            @JsonProperty("originRows") double sourceRowCount,
            @JsonProperty("nullShare") double nullFraction) {
        static ColumnEstimate createUnknown(Column column, double rowCount) {
            return new ColumnEstimate(column.getDefaultWidth(), rowCount, rowCount, rowCount, 0);
        }

        ColumnEstimate withUpperBounds(double maxDistinctCount, double maxDomainSize) {
            return new ColumnEstimate(
                    width,
                    Math.max(1, Math.min(distinctCount, maxDistinctCount)),
                    Math.max(1, Math.min(domainSize, maxDomainSize)),
                    sourceRowCount,
                    nullFraction);
        }

        ColumnEstimate scaleWidth(double factor) {
            return new ColumnEstimate(width * factor, distinctCount, domainSize, sourceRowCount, nullFraction);
        }
    }

    public Estimate {
        maxRowCount = Math.min(maxRowCount, MAX_ESTIMATE);
        rowCount = Math.min(rowCount, maxRowCount);
    }

    public ColumnEstimate getColumn(Column column) {
        return columns.getOrDefault(column.name(), ColumnEstimate.createUnknown(column, rowCount))
                .withUpperBounds(rowCount, MAX_ESTIMATE);
    }

    public double getRowBytes() {
        return Math.max(
                1, columns.values().stream().mapToDouble(ColumnEstimate::width).sum());
    }

    public double getBytes() {
        return rowCount * getRowBytes();
    }

    /** Returns the size in shuffle storage, assuming a compression ratio of 2. */
    public double getStoredBytes() {
        return getBytes() / 2;
    }

    public double getMaxBytes() {
        return maxRowCount * getRowBytes();
    }
}
