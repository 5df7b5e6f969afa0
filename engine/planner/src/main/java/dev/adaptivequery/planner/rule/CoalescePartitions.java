package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.rule.PartitionAssignment.AssignedRange;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import java.util.ArrayList;
import java.util.List;

/** Assigns adjacent small partitions to one task. The formulas match Spark's, so that its settings mean the same. */
public final class CoalescePartitions implements ShuffleReadRule {
    /** Bounds the rows as well as the bytes of a single task, because highly compressed data has many rows per byte. */
    private static final long MAX_SINGLE_TASK_ROWS = 1_000_000;

    /**
     * @param bytes the stored bytes that a task should read
     * @param minBytes a smaller task is merged into an adjacent one
     */
    public record Target(long bytes, long minBytes) {
        /** Adjusts the target, if possible, so that the task count is a multiple of the executor count. */
        public Target alignToWaves(List<Long> sizes, PlannerSettings settings) {
            int executorCount = settings.executorCount();
            int packedTaskCount = packPartitions(sizes, this).size();
            if (packedTaskCount <= executorCount || packedTaskCount % executorCount == 0) {
                return this;
            }
            long totalBytes = sizes.stream().mapToLong(Long::longValue).sum();
            long taskCount = (long) Math.ceil((double) totalBytes / bytes / executorCount) * executorCount;
            // Half a mean partition of tolerance keeps the last few partitions from forming an additional wave.
            long balancedBytes = totalBytes / taskCount + totalBytes / sizes.size() / 2;
            Target aligned = new Target(
                    Math.max(minBytes, Math.min(balancedBytes, settings.advisoryPartitionBytes())), minBytes);
            return packPartitions(sizes, aligned).size() % executorCount == 0 ? aligned : this;
        }

        Target scaleDown(double factor) {
            return new Target(Math.max(1, (long) (bytes / factor)), (long) (minBytes / factor));
        }
    }

    @Override
    public PartitionAssignment apply(ShuffleReadGroup group, PartitionAssignment assignment, RuleContext context) {
        List<IndexRange> unassigned = assignment.findUnassignedRanges(group);
        List<AssignedRange> tasks = unassigned.stream()
                .flatMap(range ->
                        packPartitions(group.weights().subList(range.from(), range.to()), group.target()).stream()
                                .map(packed -> group.assignToOneTask(packed.shiftBy(range.from()), context)))
                .toList();
        int partitionCount =
                unassigned.stream().mapToInt(range -> range.to() - range.from()).sum();
        if (tasks.size() == partitionCount) {
            return assignment.withRanges(tasks);
        }
        List<StageRead> reads = group.getStageReads();
        List<Long> sizes = context.sumByPartition(reads, StageStatistics.Partition::storedBytes);
        long storedBytes =
                unassigned.stream().mapToLong(range -> range.sumValues(sizes)).sum();
        String outcome = Units.formatCount(tasks.size(), "task")
                + (assignment.ranges().isEmpty() ? "" : " around the divided partitions");
        reportCoalescing(reads, partitionCount, storedBytes, outcome, group.target(), context);
        // Spark's plan text puts this label first, as in "coalesced and skewed".
        return assignment.withRanges(tasks).withLabel(0, "coalesced");
    }

    /** @param inputFraction the fragment's fraction of the input bytes of its stage */
    public static Target computeTarget(
            long totalBytes, double inputFraction, boolean nestedLoop, PlannerSettings settings) {
        long minBytes = settings.coalescing().minPartitionBytes();
        long maxBytes = nestedLoop ? minBytes : settings.advisoryPartitionBytes();
        int stageParallelism = settings.coalescing().parallelismFirst() ? settings.executorCount() : 1;
        long parallelism = Math.max(1, Math.round(inputFraction * stageParallelism));
        return new Target(Math.max(minBytes, Math.min(maxBytes, Math.ceilDiv(totalBytes, parallelism))), minBytes);
    }

    /** Whether one task can read a finished stage, so that the operators above it need no further exchange. */
    public static boolean fitsInSingleTask(StageRead read, RuleContext context) {
        PlannerSettings settings = context.getSettings();
        StageStatistics statistics = context.getStatistics(read);
        boolean allowed = settings.isEnabled(AdaptiveRule.CoalescePartitions)
                || (read.partitioning().partitionCount() == 1 && settings.isAutomatic());
        long maxBytes = Math.min(
                settings.coalescing().minPartitionBytes(),
                Math.min(settings.skew().thresholdBytes(), settings.advisoryPartitionBytes()));
        return allowed
                && read.partitioning().kind() != Partitioning.Kind.ROUND_ROBIN
                && statistics.getStoredBytes() <= maxBytes
                && statistics.getRowCount() <= MAX_SINGLE_TASK_ROWS;
    }

    /** Returns the partition's stored bytes, or more if an advisory size of such data would not fit in memory. */
    public static long computeWeight(StageStatistics.Partition partition, PlannerSettings settings) {
        double weightPerMemoryByte =
                (double) settings.advisoryPartitionBytes() / ExpandPartitions.getMaxTaskMemoryBytes(settings);
        return Math.max(partition.storedBytes(), (long) (partition.memoryBytes() * Math.min(1, weightPerMemoryByte)));
    }

    /** Packs adjacent partitions up to the target. A range below the minimum is merged into its smaller neighbour. */
    static List<IndexRange> packPartitions(List<Long> sizes, Target target) {
        List<Integer> boundaries = new ArrayList<>(List.of(0));
        long currentBytes = 0;
        long previousBytes = 0;
        for (int index = 0; index < sizes.size(); index++) {
            long size = sizes.get(index);
            if (currentBytes == 0 || currentBytes + size <= target.bytes() || size == 0) {
                currentBytes += size;
            } else if (currentBytes >= target.minBytes()) {
                boundaries.add(index);
                previousBytes = currentBytes;
                currentBytes = size;
            } else if (previousBytes > 0 && previousBytes < size) {
                boundaries.set(boundaries.size() - 1, index);
                previousBytes += currentBytes;
                currentBytes = size;
            } else {
                currentBytes += size;
            }
        }
        if (currentBytes < target.minBytes() && boundaries.size() > 1) {
            boundaries.removeLast();
        }
        boundaries.add(sizes.size());
        return IndexRange.fromBoundaries(boundaries);
    }

    /** Records that one task reads all partitions of a stage. */
    public static void reportSingleTask(StageRead read, RuleContext context) {
        long storedBytes = context.getStatistics(read).getStoredBytes();
        Target target = computeTarget(storedBytes, 1, false, context.getSettings());
        reportCoalescing(List.of(read), read.partitioning().partitionCount(), storedBytes, "1 task", target, context);
    }

    private static void reportCoalescing(
            List<StageRead> reads,
            int partitionCount,
            long storedBytes,
            String outcome,
            Target target,
            RuleContext context) {
        context.recordDecision(
                AdaptiveRule.CoalescePartitions,
                reads.getFirst().stageId(),
                "%s of %s store %s: coalesced into %s, with a target of %s each (%s)."
                        .formatted(
                                Units.formatCount(partitionCount, "partition"),
                                Descriptions.describeStages(reads, context.getProgress()),
                                Units.formatByteSize(storedBytes),
                                outcome,
                                Units.formatByteSize(target.bytes()),
                                describeTarget(target, context.getSettings())));
    }

    private static String describeTarget(Target target, PlannerSettings settings) {
        if (target.bytes() == settings.coalescing().minPartitionBytes()) {
            return "minPartitionSize";
        }
        return target.bytes() == settings.advisoryPartitionBytes() ? "the advisory size" : "a share for each executor";
    }
}
