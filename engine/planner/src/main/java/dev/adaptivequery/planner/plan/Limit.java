package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * LIMIT and OFFSET, or top-N if there is an order. A partial one limits each task's rows.
 *
 * @param count null for all rows after the offset
 */
public record Limit(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("order") List<SortKey> order,
        @JsonProperty("count") @Nullable Long count,
        @JsonProperty("offset") long offset,
        @JsonProperty("partial") boolean partial)
        implements Unary {
    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Limit(newChild, order, count, offset, partial);
    }

    @Override
    public Distribution getDistribution() {
        return child.getDistribution().withoutHashing();
    }

    @Override
    public List<Expression> getExpressions() {
        return SortKey.getColumns(order).stream().map(Expression::of).toList();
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
