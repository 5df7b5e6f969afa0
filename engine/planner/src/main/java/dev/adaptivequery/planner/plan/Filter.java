package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** Keeps the rows that satisfy {@code condition}; {@code selectivity} is their estimated fraction. */
public record Filter(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("condition") Expression condition,
        @JsonProperty("selectivity") double selectivity)
        implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Filter(newChild, condition, selectivity);
    }

    @Override
    public List<Expression> getExpressions() {
        return List.of(condition);
    }

    @Override
    public boolean isReevaluable() {
        return isDeterministic() && child.isReevaluable();
    }
}
