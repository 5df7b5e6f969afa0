package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * SQL that cannot be distributed safely, and so runs in one task over all rows of its children.
 *
 * @param aliases the names by which {@code query} refers to each child and its columns
 */
public record SingleTaskQuery(
        @JsonProperty("reason") String reason,
        @JsonProperty("query") String query,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("children") List<PlanNode> children,
        @JsonProperty("names") List<RelationAlias> aliases)
        implements PlanNode {
    public record RelationAlias(
            @JsonProperty("relation") String relation,
            @JsonProperty("columns") List<String> columns) {}

    @Override
    public PlanNode withChildren(List<PlanNode> newChildren) {
        return new SingleTaskQuery(reason, query, columns, newChildren, aliases);
    }

    @Override
    public Distribution getDistribution() {
        return Distribution.SINGLE;
    }

    @Override
    public List<Expression> getExpressions() {
        return List.of(new Expression(
                query,
                children.stream().flatMap(child -> child.columns().stream()).toList(),
                false));
    }

    @Override
    public boolean requiresColocation() {
        return true;
    }
}
