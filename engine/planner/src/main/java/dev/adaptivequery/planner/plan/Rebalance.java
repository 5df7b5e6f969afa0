package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** Requests tasks of similar size. Rows with equal keys are colocated unless their partition is oversized. */
public record Rebalance(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("keys") List<Column> keys) implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Rebalance(newChild, keys);
    }

    @Override
    public List<Expression> getExpressions() {
        return keys.stream().map(Expression::of).toList();
    }
}
