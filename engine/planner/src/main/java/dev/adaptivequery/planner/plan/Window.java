package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** Adds window functions, each of which is partitioned by at least the given keys. */
public record Window(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("keys") List<Column> keys,
        @JsonProperty("assignments") List<Assignment> assignments)
        implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Window(newChild, keys, assignments);
    }

    @Override
    public List<Column> columns() {
        return Assignment.appendColumns(child.columns(), assignments);
    }

    @Override
    public Distribution getDistribution() {
        return child.getDistribution().afterGrouping(keys);
    }

    @Override
    public List<Expression> getExpressions() {
        return Assignment.getExpressions(assignments);
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }

    @Override
    public boolean requiresColocation() {
        return true;
    }
}
