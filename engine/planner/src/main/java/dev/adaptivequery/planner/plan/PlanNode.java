package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.adaptivequery.types.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;

/** A relational operator. Nodes are immutable, and change by copying. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "node")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Aggregate.class, name = "Aggregate"),
    @JsonSubTypes.Type(value = DistinctOn.class, name = "DistinctOn"),
    @JsonSubTypes.Type(value = EmptyRelation.class, name = "Empty"),
    @JsonSubTypes.Type(value = Exchange.class, name = "Exchange"),
    @JsonSubTypes.Type(value = Filter.class, name = "Filter"),
    @JsonSubTypes.Type(value = Join.class, name = "Join"),
    @JsonSubTypes.Type(value = RuntimeFilterNode.class, name = "KeyFiltered"),
    @JsonSubTypes.Type(value = Lateral.class, name = "Lateral"),
    @JsonSubTypes.Type(value = Limit.class, name = "Limit"),
    @JsonSubTypes.Type(value = SingleTaskQuery.class, name = "OneTask"),
    @JsonSubTypes.Type(value = Project.class, name = "Project"),
    @JsonSubTypes.Type(value = Rebalance.class, name = "Rebalance"),
    @JsonSubTypes.Type(value = SampledInput.class, name = "Sampled"),
    @JsonSubTypes.Type(value = Scan.class, name = "Scan"),
    @JsonSubTypes.Type(value = SetOperation.class, name = "SetOperation"),
    @JsonSubTypes.Type(value = SharedRead.class, name = "SharedRead"),
    @JsonSubTypes.Type(value = Sort.class, name = "Sort"),
    @JsonSubTypes.Type(value = StageRead.class, name = "StageRead"),
    @JsonSubTypes.Type(value = TableWrite.class, name = "TableWrite"),
    @JsonSubTypes.Type(value = Union.class, name = "Union"),
    @JsonSubTypes.Type(value = Unnest.class, name = "Unnest"),
    @JsonSubTypes.Type(value = Values.class, name = "Values"),
    @JsonSubTypes.Type(value = Window.class, name = "Window")
})
public sealed interface PlanNode
        permits Leaf, Unary, Join, RuntimeFilterNode, SingleTaskQuery, SampledInput, SetOperation, Union {
    List<Column> columns();

    List<PlanNode> children();

    PlanNode withChildren(List<PlanNode> children);

    /** Meaningful once exchanges are placed. */
    Distribution getDistribution();

    /** Returns the expressions that this node evaluates on the columns of its children. */
    default List<Expression> getExpressions() {
        return List.of();
    }

    /** Whether this node's output depends only on its input rows, and not on their order. */
    default boolean isDeterministic() {
        return getExpressions().stream().allMatch(Expression::deterministic);
    }

    /** Whether this node's output depends on which rows are in the same task. */
    default boolean requiresColocation() {
        return false;
    }

    /** Whether every task reads all rows of the child at {@code index}. */
    default boolean isChildReplicated(int index) {
        return false;
    }

    /** Whether this subtree is cheap and deterministic, so that several tasks can each evaluate it. */
    default boolean isReevaluable() {
        return false;
    }

    default PlanNode mapChildren(UnaryOperator<PlanNode> rewrite) {
        List<PlanNode> rewritten = new ArrayList<>();
        for (PlanNode child : children()) {
            rewritten.add(rewrite.apply(child));
        }
        return withChildren(List.copyOf(rewritten));
    }

    /** Rewrites the children that are not replicated. */
    default PlanNode mapPartitionedChildren(UnaryOperator<PlanNode> rewrite) {
        List<PlanNode> rewritten = new ArrayList<>(children());
        for (int index = 0; index < rewritten.size(); index++) {
            if (!isChildReplicated(index)) {
                rewritten.set(index, rewrite.apply(rewritten.get(index)));
            }
        }
        return withChildren(List.copyOf(rewritten));
    }

    default PlanNode replaceChild(int index, PlanNode newChild) {
        List<PlanNode> newChildren = new ArrayList<>(children());
        newChildren.set(index, newChild);
        return withChildren(List.copyOf(newChildren));
    }

    /** Rewrites the tree bottom-up. */
    default PlanNode transform(UnaryOperator<PlanNode> rewrite) {
        return rewrite.apply(mapChildren(child -> child.transform(rewrite)));
    }

    /** Returns the nodes of type {@code nodeType} in this subtree, in pre-order. */
    default <T> List<T> findNodes(Class<T> nodeType) {
        List<T> found = new ArrayList<>();
        Deque<PlanNode> pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            PlanNode node = pending.pop();
            if (nodeType.isInstance(node)) {
                found.add(nodeType.cast(node));
            }
            List<PlanNode> children = node.children();
            for (int index = children.size() - 1; index >= 0; index--) {
                pending.push(children.get(index));
            }
        }
        return found;
    }

    /** The first node below any projections. */
    default PlanNode skipProjections() {
        return this;
    }

    /** Returns the child of an exchange, or this node if it is not an exchange. */
    default PlanNode skipExchange() {
        return this;
    }
}
