package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join on equal keys and further conditions; with neither, a cross join.
 *
 * @param id stays the same from one re-planning to the next
 * @param mark the column that a MARK join adds
 */
public record Join(
        @JsonProperty("id") int id,
        @JsonProperty("type") JoinType type,
        @JsonProperty("left") PlanNode left,
        @JsonProperty("right") PlanNode right,
        @JsonProperty("keys") List<Key> keys,
        @JsonProperty("conditions") List<Expression> conditions,
        @JsonProperty("mark") @Nullable Column mark,
        @JsonProperty("strategy") Strategy strategy)
        implements PlanNode {

    /** Two columns of one type that must be equal. */
    public record Key(
            @JsonProperty("left") Column left,
            @JsonProperty("right") Column right,
            @JsonProperty("nullMatchesNull") boolean nullMatchesNull) {
        public Column getColumn(Side side) {
            return side == Side.LEFT ? left : right;
        }

        public Expression toExpression() {
            return new Expression(
                    left.toSql() + (nullMatchesNull ? " IS NOT DISTINCT FROM " : " = ") + right.toSql(),
                    List.of(left, right),
                    true);
        }
    }

    /**
     * The physical strategy of a join.
     *
     * @param broadcast the side that is replicated to every task; null for a shuffled join
     * @param first the side that runs first, because its size or its keys can reduce the work on the other side
     * @param skewed whether any partition is split across several tasks
     * @param broadcastFailed whether a task ran out of memory while a side was broadcast
     */
    public record Strategy(
            @JsonProperty("planned") boolean planned,
            @JsonProperty("broadcast") @Nullable Side broadcast,
            @JsonProperty("first") @Nullable Side first,
            @JsonProperty("skewed") boolean skewed,
            @JsonProperty("broadcastFailed") boolean broadcastFailed) {
        public static final Strategy UNPLANNED = new Strategy(false, null, null, false, false);
        public static final Strategy BROADCAST_FAILED = new Strategy(true, null, null, false, true);

        public Strategy withSides(@Nullable Side newBroadcast, @Nullable Side newFirst) {
            return new Strategy(true, newBroadcast, newFirst, false, broadcastFailed);
        }

        public Strategy withSkew() {
            return new Strategy(planned, broadcast, first, true, broadcastFailed);
        }

        public boolean isShuffled() {
            return planned && broadcast == null;
        }
    }

    public PlanNode getChild(Side side) {
        return side == Side.LEFT ? left : right;
    }

    public Join withSide(Side side, PlanNode node) {
        return withChildren(side == Side.LEFT ? List.of(node, right) : List.of(left, node));
    }

    public Join withStrategy(Strategy newStrategy) {
        return new Join(id, type, left, right, keys, conditions, mark, newStrategy);
    }

    /**
     * Returns the keys by which rows can be partitioned or filtered. This excludes a MARK join's {@code =} keys,
     * because non-matching rows decide whether its mark is NULL or false.
     */
    public List<Key> getPartitioningKeys() {
        return type == JoinType.MARK
                ? keys.stream().filter(Key::nullMatchesNull).toList()
                : keys;
    }

    /** The join keys that a side is already hashed on, in the order of the hash; empty if it is hashed otherwise. */
    public List<Key> findHashedKeys(Side side, Distribution.@Nullable Hashing hashing) {
        if (hashing == null) {
            return List.of();
        }
        List<Key> found = hashing.keys().stream()
                .flatMap(equivalentColumns -> getPartitioningKeys().stream()
                        .filter(key -> equivalentColumns.contains(key.getColumn(side))
                                && !(key.nullMatchesNull && hashing.nullsScattered()))
                        .limit(1))
                .toList();
        return found.size() == hashing.keys().size() ? found : List.of();
    }

    /**
     * Whether matching rows have the same partition index if the left and right sides have these hash distributions.
     */
    public boolean isCopartitioned(Distribution.@Nullable Hashing first, Distribution.@Nullable Hashing second) {
        if (first == null
                || second == null
                || first.partitionCount() != second.partitionCount()
                || first.keys().size() != second.keys().size()) {
            return false;
        }
        boolean scattered = first.nullsScattered() || second.nullsScattered();
        return IntStream.range(0, first.keys().size())
                .allMatch(index -> getPartitioningKeys().stream()
                        .anyMatch(key -> first.keys().get(index).contains(key.left)
                                && second.keys().get(index).contains(key.right)
                                && !(key.nullMatchesNull && scattered)));
    }

    @Override
    public List<Column> columns() {
        return Stream.concat(
                        left.columns().stream(),
                        type.returnsRightColumns() ? right.columns().stream() : Stream.ofNullable(mark))
                .toList();
    }

    @Override
    public List<PlanNode> children() {
        return List.of(left, right);
    }

    @Override
    public Join withChildren(List<PlanNode> children) {
        return new Join(id, type, children.getFirst(), children.get(1), keys, conditions, mark, strategy);
    }

    @Override
    public Distribution getDistribution() {
        Side build = strategy.broadcast;
        if (build != null) {
            Distribution probe = getChild(build.getOpposite()).getDistribution();
            // If the build side cannot be re-evaluated, the join must run in the single task that evaluates it.
            return getChild(build).isReevaluable() && !probe.rangePartitioned()
                    ? addEquivalentKeys(probe)
                    : probe.withoutHashing();
        }
        Distribution first = left.getDistribution();
        Distribution second = right.getDistribution();
        boolean single = first.singlePartition() && second.singlePartition();
        if (!isCopartitioned(first.hashing(), second.hashing())) {
            return new Distribution(single, null, false);
        }
        Distribution preserved = type.isNullPadded(Side.LEFT) ? second : first;
        Distribution hashed = new Distribution(single, preserved.hashing(), false);
        // A NULL-padded row is in the partition of the other side's key, so no output column determines the partition.
        return type.isNullPadded(Side.LEFT) && type.isNullPadded(Side.RIGHT)
                ? hashed.renameColumns(column -> Stream.empty())
                : addEquivalentKeys(hashed);
    }

    @Override
    public List<Expression> getExpressions() {
        return Stream.concat(keys.stream().map(Key::toExpression), conditions.stream())
                .toList();
    }

    @Override
    public boolean requiresColocation() {
        return strategy.broadcast == null;
    }

    @Override
    public boolean isChildReplicated(int index) {
        return strategy.broadcast == Side.ofChild(index);
    }

    private Distribution addEquivalentKeys(Distribution distribution) {
        return type != JoinType.INNER
                ? distribution
                : distribution.renameColumns(column -> Stream.concat(
                        Stream.of(column),
                        keys.stream()
                                .filter(key -> key.left.equals(column) || key.right.equals(column))
                                .flatMap(key -> Stream.of(key.left, key.right))));
    }
}
