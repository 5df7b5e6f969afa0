package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.rule.PartitionAssignment.AssignedRange;
import dev.adaptivequery.planner.stage.TaskInput;
import java.util.List;

/**
 * The co-partitioned shuffle inputs of one fragment. A task reads the same partitions of each.
 *
 * @param inputs in plan order; every leaf is a {@link StageRead}
 * @param weights for each partition, the sum of {@link CoalescePartitions#computeWeight} over the inputs
 * @param target the weight that one task should read
 */
public record ShuffleReadGroup(List<PartitionedRead> inputs, List<Long> weights, CoalescePartitions.Target target) {
    public List<StageRead> getStageReads() {
        return inputs.stream().map(input -> (StageRead) input.leaf()).toList();
    }

    public int getPartitionCount() {
        return weights.size();
    }

    /** Whether an operator of the fragment needs all rows of a key in one task. */
    public boolean requiresColocation() {
        return inputs.getFirst().colocated();
    }

    public boolean isHashPartitioned() {
        return getStageReads().getFirst().partitioning().kind() == Partitioning.Kind.HASH;
    }

    /** Returns the number of tasks that would each read the target weight. */
    public long computeTaskCountByWeight() {
        return Math.ceilDiv(weights.stream().mapToLong(Long::longValue).sum(), target.bytes());
    }

    /** Creates one task that reads {@code partitions} of every input. */
    public AssignedRange assignToOneTask(IndexRange partitions, RuleContext context) {
        List<TaskInput> task = getStageReads().stream()
                .map(read -> TaskInput.of(context.getBlockRange(read, partitions)))
                .toList();
        return new AssignedRange(partitions, List.of(task));
    }
}
