package dev.adaptivequery.planner.exchange;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Distribution;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.rule.BroadcastJoin;
import dev.adaptivequery.planner.rule.RowMultiplication;
import dev.adaptivequery.planner.rule.RuntimeFilter;
import dev.adaptivequery.planner.rule.ScatterNullKeys;
import dev.adaptivequery.planner.text.Units;
import java.util.List;
import java.util.Optional;

/** Selects a broadcast or shuffles for a join, and the side whose stage runs first. */
final class JoinPlacement {
    /**
     * A filtered build side with more input is computed once in its own stage, instead of in every task of the join.
     */
    private static final long MAX_REEVALUATED_BYTES = 2 * Units.MIB;

    private final RuleContext context;
    private final PlannerSettings settings;

    JoinPlacement(RuleContext context) {
        this.context = context;
        this.settings = context.getSettings();
    }

    /** The exchanges below the join's children must have been placed. */
    PlanNode placeJoin(Join join) {
        Optional<Side> build = BroadcastJoin.selectBroadcastSide(join, context);
        if (build.isPresent()) {
            return placeBroadcast(join, build.get());
        }
        Join shuffled = join.withStrategy(join.strategy().withSides(null, null));
        if (join.getPartitioningKeys().isEmpty()) {
            return shuffled.mapChildren(ExchangePlacement::ensureSinglePartition);
        }
        if (shuffled.getDistribution().singlePartition() && !RowMultiplication.isMultiplying(join, context)) {
            return shuffled;
        }
        return scheduleSmallSideFirst(alignPartitioning(
                shuffled.withChildren(List.of(toPartitionedRead(join.left()), toPartitionedRead(join.right())))));
    }

    private PlanNode placeBroadcast(Join join, Side side) {
        PlanNode build = join.getChild(side);
        PlanNode probe = join.getChild(side.getOpposite());
        if (RowMultiplication.isMultiplying(join, context)) {
            probe = parallelizeProbe(probe);
        }
        boolean singleTask = probe.getDistribution().singlePartition()
                && build.getDistribution().singlePartition();
        if (!singleTask && !canReevaluateBuildSide(join, side, probe)) {
            build = new Exchange(build, Partitioning.BROADCAST);
        }
        Side first = RuntimeFilter.canFilter(join, side.getOpposite(), context) ? side : null;
        return join.withSide(side, build)
                .withSide(side.getOpposite(), probe)
                .withStrategy(join.strategy().withSides(side, first));
    }

    /** Whether every task may evaluate the build side itself, which saves a stage. */
    private boolean canReevaluateBuildSide(Join join, Side side, PlanNode probe) {
        PlanNode build = join.getChild(side);
        if (!build.isReevaluable()) {
            return false;
        }
        return build.skipProjections() instanceof Leaf
                || (context.estimateInputBytes(build) <= MAX_REEVALUATED_BYTES
                        && !RuntimeFilter.isBeneficial(join.withSide(side.getOpposite(), probe), side, context));
    }

    /** Distributes a small probe side across enough tasks for a join that multiplies its rows. */
    private PlanNode parallelizeProbe(PlanNode probe) {
        boolean alreadyPartitioned = probe.findNodes(StageRead.class).stream()
                        .anyMatch(read -> read.partitioning().partitionCount() > 1
                                || read.partitioning().kind() == Partitioning.Kind.ROUND_ROBIN)
                && probe.isReevaluable();
        if (alreadyPartitioned) {
            return toPartitionedRead(probe);
        }
        boolean fewTasks = probe.getDistribution().singlePartition()
                || (probe.isReevaluable()
                        && context.estimateInputBytes(probe)
                                < MAX_REEVALUATED_BYTES * (double) settings.executorCount());
        return fewTasks
                ? new Exchange(
                        probe, Partitioning.roundRobin(PartitionCount.choosePartitionCount(context, List.of(probe))))
                : probe;
    }

    /** Clears the single-partition flag of the stage reads below {@code node}, unless an operator depends on it. */
    private static PlanNode toPartitionedRead(PlanNode node) {
        if (node.getDistribution().hashing() == null && !node.isReevaluable()) {
            return node;
        }
        if (node instanceof StageRead read) {
            return read.withSinglePartition(false);
        }
        return node instanceof Exchange ? node : node.mapPartitionedChildren(JoinPlacement::toPartitionedRead);
    }

    private Join alignPartitioning(Join join) {
        if (join.isCopartitioned(
                join.left().getDistribution().hashing(),
                join.right().getDistribution().hashing())) {
            return join;
        }
        int desiredPartitionCount = PartitionCount.choosePartitionCount(context, join.children());
        Side larger = context.findSmallerSide(join).getOpposite();
        for (Side anchor : List.of(larger, larger.getOpposite())) {
            Distribution.Hashing hashing =
                    join.getChild(anchor).getDistribution().hashing();
            List<Join.Key> keys = join.findHashedKeys(anchor, hashing);
            if (hashing != null
                    && !keys.isEmpty()
                    && (anchor == larger || hashing.partitionCount() * 4 >= desiredPartitionCount)) {
                return shuffleSide(join, anchor.getOpposite(), keys, hashing.partitionCount());
            }
        }
        return shuffleSide(
                shuffleSide(join, Side.LEFT, join.getPartitioningKeys(), desiredPartitionCount),
                Side.RIGHT,
                join.getPartitioningKeys(),
                desiredPartitionCount);
    }

    private Join shuffleSide(Join join, Side side, List<Join.Key> keys, int partitionCount) {
        Partitioning partitioning =
                Partitioning.hash(keys.stream().map(key -> key.getColumn(side)).toList(), partitionCount);
        boolean scatter = keys.stream().noneMatch(Join.Key::nullMatchesNull)
                && ScatterNullKeys.isBeneficial(join.getChild(side), partitioning, context);
        return join.withSide(
                side, new Exchange(join.getChild(side), scatter ? partitioning.withScatteredNulls() : partitioning));
    }

    /** Defers one side's shuffle if the other side's statistics could enable a broadcast or a runtime filter. */
    private Join scheduleSmallSideFirst(Join join) {
        Side smaller = context.findSmallerSide(join);
        for (Side side : List.of(smaller, smaller.getOpposite())) {
            PlanNode input = join.getChild(side).skipExchange();
            boolean mayBroadcast = settings.isEnabled(AdaptiveRule.BroadcastJoin)
                    && BroadcastJoin.computeThreshold(join, side, context) >= 0
                    && join.type().canBroadcast(side);
            boolean mayFilter = RuntimeFilter.canFilter(join, side.getOpposite(), context);
            boolean sizeKnown = context.findFinishedStage(input).isPresent()
                    || (input.skipProjections() instanceof Scan && !RuntimeFilter.isBeneficial(join, side, context));
            if (!sizeKnown && (mayBroadcast || mayFilter) && !context.isReady(join.getChild(side.getOpposite()))) {
                return join.withSide(side, addMeasurementExchange(join, side, mayBroadcast))
                        .withStrategy(join.strategy().withSides(null, side));
            }
        }
        return join;
    }

    /** Returns the child on {@code side}, with an exchange that measures its size if that is beneficial. */
    private PlanNode addMeasurementExchange(Join join, Side side, boolean mayBroadcast) {
        PlanNode placed = join.getChild(side);
        PlanNode input = placed.skipExchange();
        double bytes = context.getEstimate(input).getBytes();
        if (ExchangePlacement.readsShuffleStorage(input)) {
            return placed;
        }
        if (mayBroadcast
                && settings.isAutomatic()
                && bytes <= BroadcastJoin.computeThreshold(join, side, context) / 2
                && join.getChild(side.getOpposite()) instanceof Exchange) {
            // The side will probably be broadcast, so partitioning it would only add blocks to write and read.
            return new Exchange(new Exchange(input, Partitioning.SINGLE), getAlignedPartitioning(join, side));
        }
        boolean needsExtraExchange = !(placed instanceof Exchange)
                && bytes * 2
                        <= context.getEstimate(join.getChild(side.getOpposite()))
                                .getBytes();
        return needsExtraExchange ? new Exchange(input, getAlignedPartitioning(join, side)) : placed;
    }

    /**
     * Returns the partitioning that co-partitions {@code side} with the other side. The join must be co-partitioned.
     */
    private static Partitioning getAlignedPartitioning(Join join, Side side) {
        if (join.getChild(side) instanceof Exchange exchange) {
            return exchange.partitioning();
        }
        Distribution.Hashing hashing = requireNonNull(
                join.getChild(side.getOpposite()).getDistribution().hashing());
        return Partitioning.hash(
                join.findHashedKeys(side.getOpposite(), hashing).stream()
                        .map(key -> key.getColumn(side))
                        .toList(),
                hashing.partitionCount());
    }
}
