package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import java.util.Comparator;
import java.util.Optional;

/** Detects joins that evaluate far more row pairs than they have input rows, and therefore need more tasks. */
public final class RowMultiplication {
    private static final double MIN_PAIR_COUNT = 5_000_000;
    private static final double MIN_FACTOR = 8;

    private RowMultiplication() {}

    public static boolean isMultiplying(Join join, RuleContext context) {
        return estimateFactor(join, context) > 1;
    }

    /** Returns the evaluated row pairs per input row, or 1 if the join is below the thresholds. */
    public static double estimateFactor(Join join, RuleContext context) {
        boolean stopsAtFirstMatch = join.type().isAsOf()
                || (!join.type().returnsRightColumns() && join.conditions().isEmpty());
        if (!context.getSettings().adaptive() || context.getSettings().executorCount() == 1 || stopsAtFirstMatch) {
            return 1;
        }
        double pairCount = context.getEstimator().estimatePairCount(join);
        double factor = pairCount
                / Math.max(
                        1,
                        context.getEstimate(join.left()).rowCount()
                                + context.getEstimate(join.right()).rowCount());
        return pairCount >= MIN_PAIR_COUNT && factor >= MIN_FACTOR ? factor : 1;
    }

    /** Divides {@code target} by the largest multiplication factor among the joins of {@code fragment}. */
    public static CoalescePartitions.Target adjustTarget(
            CoalescePartitions.Target target, PlanNode fragment, int stageId, RuleContext context) {
        Optional<Join> worst = fragment.findNodes(Join.class).stream()
                .filter(join -> isMultiplying(join, context))
                .max(Comparator.comparingDouble(join -> estimateFactor(join, context)));
        if (worst.isEmpty()) {
            return target;
        }
        double factor = estimateFactor(worst.get(), context);
        CoalescePartitions.Target smaller = target.scaleDown(factor);
        context.recordDecision(
                AdaptiveRule.CoalescePartitions,
                stageId,
                "Held back for " + Descriptions.describeJoin(worst.get()) + ", which looks at about "
                        + Units.formatCount(context.getEstimator().estimatePairCount(worst.get()), "pair")
                        + " of rows, "
                        + Math.round(factor) + " for each input row: a task reads "
                        + Units.formatByteSize(smaller.bytes()) + " in place of " + Units.formatByteSize(target.bytes())
                        + ".");
        return smaller;
    }
}
