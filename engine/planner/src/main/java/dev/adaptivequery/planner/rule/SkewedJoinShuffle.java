package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Distribution;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Unary;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.Column;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Adds a shuffle between a skewed join and an operator that requires colocation, so that {@link SplitSkewedJoin} can
 * split the join. That is cheap for an aggregate with a partial phase; any other operator requires
 * {@code forceOptimizeSkewedJoin}.
 */
public final class SkewedJoinShuffle {
    private SkewedJoinShuffle() {}

    public static PlanNode addShuffles(PlanNode node, RuleContext context) {
        PlanNode rewritten = node.mapPartitionedChildren(child -> addShuffles(child, context));
        if (!context.isReady(rewritten) || !rewritten.requiresColocation()) {
            return rewritten;
        }
        if (rewritten instanceof Aggregate aggregate) {
            return addShuffleBelow(aggregate, aggregate.getGroupColumns(), context);
        }
        return rewritten instanceof Window window ? addShuffleBelow(window, window.keys(), context) : rewritten;
    }

    private static PlanNode addShuffleBelow(Unary operator, List<Column> keys, RuleContext context) {
        Distribution.Hashing hashing = operator.child().getDistribution().hashing();
        Optional<StageRead> skewed = PartitionedRead.findAll(operator.child()).stream()
                .filter(PartitionedRead::splittable)
                .flatMap(read -> read.asStageRead().stream())
                .filter(read -> getMaxPartitionBytes(read, context)
                        > SkewLimits.of(read, context).thresholdBytes())
                .findFirst();
        if (skewed.isEmpty() || hashing == null || operator.getDistribution().hashing() == null || keys.isEmpty()) {
            return operator;
        }
        // The same keys in the same order preserve the distribution that ancestor operators rely on.
        Partitioning partitioning = Partitioning.hash(
                hashing.keys().stream()
                        .map(equivalentColumns -> keys.stream()
                                .filter(equivalentColumns::contains)
                                .findFirst()
                                .orElseThrow())
                        .toList(),
                hashing.partitionCount());
        if (operator instanceof Aggregate aggregate && aggregate.supportsTwoPhases()) {
            reportShuffle(skewed.get(), "partial aggregates", partitioning, context);
            return aggregate.splitIntoPhases(partitioning);
        }
        if (!context.getSettings().skew().force()) {
            return operator;
        }
        reportShuffle(skewed.get(), "the joined rows", partitioning, context);
        return operator.withChild(new Exchange(operator.child(), partitioning));
    }

    private static long getMaxPartitionBytes(StageRead read, RuleContext context) {
        return Collections.max(context.getStatistics(read).getPartitionSizes());
    }

    private static void reportShuffle(
            StageRead skewed, String content, Partitioning partitioning, RuleContext context) {
        context.recordDecision(
                AdaptiveRule.SplitSkewedJoin,
                skewed.stageId(),
                "A shuffle of %s on %s is added, so that the join of %s can split its partition of %s."
                        .formatted(
                                content,
                                Column.joinLabels(partitioning.keys()),
                                Descriptions.describeStage(skewed, context.getProgress()),
                                Units.formatByteSize(getMaxPartitionBytes(skewed, context))));
    }
}
