package dev.adaptivequery.planner.exchange;

import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.text.Units;
import java.util.List;

/** Chooses the partition count of a shuffle. */
public final class PartitionCount {
    private static final int MAX_PARTITION_COUNT = 2000;
    /** Balances the load of executors, and gives skew detection a meaningful median. */
    private static final int MIN_PARTITIONS_PER_EXECUTOR = 4;

    private PartitionCount() {}

    /**
     * Divides the estimated size of {@code inputs} by the advisory size, or by less if executors have little memory.
     */
    public static int choosePartitionCount(RuleContext context, List<PlanNode> inputs) {
        PlannerSettings settings = context.getSettings();
        Integer fixedCount = settings.getFixedPartitionCount();
        if (fixedCount != null) {
            return fixedCount;
        }
        double bytes = inputs.stream()
                .mapToDouble(input -> context.getEstimate(input).getStoredBytes())
                .sum();
        // The input size bounds a join's estimate, which can be far too high. Each partition costs each map task a
        // block.
        double scannedBytes = inputs.stream()
                .flatMap(input -> input.findNodes(Leaf.class).stream())
                .mapToDouble(leaf -> context.getEstimate(leaf).getBytes())
                .sum();
        // Stored bytes are assumed to be half of uncompressed bytes.
        long targetBytes = Math.min(settings.advisoryPartitionBytes(), settings.executorMemoryBytes() / 16);
        double countBySize = Math.min(bytes, scannedBytes) / Math.max(targetBytes, Units.MIB);
        int waveCount = (int) Math.max(
                MIN_PARTITIONS_PER_EXECUTOR,
                Math.ceil(Math.min(countBySize, MAX_PARTITION_COUNT) / settings.executorCount()));
        return (int) Math.min(MAX_PARTITION_COUNT, (long) waveCount * settings.executorCount());
    }
}
