package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.StageRead;
import java.util.List;

/**
 * The skew thresholds for the partitions of one stage.
 *
 * @param thresholdBytes a larger partition is skewed
 * @param sliceBytes the target size of the slices of a skewed partition
 */
record SkewLimits(long medianBytes, long thresholdBytes, long sliceBytes) {
    static SkewLimits of(StageRead read, RuleContext context) {
        return of(context.getStatistics(read).getPartitionSizes(), context.getSettings());
    }

    static SkewLimits of(List<Long> sizes, PlannerSettings settings) {
        List<Long> sorted = sizes.stream().sorted().toList();
        long medianBytes = Math.max(1, (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2);
        long thresholdBytes = Math.max(
                settings.skew().thresholdBytes(), (long) (settings.skew().factor() * medianBytes));
        double meanUnskewedBytes = sizes.stream()
                .mapToLong(Long::longValue)
                .filter(size -> size <= thresholdBytes)
                .average()
                .orElse(0);
        return new SkewLimits(
                medianBytes, thresholdBytes, Math.max(settings.advisoryPartitionBytes(), (long) meanUnskewedBytes));
    }
}
