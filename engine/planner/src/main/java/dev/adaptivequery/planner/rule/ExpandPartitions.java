package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.rule.PartitionAssignment.AssignedRange;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskInput;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Splits partitions that are too large for one task. */
public final class ExpandPartitions implements ShuffleReadRule {
    /** The task of each part fetches the whole partition, so above this count it is cheaper to let DuckDB spill. */
    private static final int MAX_PARTS = 16;

    private static final int ADVISORY_MULTIPLE = 32;

    @Override
    public PartitionAssignment apply(ShuffleReadGroup group, PartitionAssignment assignment, RuleContext context) {
        if (group.requiresColocation() && !group.isHashPartitioned()) {
            return assignment;
        }
        List<StageRead> reads = group.getStageReads();
        List<Integer> partitions = assignment.findUnassignedPartitions(group);
        return assignment.withRanges(
                group.requiresColocation()
                        ? splitByHash(reads, partitions, context)
                        : splitByBlocks(reads.getFirst(), partitions, context),
                "expanded");
    }

    /** Returns the uncompressed input that a task can sort or hash without spilling. */
    static long getMaxTaskMemoryBytes(PlannerSettings settings) {
        return Math.min(settings.executorMemoryBytes() / 8, ADVISORY_MULTIPLE * settings.advisoryPartitionBytes());
    }

    /** Keeps the rows of a key together: each part selects its keys by further bits of their hash. */
    private static List<AssignedRange> splitByHash(
            List<StageRead> reads, List<Integer> partitions, RuleContext context) {
        long maxBytes = getMaxTaskMemoryBytes(context.getSettings());
        List<Long> sizes = context.sumByPartition(reads, StageStatistics.Partition::memoryBytes);
        // The bytes above a typical partition are assumed to belong to one hot key, which no hash can split.
        long typicalBytes = (long) (SkewLimits.of(sizes, context.getSettings()).medianBytes() * 1.5);
        List<AssignedRange> ranges = new ArrayList<>();
        for (int partition : partitions) {
            int partCount =
                    (int) Math.min(MAX_PARTS, Math.ceilDiv(Math.min(sizes.get(partition), typicalBytes), maxBytes));
            if (partCount > 1) {
                ranges.add(createHashParts(reads, IndexRange.of(partition), partCount, context));
            }
        }
        if (!ranges.isEmpty()) {
            String excess = Units.formatByteSize(Collections.max(sizes)) + " in memory, above the "
                    + Units.formatByteSize(maxBytes) + " that suit an executor";
            reportExpansion(reads, ranges, excess, context);
        }
        return ranges;
    }

    private static AssignedRange createHashParts(
            List<StageRead> reads, IndexRange partition, int partCount, RuleContext context) {
        List<List<TaskInput>> tasks = IntStream.range(0, partCount)
                .mapToObj(partIndex -> reads.stream()
                        .map(read -> new TaskInput(
                                context.getBlockRange(read, partition),
                                "(" + read.partitioning().getHashSql() + " // "
                                        + read.partitioning().partitionCount() + ") % " + partCount + " = "
                                        + partIndex))
                        .toList())
                .toList();
        return new AssignedRange(partition, tasks);
    }

    /** For a read without a colocation requirement, such as that of a REBALANCE. */
    private static List<AssignedRange> splitByBlocks(StageRead read, List<Integer> partitions, RuleContext context) {
        long advisoryBytes = context.getSettings().advisoryPartitionBytes();
        List<Long> sizes = context.getStatistics(read).getPartitionSizes();
        List<AssignedRange> ranges = partitions.stream()
                .filter(partition -> sizes.get(partition) > advisoryBytes)
                .map(partition -> new AssignedRange(
                        IndexRange.of(partition),
                        PartitionSplitter.splitPartition(read, partition, advisoryBytes, context).stream()
                                .map(List::of)
                                .toList()))
                .filter(range -> range.tasks().size() > 1)
                .toList();
        if (!ranges.isEmpty()) {
            String excess = Units.formatByteSize(Collections.max(sizes)) + ", above the advisory size of "
                    + Units.formatByteSize(advisoryBytes);
            reportExpansion(List.of(read), ranges, excess, context);
        }
        return ranges;
    }

    private static void reportExpansion(
            List<StageRead> reads, List<AssignedRange> ranges, String excess, RuleContext context) {
        int taskCount = ranges.stream().mapToInt(range -> range.tasks().size()).sum();
        context.recordDecision(
                AdaptiveRule.ExpandPartitions,
                reads.getFirst().stageId(),
                "%s of %s measured up to %s: divided into %s."
                        .formatted(
                                Units.formatCount(ranges.size(), "partition"),
                                Descriptions.describeStages(reads, context.getProgress()),
                                excess,
                                Units.formatCount(taskCount, "task")));
    }
}
