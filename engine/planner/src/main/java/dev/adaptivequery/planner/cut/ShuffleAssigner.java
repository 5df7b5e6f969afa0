package dev.adaptivequery.planner.cut;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.rule.CoalescePartitions;
import dev.adaptivequery.planner.rule.IndexRange;
import dev.adaptivequery.planner.rule.PartitionAssignment;
import dev.adaptivequery.planner.rule.PartitionAssignment.AssignedRange;
import dev.adaptivequery.planner.rule.PartitionedRead;
import dev.adaptivequery.planner.rule.RowMultiplication;
import dev.adaptivequery.planner.rule.ShuffleReadGroup;
import dev.adaptivequery.planner.rule.ShuffleReadRule;
import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskInput;
import java.util.List;

/** Assigns the shuffle partitions that a fragment reads to its tasks, by applying each {@link ShuffleReadRule}. */
final class ShuffleAssigner {
    private ShuffleAssigner() {}

    /** @param inputFraction the fragment's fraction of the input bytes of its stage */
    static PartitionAssignment assignPartitions(
            PlanNode fragment, List<PartitionedRead> inputs, double inputFraction, RuleContext context) {
        ShuffleReadGroup group = createGroup(fragment, inputs, inputFraction, context);
        if (!group.requiresColocation() && group.getPartitionCount() == 1) {
            return splitSinglePartition(group, context);
        }
        PartitionAssignment assignment = PartitionAssignment.EMPTY;
        for (ShuffleReadRule rule : AdaptiveRule.findEnabled(ShuffleReadRule.class, context.getSettings())
                .values()) {
            assignment = rule.apply(group, assignment, context);
        }
        return assignment.withRanges(assignment.findUnassignedPartitions(group).stream()
                .map(partition -> group.assignToOneTask(IndexRange.of(partition), context))
                .toList());
    }

    private static ShuffleReadGroup createGroup(
            PlanNode fragment, List<PartitionedRead> inputs, double inputFraction, RuleContext context) {
        PlannerSettings settings = context.getSettings();
        List<StageRead> reads =
                inputs.stream().map(input -> (StageRead) input.leaf()).toList();
        List<Long> weights =
                context.sumByPartition(reads, partition -> CoalescePartitions.computeWeight(partition, settings));
        boolean nestedLoop = fragment.findNodes(Join.class).stream()
                .anyMatch(join -> join.keys().isEmpty()
                        && context.getEstimate(join.right()).rowCount() > 1
                        && context.getEstimate(join.left()).rowCount() > 1);
        long totalWeight = weights.stream().mapToLong(Long::longValue).sum();
        CoalescePartitions.Target target =
                CoalescePartitions.computeTarget(totalWeight, inputFraction, nestedLoop, settings);
        if (settings.isAutomatic() && settings.coalescing().parallelismFirst() && !nestedLoop) {
            target = target.alignToWaves(weights, settings);
        }
        if (settings.isEnabled(AdaptiveRule.CoalescePartitions)) {
            target = RowMultiplication.adjustTarget(
                    target, fragment, reads.getFirst().stageId(), context);
        }
        return new ShuffleReadGroup(inputs, weights, target);
    }

    /** Without a colocation requirement, a stage with one partition can be split between any two blocks. */
    private static PartitionAssignment splitSinglePartition(ShuffleReadGroup group, RuleContext context) {
        StageRead read = group.getStageReads().getFirst();
        StageStatistics statistics = context.getStatistics(read);
        int blockCount = statistics.partitions().getFirst().blockCount();
        long desiredTaskCount = context.getSettings().isEnabled(AdaptiveRule.CoalescePartitions)
                ? group.computeTaskCountByWeight()
                : statistics.mapCount();
        List<List<TaskInput>> tasks =
                IndexRange.splitEvenly(blockCount, Math.clamp(desiredTaskCount, 1, Math.max(1, blockCount))).stream()
                        .map(range -> List.of(TaskInput.of(new BlockRange(read.stageId(), range.from(), range.to()))))
                        .toList();
        return PartitionAssignment.EMPTY.withRanges(List.of(new AssignedRange(IndexRange.of(0), tasks)));
    }
}
