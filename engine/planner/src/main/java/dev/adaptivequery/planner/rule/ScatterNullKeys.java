package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.Column;

/**
 * Distributes a join's rows with a NULL key across all partitions. They match nothing, and would skew one partition.
 */
public final class ScatterNullKeys {
    private ScatterNullKeys() {}

    public static boolean isBeneficial(PlanNode side, Partitioning partitioning, RuleContext context) {
        PlannerSettings settings = context.getSettings();
        double nullFraction = estimateNullFraction(side, partitioning, context);
        return settings.isEnabled(AdaptiveRule.SplitSkewedJoin)
                && nullFraction * partitioning.partitionCount() > 1
                && nullFraction * context.getEstimate(side).getBytes()
                        > Math.min(settings.skew().thresholdBytes(), settings.advisoryPartitionBytes()) / 4.0;
    }

    public static void reportScattering(int stageId, PlanNode side, Partitioning partitioning, RuleContext context) {
        context.recordDecision(
                AdaptiveRule.SplitSkewedJoin,
                stageId,
                "By the file statistics " + Units.formatPercent(estimateNullFraction(side, partitioning, context))
                        + " of the rows of " + Descriptions.describeTables(side, context.getProgress())
                        + " have a NULL "
                        + Column.joinLabels(partitioning.keys())
                        + ", more than one partition's share of "
                        + Units.formatPercent(1.0 / partitioning.partitionCount())
                        + ". They match nothing, so they are spread over all "
                        + Units.formatCount(partitioning.partitionCount(), "partition") + ".");
    }

    private static double estimateNullFraction(PlanNode side, Partitioning partitioning, RuleContext context) {
        return partitioning.keys().stream()
                .mapToDouble(key -> context.getEstimate(side).getColumn(key).nullFraction())
                .max()
                .orElse(0);
    }
}
