package dev.adaptivequery.planner.plan;

import dev.adaptivequery.types.Column;
import java.util.List;

/** A node with one child. By default it has the child's columns and distribution. */
public sealed interface Unary extends PlanNode
        permits Aggregate,
                DistinctOn,
                Exchange,
                Filter,
                Lateral,
                Limit,
                Project,
                Rebalance,
                Sort,
                TableWrite,
                Unnest,
                Window {
    PlanNode child();

    PlanNode withChild(PlanNode child);

    @Override
    default List<Column> columns() {
        return child().columns();
    }

    @Override
    default Distribution getDistribution() {
        return child().getDistribution();
    }

    @Override
    default List<PlanNode> children() {
        return List.of(child());
    }

    @Override
    default PlanNode withChildren(List<PlanNode> children) {
        return withChild(children.getFirst());
    }
}
