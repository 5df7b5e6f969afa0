package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import java.util.Optional;

/** Filters one side of a join by the keys of its finished smaller side, as early in the plan as is safe. */
public final class RuntimeFilter implements PlanRule {
    @Override
    public Plan apply(Plan plan, RuleContext context) {
        Plan filtered = plan.transform(node -> node instanceof Join join ? addFilters(join, context) : node);
        return countFilters(filtered) > countFilters(plan) ? filtered : plan;
    }

    /** Exchanges show where a filter saves a shuffle. */
    @Override
    public boolean requiresExchanges() {
        return true;
    }

    /** Whether the join allows the rows of {@code side} to be filtered by the keys of the other side. */
    public static boolean canFilter(Join join, Side side, RuleContext context) {
        return context.getSettings().isEnabled(AdaptiveRule.RuntimeFilter)
                && join.type().discardsUnmatched(side)
                && !join.getPartitioningKeys().isEmpty();
    }

    /** Whether a filter would be added if {@code sourceSide} were finished and had its estimated size. */
    public static boolean isBeneficial(Join join, Side sourceSide, RuleContext context) {
        Side targetSide = sourceSide.getOpposite();
        return canFilter(join, targetSide, context)
                && join.getPartitioningKeys().stream().anyMatch(key -> {
                    RuntimeFilterPushdown pushdown = new RuntimeFilterPushdown(join, sourceSide, key, context);
                    pushdown.pushFilter(join.getChild(targetSide), key.getColumn(targetSide), false);
                    return !pushdown.getEffects().isEmpty();
                });
    }

    private static int countFilters(Plan plan) {
        return plan.findNodes(RuntimeFilterNode.class).size();
    }

    private static Join addFilters(Join original, RuleContext context) {
        Side sourceSide = context.findSmallerSide(original);
        Side targetSide = sourceSide.getOpposite();
        PlanNode source = original.getChild(sourceSide).skipExchange();
        Optional<StageRead> sourceRead = context.findFinishedStage(source);
        if (!canFilter(original, targetSide, context) || sourceRead.isEmpty() || !source.isReevaluable()) {
            return original;
        }
        Join join = original;
        for (Join.Key key : original.getPartitioningKeys()) {
            RuntimeFilterPushdown pushdown = new RuntimeFilterPushdown(join, sourceSide, key, context);
            join = join.withSide(
                    targetSide, pushdown.pushFilter(join.getChild(targetSide), key.getColumn(targetSide), false));
            for (String effect : pushdown.getEffects()) {
                context.recordDecision(
                        AdaptiveRule.RuntimeFilter,
                        sourceRead.get().stageId(),
                        "%s has at most %s of %s: %s"
                                .formatted(
                                        Descriptions.describeStageCapitalized(sourceRead.get(), context.getProgress()),
                                        Units.formatCount(
                                                context.getEstimate(source).rowCount(), "value"),
                                        key.getColumn(sourceSide).getLabel(),
                                        effect));
            }
        }
        return join;
    }
}
