package dev.adaptivequery.planner.plan;

import dev.adaptivequery.types.Column;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a node's rows are distributed across tasks. With none of the three properties, the distribution is arbitrary.
 *
 * @param singlePartition whether one task can produce all rows; if {@code hashing} is also set, a consumer can use
 *     either
 * @param rangePartitioned whether each task's rows sort before those of the next task
 */
public record Distribution(
        boolean singlePartition, @Nullable Hashing hashing, boolean rangePartitioned) {
    public static final Distribution SINGLE = new Distribution(true, null, false);
    public static final Distribution ARBITRARY = new Distribution(false, null, false);

    /**
     * A hash distribution.
     *
     * @param keys for each hash key, the columns that have its value
     * @param nullsScattered whether rows with a NULL key can be in any partition
     */
    public record Hashing(List<Set<Column>> keys, int partitionCount, boolean nullsScattered) {}

    /** Whether rows with equal values in {@code columns} are in one task. */
    public boolean isColocatedOn(Collection<Column> columns) {
        return singlePartition || isHashedOnSubsetOf(columns);
    }

    /** Returns the distribution above an operator that requires colocation on {@code columns}. */
    Distribution afterGrouping(Collection<Column> columns) {
        return isHashedOnSubsetOf(columns) ? this : withoutHashing();
    }

    Distribution withoutHashing() {
        return singlePartition ? SINGLE : ARBITRARY;
    }

    /** Replaces each key column by the zero or more columns that {@code names} returns for it. */
    Distribution renameColumns(Function<Column, Stream<Column>> names) {
        if (hashing == null) {
            return this;
        }
        List<Set<Column>> keys = hashing.keys.stream()
                .<Set<Column>>map(equivalentColumns ->
                        equivalentColumns.stream().flatMap(names).collect(Collectors.toCollection(LinkedHashSet::new)))
                .toList();
        // A key without any column is retained, because the rows are still partitioned by it.
        return new Distribution(
                singlePartition, new Hashing(keys, hashing.partitionCount, hashing.nullsScattered), false);
    }

    private boolean isHashedOnSubsetOf(Collection<Column> columns) {
        return hashing != null
                && !hashing.nullsScattered
                && hashing.keys.stream()
                        .noneMatch(equivalentColumns -> Collections.disjoint(equivalentColumns, columns));
    }
}
