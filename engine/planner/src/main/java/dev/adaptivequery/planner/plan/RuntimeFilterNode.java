package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * Filters the child by the keys of a finished stage. An ancestor join would discard the other rows anyway.
 *
 * @param key its left column belongs to {@code child}, and its right column to {@code source}
 * @param filtersRows whether this node removes the rows without a matching key
 * @param prunesSplits whether the scan below skips the directories and row groups without a matching key
 */
public record RuntimeFilterNode(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("source") PlanNode source,
        @JsonProperty("key") Join.Key key,
        @JsonProperty("filtersRows") boolean filtersRows,
        @JsonProperty("prunes") boolean prunesSplits)
        implements PlanNode {
    @Override
    public List<Column> columns() {
        return child.columns();
    }

    @Override
    public List<PlanNode> children() {
        return List.of(child, source);
    }

    @Override
    public PlanNode withChildren(List<PlanNode> children) {
        return new RuntimeFilterNode(children.getFirst(), children.get(1), key, filtersRows, prunesSplits);
    }

    @Override
    public Distribution getDistribution() {
        return child.getDistribution();
    }

    @Override
    public List<Expression> getExpressions() {
        return List.of(key.toExpression());
    }

    @Override
    public boolean isChildReplicated(int index) {
        return index == 1;
    }

    @Override
    public boolean isReevaluable() {
        return child.isReevaluable();
    }
}
