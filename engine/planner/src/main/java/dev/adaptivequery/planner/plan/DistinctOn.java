package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.stream.Stream;

/** Keeps the first row in the given order for each key. A partial one does so within each task. */
public record DistinctOn(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("keys") List<Column> keys,
        @JsonProperty("order") List<SortKey> order,
        @JsonProperty("partial") boolean partial)
        implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new DistinctOn(newChild, keys, order, partial);
    }

    @Override
    public Distribution getDistribution() {
        return child.getDistribution().afterGrouping(keys);
    }

    @Override
    public List<Expression> getExpressions() {
        return Stream.concat(keys.stream(), SortKey.getColumns(order).stream())
                .map(Expression::of)
                .toList();
    }

    @Override
    public boolean isDeterministic() {
        return false;
    }

    @Override
    public boolean requiresColocation() {
        return !partial;
    }
}
