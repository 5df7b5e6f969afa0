package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.rule.PartitionAssignment.AssignedRange;
import dev.adaptivequery.planner.stage.TaskInput;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;

/** Splits a join's skewed partition across several tasks, each of which reads the other side's whole partition. */
public final class SplitSkewedJoin implements ShuffleReadRule {
    public static final String LABEL = "skewed";

    /** Skew on both sides yields the product of the slice counts, which needs a bound. */
    private static final int MAX_TASKS_PER_PARTITION = 64;

    private static final String CANNOT_SPLIT =
            ", but it is not split: the operators above need all rows of a key in one task.";

    private record JoinInput(StageRead read, boolean splittable, SkewLimits limits) {}

    @Override
    public PartitionAssignment apply(ShuffleReadGroup group, PartitionAssignment assignment, RuleContext context) {
        if (!group.requiresColocation()) {
            return assignment;
        }
        List<JoinInput> inputs = group.inputs().stream()
                .map(input -> {
                    StageRead read = input.asStageRead().orElseThrow();
                    return new JoinInput(read, input.splittable(), SkewLimits.of(read, context));
                })
                .toList();
        List<AssignedRange> ranges = assignment.findUnassignedPartitions(group).stream()
                .map(partition -> new AssignedRange(IndexRange.of(partition), createTasks(inputs, partition, context)))
                .filter(range -> range.tasks().size() > 1)
                .toList();
        return assignment.withRanges(ranges, LABEL);
    }

    /** Returns one task for each element of the Cartesian product of the inputs' slices. */
    private static List<List<TaskInput>> createTasks(List<JoinInput> inputs, int partition, RuleContext context) {
        int maxTaskCount =
                Math.max(MAX_TASKS_PER_PARTITION, 4 * context.getSettings().executorCount());
        List<List<TaskInput>> tasks = List.of(List.of());
        for (JoinInput input : inputs) {
            List<TaskInput> slices = splitIfSkewed(input, partition, Math.max(2, maxTaskCount / tasks.size()), context);
            tasks = tasks.stream()
                    .flatMap(task -> slices.stream()
                            .map(slice -> Stream.concat(task.stream(), Stream.of(slice))
                                    .toList()))
                    .toList();
        }
        return tasks;
    }

    private static List<TaskInput> splitIfSkewed(
            JoinInput input, int partition, int maxSliceCount, RuleContext context) {
        StageRead read = input.read();
        SkewLimits limits = input.limits();
        PlannerSettings.Skew skew = context.getSettings().skew();
        List<TaskInput> unsplit = List.of(TaskInput.of(context.getBlockRange(read, IndexRange.of(partition))));
        long size = context.getStatistics(read).partitions().get(partition).storedBytes();
        if (size <= limits.thresholdBytes()) {
            if (!input.splittable() && size > Math.max(limits.sliceBytes(), skew.factor() * limits.medianBytes())) {
                String detail = " against a median of " + Units.formatByteSize(limits.medianBytes()) + CANNOT_SPLIT;
                reportPartition(read, partition, size, detail, context);
            }
            return unsplit;
        }
        if (!input.splittable()) {
            reportPartition(read, partition, size, describeThreshold(limits, skew) + CANNOT_SPLIT, context);
            return unsplit;
        }
        long targetBytes = Math.max(limits.sliceBytes(), size / maxSliceCount);
        List<TaskInput> slices = PartitionSplitter.splitPartition(read, partition, targetBytes, context);
        String outcome = slices.size() == 1
                ? ", but it is a single block and is not split."
                : ": split into " + slices.size() + " slices of about "
                        + Units.formatByteSize((double) size / slices.size())
                        + ", each joined to the other side's partition.";
        reportPartition(read, partition, size, describeThreshold(limits, skew) + outcome, context);
        return slices;
    }

    private static String describeThreshold(SkewLimits limits, PlannerSettings.Skew skew) {
        return ", above the skew limit of %s (the larger of %s and %s x the median of %s)"
                .formatted(
                        Units.formatByteSize(limits.thresholdBytes()),
                        Units.formatByteSize(skew.thresholdBytes()),
                        BigDecimal.valueOf(skew.factor()).stripTrailingZeros().toPlainString(),
                        Units.formatByteSize(limits.medianBytes()));
    }

    private static void reportPartition(StageRead read, int partition, long size, String detail, RuleContext context) {
        context.recordDecision(
                AdaptiveRule.SplitSkewedJoin,
                read.stageId(),
                "Partition " + partition + " of " + Descriptions.describeStage(read, context.getProgress()) + " stores "
                        + Units.formatByteSize(size) + detail);
    }
}
