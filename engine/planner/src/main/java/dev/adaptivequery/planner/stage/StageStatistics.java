package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.OptionalDouble;

/**
 * The output statistics of a finished shuffle stage. Blocks are indexed by partition first and by map task second.
 *
 * @param keySketch the smallest distinct hashes of the keys in partition 0, as non-negative numbers, ascending
 */
public record StageStatistics(
        @JsonProperty("maps") int mapCount,
        @JsonProperty("partitions") List<Partition> partitions,
        @JsonProperty("keySketch") List<Long> keySketch) {
    public static final int SKETCH_SIZE = 128;

    public record Partition(
            @JsonProperty("rows") long rowCount,
            @JsonProperty("storedBytes") long storedBytes,
            @JsonProperty("memoryBytes") long memoryBytes,
            @JsonProperty("blocks") int blockCount) {}

    public long getRowCount() {
        return partitions.stream().mapToLong(Partition::rowCount).sum();
    }

    public long getStoredBytes() {
        return partitions.stream().mapToLong(Partition::storedBytes).sum();
    }

    public List<Long> getPartitionSizes() {
        return partitions.stream().map(Partition::storedBytes).toList();
    }

    public long getMemoryBytes() {
        return partitions.stream().mapToLong(Partition::memoryBytes).sum();
    }

    /** Returns the index of each partition's first block, followed by the total block count. */
    public int[] getBlockOffsets() {
        int[] offsets = new int[partitions.size() + 1];
        for (int index = 0; index < partitions.size(); index++) {
            offsets[index + 1] = offsets[index] + partitions.get(index).blockCount();
        }
        return offsets;
    }

    /** An estimate of the distinct partitioning keys; empty if the stage was not hashed into several partitions. */
    public OptionalDouble estimateDistinctKeys() {
        if (partitions.size() == 1
                || (keySketch.isEmpty() && partitions.getFirst().rowCount() > 0)) {
            return OptionalDouble.empty();
        }
        double firstPartitionKeyCount = keySketch.size() < SKETCH_SIZE
                ? keySketch.size()
                : (SKETCH_SIZE - 1) * (double) Long.MAX_VALUE / keySketch.get(SKETCH_SIZE - 1);
        long nonEmptyPartitionCount = partitions.stream()
                .filter(partition -> partition.rowCount() > 0)
                .count();
        return OptionalDouble.of(Math.max(1, firstPartitionKeyCount) * Math.max(1, nonEmptyPartitionCount));
    }
}
