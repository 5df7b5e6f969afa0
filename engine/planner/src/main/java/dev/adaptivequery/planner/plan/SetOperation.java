package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.Objects;

/** INTERSECT or EXCEPT. Both sides give their columns the same names. */
public record SetOperation(
        @JsonProperty("kind") Kind kind,
        @JsonProperty("all") boolean all,
        @JsonProperty("left") PlanNode left,
        @JsonProperty("right") PlanNode right)
        implements PlanNode {
    public enum Kind {
        INTERSECT,
        EXCEPT
    }

    public String getOperatorSql() {
        return kind + (all ? " ALL" : "");
    }

    @Override
    public List<Column> columns() {
        return left.columns();
    }

    @Override
    public List<PlanNode> children() {
        return List.of(left, right);
    }

    @Override
    public PlanNode withChildren(List<PlanNode> children) {
        return new SetOperation(kind, all, children.getFirst(), children.get(1));
    }

    @Override
    public Distribution getDistribution() {
        Distribution first = left.getDistribution();
        Distribution second = right.getDistribution();
        boolean single = first.singlePartition() && second.singlePartition();
        boolean aligned =
                first.afterGrouping(columns()).hashing() != null && Objects.equals(first.hashing(), second.hashing());
        return new Distribution(single, aligned ? first.hashing() : null, false);
    }

    @Override
    public List<Expression> getExpressions() {
        return columns().stream().map(Expression::of).toList();
    }

    @Override
    public boolean requiresColocation() {
        return true;
    }
}
