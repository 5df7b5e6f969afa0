package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Plan;

/** Rewrites the part of a plan that has not been launched. If the rule throws, its input plan is kept. */
public non-sealed interface PlanRule extends Rule {
    /** Returns the rewritten plan, and records each change as a decision in {@code context}. */
    Plan apply(Plan plan, RuleContext context);

    /**
     * Whether the rule is applied after exchange placement instead of before it. Such a rule should return the same
     * instance if it changes nothing, because the exchanges of any other plan are placed again.
     */
    default boolean requiresExchanges() {
        return false;
    }
}
