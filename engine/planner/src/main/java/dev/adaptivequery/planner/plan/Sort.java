package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** Orders the rows of each task, which orders all rows if they are in one task or in ranges. */
public record Sort(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("order") List<SortKey> order) implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Sort(newChild, order);
    }

    @Override
    public Distribution getDistribution() {
        Distribution input = child.getDistribution();
        return new Distribution(input.singlePartition(), null, input.rangePartitioned());
    }

    @Override
    public List<Expression> getExpressions() {
        return SortKey.getColumns(order).stream().map(Expression::of).toList();
    }

    @Override
    public boolean requiresColocation() {
        return true;
    }
}
