package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** UNION ALL. Every branch gives its columns the same names. */
public record Union(@JsonProperty("children") List<PlanNode> children) implements PlanNode {
    @Override
    public List<Column> columns() {
        return children.getFirst().columns();
    }

    @Override
    public PlanNode withChildren(List<PlanNode> newChildren) {
        return new Union(newChildren);
    }

    @Override
    public Distribution getDistribution() {
        return children.stream().allMatch(child -> child.getDistribution().singlePartition())
                ? Distribution.SINGLE
                : Distribution.ARBITRARY;
    }
}
