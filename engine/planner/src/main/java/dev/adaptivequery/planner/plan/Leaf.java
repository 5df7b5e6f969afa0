package dev.adaptivequery.planner.plan;

import java.util.List;

/** A node without children. */
public sealed interface Leaf extends PlanNode permits EmptyRelation, Scan, SharedRead, StageRead, Values {
    @Override
    default List<PlanNode> children() {
        return List.of();
    }

    @Override
    default PlanNode withChildren(List<PlanNode> children) {
        return this;
    }

    @Override
    default Distribution getDistribution() {
        return Distribution.SINGLE;
    }

    @Override
    default boolean isReevaluable() {
        return isDeterministic();
    }
}
