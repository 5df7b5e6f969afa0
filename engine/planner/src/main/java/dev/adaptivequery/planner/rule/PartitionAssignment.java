package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.stage.TaskInput;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tasks that rules have assigned to the partitions of a {@link ShuffleReadGroup}.
 *
 * @param ranges disjoint, and sorted by partition index
 * @param labels the words that follow {@code AQEShuffleRead} in the plan text, such as {@code coalesced}
 */
public record PartitionAssignment(List<AssignedRange> ranges, List<String> labels) {
    public static final PartitionAssignment EMPTY = new PartitionAssignment(List.of(), List.of());

    /** @param tasks the tasks that together read {@code partitions}, each with one input for each stage read */
    public record AssignedRange(IndexRange partitions, List<List<TaskInput>> tasks) {}

    public PartitionAssignment withRanges(List<AssignedRange> added) {
        return new PartitionAssignment(
                Stream.concat(ranges.stream(), added.stream())
                        .sorted(Comparator.comparingInt(
                                range -> range.partitions().from()))
                        .toList(),
                labels);
    }

    /** Adds ranges and, if there are any, appends {@code label}. */
    public PartitionAssignment withRanges(List<AssignedRange> added, String label) {
        return added.isEmpty() ? this : withRanges(added).withLabel(labels.size(), label);
    }

    public PartitionAssignment withLabel(int index, String label) {
        List<String> newLabels = new ArrayList<>(labels);
        newLabels.add(index, label);
        return new PartitionAssignment(ranges, List.copyOf(newLabels));
    }

    /**
     * Returns the maximal ranges of partitions that still need a task. A range without data needs none, unless the stage
     * would have no task at all.
     */
    public List<IndexRange> findUnassignedRanges(ShuffleReadGroup group) {
        if (ranges.isEmpty()) {
            return List.of(new IndexRange(0, group.getPartitionCount()));
        }
        List<IndexRange> gaps = new ArrayList<>();
        int from = 0;
        for (AssignedRange range : ranges) {
            gaps.add(new IndexRange(from, range.partitions().from()));
            from = range.partitions().to();
        }
        gaps.add(new IndexRange(from, group.getPartitionCount()));
        return gaps.stream().filter(gap -> gap.sumValues(group.weights()) > 0).toList();
    }

    public List<Integer> findUnassignedPartitions(ShuffleReadGroup group) {
        return findUnassignedRanges(group).stream()
                .flatMap(range -> IntStream.range(range.from(), range.to()).boxed())
                .toList();
    }

    /** Returns all tasks in partition order. */
    public List<List<TaskInput>> getTasks() {
        return ranges.stream().flatMap(range -> range.tasks().stream()).toList();
    }
}
