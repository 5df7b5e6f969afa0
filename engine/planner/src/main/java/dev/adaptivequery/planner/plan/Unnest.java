package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** Repeats each row for the elements of its lists. Each assignment is a call of {@code unnest}. */
public record Unnest(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("assignments") List<Assignment> assignments) implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Unnest(newChild, assignments);
    }

    @Override
    public List<Column> columns() {
        return Assignment.appendColumns(child.columns(), assignments);
    }

    @Override
    public List<Expression> getExpressions() {
        return Assignment.getExpressions(assignments);
    }
}
