package dev.adaptivequery.planner.exchange;

import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.DistinctOn;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Lateral;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Rebalance;
import dev.adaptivequery.planner.plan.Sort;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.plan.Unary;
import dev.adaptivequery.planner.plan.Unnest;
import dev.adaptivequery.planner.plan.Window;

/** Removes the exchanges that have not become stages, and the partial operators below them, so they can be placed again. */
public final class ExchangeRemoval {
    private ExchangeRemoval() {}

    public static Plan removeExchanges(Plan plan) {
        return plan.transform(node -> node instanceof Unary unary ? removeExchange(unary) : node);
    }

    private static PlanNode removeExchange(Unary node) {
        return switch (node) {
            case Exchange exchange -> exchange.child();
            case Aggregate aggregate ->
                aggregate.child() instanceof Aggregate partial && partial.phase() == Aggregate.Phase.PARTIAL
                        ? aggregate.withPhase(Aggregate.Phase.COMPLETE, partial.child())
                        : node;
            case Limit limit -> limit.partial() ? limit.child() : node;
            case DistinctOn distinct -> distinct.partial() ? distinct.child() : node;
            case Filter _, Lateral _, Project _, Rebalance _, Sort _, TableWrite _, Unnest _, Window _ -> node;
        };
    }
}
