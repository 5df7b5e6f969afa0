package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.rule.PartitionAssignment.AssignedRange;
import dev.adaptivequery.planner.stage.PartitionSpec.MapRange;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskInput;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import java.util.List;

/**
 * Reads a shuffle by map task after a switch to a broadcast join has made its partitioning unnecessary. That takes the
 * fewest storage requests.
 */
public final class LocalShuffleRead implements ShuffleReadRule {
    @Override
    public PartitionAssignment apply(ShuffleReadGroup group, PartitionAssignment assignment, RuleContext context) {
        if (group.requiresColocation()
                || !group.inputs().getFirst().probesBroadcast()
                || !group.isHashPartitioned()
                || !assignment.ranges().isEmpty()) {
            return assignment;
        }
        StageRead read = group.getStageReads().getFirst();
        StageStatistics statistics = context.getStatistics(read);
        int partitionCount = group.getPartitionCount();
        List<List<TaskInput>> tasks =
                computeMapRanges(
                                read.stageId(), statistics.mapCount(), partitionCount, computeTaskCount(group, context))
                        .stream()
                        .map(range -> List.of(TaskInput.of(range)))
                        .toList();
        context.recordDecision(
                AdaptiveRule.LocalShuffleRead,
                read.stageId(),
                "After the switch to a broadcast, the %s of %s need not stay apart: %s read the %s of its %s in whole runs."
                        .formatted(
                                Units.formatCount(partitionCount, "partition"),
                                Descriptions.describeStage(read, context.getProgress()),
                                Units.formatCount(tasks.size(), "task"),
                                Units.formatByteSize(statistics.getStoredBytes()),
                                Units.formatCount(statistics.mapCount(), "map task")));
        return assignment.withRanges(List.of(new AssignedRange(new IndexRange(0, partitionCount), tasks)), "local");
    }

    /** Returns at least as many tasks as a read by partition would have. */
    private static int computeTaskCount(ShuffleReadGroup group, RuleContext context) {
        if (!context.getSettings().isEnabled(AdaptiveRule.CoalescePartitions)) {
            return group.getPartitionCount();
        }
        int coalescedTaskCount = CoalescePartitions.packPartitions(group.weights(), group.target())
                .size();
        return Math.clamp(group.computeTaskCountByWeight(), coalescedTaskCount, group.getPartitionCount());
    }

    static List<MapRange> computeMapRanges(int stageId, int mapCount, int partitionCount, int desiredTaskCount) {
        List<IndexRange> partitionRanges =
                IndexRange.splitEvenly(partitionCount, Math.clamp(desiredTaskCount / mapCount, 1, partitionCount));
        return IndexRange.splitEvenly(mapCount, Math.min(mapCount, desiredTaskCount)).stream()
                .flatMap(maps -> partitionRanges.stream()
                        .map(partitions ->
                                new MapRange(stageId, maps.from(), maps.to(), partitions.from(), partitions.to())))
                .toList();
    }
}
