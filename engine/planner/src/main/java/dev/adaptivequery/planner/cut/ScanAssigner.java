package dev.adaptivequery.planner.cut;

import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.stage.PartitionSpec.SplitRange;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.ScanStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Packs the splits of a scan into tasks of similar size. */
public final class ScanAssigner {
    /** An additional task is created for parallelism only if it gets this many bytes or {@link #MIN_TASK_ROWS} rows. */
    private static final long MIN_TASK_BYTES = 4 * Units.MIB;

    private static final long MIN_TASK_ROWS = 500_000;

    /** Limits a task's uncompressed input to executor memory divided by this, as highly compressed files would spill. */
    private static final int MEMORY_DIVISOR = 4;

    private ScanAssigner() {}

    public static int computeTaskCount(ScanStatistics scan, PlannerSettings settings) {
        long bytes = scan.getStoredBytes();
        long minTaskCount = Math.max(Math.ceilDiv(bytes, settings.maxPartitionBytes()), (long)
                Math.ceil(scan.getMemoryBytes() * MEMORY_DIVISOR / settings.executorMemoryBytes()));
        int executorCount = settings.executorCount();
        long maxParallelism = Math.max(bytes / MIN_TASK_BYTES, scan.rowCount() / MIN_TASK_ROWS);
        // A multiple of the executor count keeps every executor busy in the last wave.
        long desiredTaskCount = minTaskCount > executorCount
                ? Math.ceilDiv(minTaskCount, executorCount) * executorCount
                : Math.clamp(maxParallelism, minTaskCount, executorCount);
        return Math.clamp(desiredTaskCount, 1, Math.max(1, scan.splitBytes().size()));
    }

    /**
     * @param pruned whether a runtime filter prunes splits. Only tasks evaluate it, so each task gets all splits and
     *     selects its part of those that remain.
     */
    static List<SplitRange> assignSplits(int scanId, ScanStatistics scan, boolean pruned, PlannerSettings settings) {
        List<Long> splitSizes = scan.splitBytes();
        int taskCount = computeTaskCount(scan, settings);
        if (pruned) {
            return IntStream.range(0, taskCount)
                    .mapToObj(task -> new SplitRange(scanId, 0, splitSizes.size(), task, taskCount))
                    .toList();
        }
        List<SplitRange> ranges = new ArrayList<>();
        // Each split weighs one extra byte, because a scan of no columns still has rows to count.
        double remainingWeight = scan.getStoredBytes() + (double) splitSizes.size();
        long currentWeight = 0;
        int from = 0;
        for (int index = 0; index < splitSizes.size(); index++) {
            long weight = splitSizes.get(index) + 1;
            boolean full = currentWeight + weight / 2.0 > remainingWeight / Math.max(1, taskCount - ranges.size())
                    || currentWeight + weight - (index - from + 1) > settings.maxPartitionBytes();
            if (index > from && full) {
                ranges.add(SplitRange.of(scanId, from, index));
                remainingWeight -= currentWeight;
                from = index;
                currentWeight = 0;
            }
            currentWeight += weight;
        }
        ranges.add(SplitRange.of(scanId, from, splitSizes.size()));
        return ranges;
    }
}
