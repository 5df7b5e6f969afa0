package dev.adaptivequery.connector.parquet;

import dev.adaptivequery.connector.spi.ValueRange;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Estimates a column's statistics from the metadata of a table's row groups. */
public final class ColumnStatisticsEstimator {
    private static final int MAX_SAMPLED_ROW_GROUPS = 24;

    /**
     * One column of one row group.
     *
     * @param chunks empty if the file lacks the column; one for each leaf if the column is nested
     * @param codec null if the chunks have no usable min and max
     */
    public record RowGroupColumn(
            long rowCount,
            List<ColumnChunk> chunks,
            @Nullable ChunkStatisticsCodec codec) {
        ColumnMetaData getFirstChunk() {
            return chunks.getFirst().getMeta_data();
        }

        long getNullCount() {
            if (chunks.isEmpty()) {
                return rowCount;
            }
            return getFirstChunk().isSetStatistics()
                    ? Math.min(rowCount, getFirstChunk().getStatistics().getNull_count())
                    : 0;
        }
    }

    private ColumnStatisticsEstimator() {}

    /** Returns empty unless every row group with a non-null value has min and max statistics. */
    public static Optional<ValueRange> computeRange(List<RowGroupColumn> groups) {
        ValueRange totalRange = null;
        for (RowGroupColumn group : groups) {
            ValueRange groupRange = group.codec() == null ? null : group.codec().decodeRange(group.getFirstChunk());
            if (groupRange != null) {
                totalRange = totalRange == null ? groupRange : totalRange.union(groupRange);
            } else if (group.getNullCount() < group.rowCount()) {
                return Optional.empty();
            }
        }
        return Optional.ofNullable(totalRange);
    }

    public static List<@Nullable ValueBounds> getBounds(List<RowGroupColumn> groups) {
        List<@Nullable ValueBounds> bounds = new ArrayList<>();
        groups.forEach(
                group -> bounds.add(group.codec() == null ? null : group.codec().decodeBounds(group.getFirstChunk())));
        return bounds;
    }

    public static ColumnStatistics estimateStatistics(Column column, List<RowGroupColumn> groups) {
        int sampleSize = Math.min(groups.size(), MAX_SAMPLED_ROW_GROUPS);
        List<RowGroupColumn> sample = IntStream.range(0, sampleSize)
                .mapToObj(index -> groups.get((int) ((long) index * groups.size() / sampleSize)))
                .toList();
        boolean clustered = ValueBounds.areMostlyDisjoint(getBounds(sample), column.type());
        long rowCount = groups.stream().mapToLong(RowGroupColumn::rowCount).sum();
        long nullCount = groups.stream().mapToLong(RowGroupColumn::getNullCount).sum();
        double rangeSize = computeRange(groups)
                .map(groupRange ->
                        groupRange.countValues(column.type().getScale().orElse(0)))
                .orElse(Double.MAX_VALUE);
        long distinctCount = (long) Math.min(
                rangeSize,
                clustered
                        ? rowCount
                        : estimateSharedDistinctCount(sample, rangeSize).orElse(rowCount));
        OptionalInt fixedWidth = column.type().getFixedWidth();
        return new ColumnStatistics(
                fixedWidth.isPresent() ? fixedWidth.getAsInt() : estimateWidth(sample),
                distinctCount,
                nullCount,
                clustered);
    }

    /**
     * If a row group repeats a few values many times, the other groups probably have the same values. A dense range
     * needs more repetitions, because a foreign key also repeats, and its range is then the better estimate.
     */
    private static Optional<Long> estimateSharedDistinctCount(List<RowGroupColumn> groups, double rangeSize) {
        RowGroupColumn largest = groups.stream()
                .max(Comparator.comparingLong(RowGroupColumn::rowCount))
                .orElse(null);
        if (largest == null
                || largest.chunks().size() != 1
                || !largest.getFirstChunk().isSetStatistics()) {
            return Optional.empty();
        }
        long distinctCount = largest.getFirstChunk().getStatistics().getDistinct_count();
        int minRepetitions = rangeSize <= 20.0 * distinctCount ? 100 : 10;
        return distinctCount > 0 && distinctCount * minRepetitions <= largest.rowCount()
                ? Optional.of(distinctCount)
                : Optional.empty();
    }

    private static double estimateWidth(List<RowGroupColumn> groups) {
        double bytes = groups.stream()
                .flatMap(group -> group.chunks().stream())
                .mapToDouble(chunk -> estimateDecodedBytes(chunk.getMeta_data()))
                .sum();
        return bytes
                / Math.max(
                        1, groups.stream().mapToLong(RowGroupColumn::rowCount).sum());
    }

    private static double estimateDecodedBytes(ColumnMetaData chunk) {
        if (chunk.getType() != Type.BYTE_ARRAY) {
            return (double) chunk.getNum_values() * Long.BYTES;
        }
        if (chunk.isSetSize_statistics() && chunk.getSize_statistics().isSetUnencoded_byte_array_data_bytes()) {
            return (double) chunk.getSize_statistics().getUnencoded_byte_array_data_bytes();
        }
        // Dictionary encoding hides the length of the values, so the min and max serve as samples.
        Statistics statistics = chunk.getStatistics();
        double boundLength = statistics != null && statistics.isSetMin_value() && statistics.isSetMax_value()
                ? (statistics.getMin_value().length + statistics.getMax_value().length) / 2.0
                : 0;
        return Math.max((double) chunk.getTotal_uncompressed_size(), boundLength * chunk.getNum_values());
    }
}
