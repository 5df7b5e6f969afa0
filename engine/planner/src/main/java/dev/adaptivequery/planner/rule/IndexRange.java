package dev.adaptivequery.planner.rule;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The indexes from {@code from}, inclusive, to {@code to}, exclusive. */
public record IndexRange(int from, int to) {
    /** The range that contains only {@code index}. */
    public static IndexRange of(int index) {
        return new IndexRange(index, index + 1);
    }

    /** Splits {@code count} indexes into ranges whose lengths differ by at most one, the longer ones first. */
    public static List<IndexRange> splitEvenly(int count, int partCount) {
        List<IndexRange> ranges = new ArrayList<>();
        int from = 0;
        for (int part = 0; part < partCount; part++) {
            int to = from + count / partCount + (part < count % partCount ? 1 : 0);
            ranges.add(new IndexRange(from, to));
            from = to;
        }
        return ranges;
    }

    /** Returns the ranges from each boundary to the next. */
    static List<IndexRange> fromBoundaries(List<Integer> boundaries) {
        return IntStream.range(1, boundaries.size())
                .mapToObj(index -> new IndexRange(boundaries.get(index - 1), boundaries.get(index)))
                .toList();
    }

    IndexRange shiftBy(int offset) {
        return new IndexRange(from + offset, to + offset);
    }

    long sumValues(List<Long> values) {
        return values.subList(from, to).stream().mapToLong(Long::longValue).sum();
    }
}
