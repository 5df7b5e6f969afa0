package dev.adaptivequery.types;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;

/**
 * What the planning task knows of one scan, after pruning and counting only the columns that it reads.
 *
 * @param rowCount before filters; an estimate for text formats, and then never 0 for a file with content
 * @param splitBytes stored bytes of each unit that a task can read alone, in table order
 * @param columns by the table's own column names
 */
public record ScanStatistics(
        @JsonProperty("rows") long rowCount,
        @JsonProperty("splitBytes") List<Long> splitBytes,
        @JsonProperty("columns") Map<String, ColumnStatistics> columns) {

    /**
     * @param averageWidth mean bytes of a decoded value
     * @param distinctCount estimated distinct values; the row count when nothing better is known
     * @param clustered whether a few values of this column rule out most splits, as with a partition column
     */
    public record ColumnStatistics(
            @JsonProperty("width") double averageWidth,
            @JsonProperty("distinct") long distinctCount,
            @JsonProperty("nulls") long nullCount,
            @JsonProperty("clustered") boolean clustered) {}

    public double getMemoryBytes() {
        return rowCount
                * columns.values().stream()
                        .mapToDouble(ColumnStatistics::averageWidth)
                        .sum();
    }

    public long getStoredBytes() {
        return splitBytes.stream().mapToLong(Long::longValue).sum();
    }
}
