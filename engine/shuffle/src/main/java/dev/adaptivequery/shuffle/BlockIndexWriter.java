package dev.adaptivequery.shuffle;

import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collects the map output statistics of a stage's successful attempts, and builds its statistics and block index. */
public final class BlockIndexWriter {
    /** Each block takes 68 bytes of the coordinator's heap when its stage finishes. */
    public static final int MAX_BLOCKS = 5_000_000;

    private final NavigableMap<Integer, MapOutput> outputsByTask = new TreeMap<>();
    private final NavigableSet<Long> keySketch = new TreeSet<>();
    private final long[] rowCounts;
    private final long[] storedBytes;
    private final long[] memoryBytes;
    private final int[] blockCounts;
    private int totalBlockCount;

    private record MapOutput(TaskAttempt attempt, MapOutputStatistics statistics) {}

    public BlockIndexWriter(int partitionCount) {
        rowCounts = new long[partitionCount];
        storedBytes = new long[partitionCount];
        memoryBytes = new long[partitionCount];
        blockCounts = new int[partitionCount];
    }

    /** Call once for each task. */
    public void addMapOutput(TaskAttempt attempt, MapOutputStatistics statistics) {
        totalBlockCount += statistics.getBlockCount();
        if (totalBlockCount > MAX_BLOCKS) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "Stage " + attempt.stageId() + " wrote more than the limit of " + MAX_BLOCKS
                            + " shuffle blocks. Lower shufflePartitions or raise maxPartitionBytes.");
        }
        outputsByTask.put(attempt.taskIndex(), new MapOutput(attempt, statistics));
        for (int i = 0; i < statistics.getBlockCount(); i++) {
            MapOutputStatistics.Block block = statistics.getBlock(i);
            rowCounts[block.partition()] += block.rowCount();
            storedBytes[block.partition()] += block.length();
            memoryBytes[block.partition()] += block.memoryBytes();
            blockCounts[block.partition()]++;
        }
        keySketch.addAll(statistics.getKeySketch());
        while (keySketch.size() > StageStatistics.SKETCH_SIZE) {
            keySketch.pollLast();
        }
    }

    public StageStatistics buildStageStatistics() {
        List<StageStatistics.Partition> partitions = new ArrayList<>();
        for (int i = 0; i < blockCounts.length; i++) {
            partitions.add(new StageStatistics.Partition(rowCounts[i], storedBytes[i], memoryBytes[i], blockCounts[i]));
        }
        return new StageStatistics(outputsByTask.size(), List.copyOf(partitions), List.copyOf(keySketch));
    }

    public byte[] encodeIndex() {
        int partitionCount = blockCounts.length;
        ByteBuffer out = ByteBuffer.allocate((int) BlockIndexFormat.getEntryOffset(partitionCount, totalBlockCount));
        out.putInt(BlockIndexFormat.MAGIC);
        int[] nextBlockIndex = new int[partitionCount + 1];
        for (int partition = 0; partition <= partitionCount; partition++) {
            nextBlockIndex[partition] = partition == 0 ? 0 : nextBlockIndex[partition - 1] + blockCounts[partition - 1];
            out.putInt(nextBlockIndex[partition])
                    .putInt(BlockIndexFormat.computeChecksum(out, BlockIndexFormat.PARTITION_START_BYTES, partition));
        }
        for (MapOutput output : outputsByTask.values()) {
            long offset = 0;
            for (int i = 0; i < output.statistics.getBlockCount(); i++) {
                MapOutputStatistics.Block block = output.statistics.getBlock(i);
                int blockIndex = nextBlockIndex[block.partition()]++;
                out.position((int) BlockIndexFormat.getEntryOffset(partitionCount, blockIndex));
                new BlockIndexEntry(
                                block.partition(),
                                output.attempt.taskIndex(),
                                output.attempt.attemptNumber(),
                                offset,
                                block.length(),
                                block.rowCount(),
                                block.checksum())
                        .write(out);
                out.putInt(BlockIndexFormat.computeChecksum(out, BlockIndexFormat.ENTRY_BYTES, blockIndex));
                offset += block.length();
            }
        }
        return out.array();
    }
}
