package dev.adaptivequery.planner.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One tree for each result, and the subplans that the trees read more than once.
 *
 * @param sharedPlans by the id of their {@link SharedRead}; each reads only those with smaller ids
 */
public record Plan(
        @JsonProperty("roots") List<TableWrite> roots,
        @JsonProperty("shared") SortedMap<Integer, PlanNode> sharedPlans) {
    /** A plan with one result and no shared subplan. */
    public static Plan of(PlanNode child, List<Column> resultColumns) {
        return new Plan(List.of(new TableWrite(child, 0, resultColumns)), new TreeMap<>());
    }

    /** Rewrites each shared subplan in the order of their ids, and then the child of each root. */
    public Plan mapTrees(UnaryOperator<PlanNode> rewrite) {
        SortedMap<Integer, PlanNode> rewritten = new TreeMap<>();
        sharedPlans.forEach((id, tree) -> rewritten.put(id, rewrite.apply(tree)));
        return new Plan(roots, rewritten).mapResults(rewrite);
    }

    /** Rewrites the child of each root, and no shared subplan. */
    public Plan mapResults(UnaryOperator<PlanNode> rewrite) {
        return new Plan(
                roots.stream()
                        .map(root -> root.withChild(rewrite.apply(root.child())))
                        .toList(),
                sharedPlans);
    }

    /** Rewrites every node below the roots, bottom-up. */
    public Plan transform(UnaryOperator<PlanNode> rewrite) {
        return mapTrees(tree -> tree.transform(rewrite));
    }

    public Plan withSharedPlans(SortedMap<Integer, PlanNode> newSharedPlans) {
        return new Plan(roots, newSharedPlans);
    }

    public <T> List<T> findNodes(Class<T> nodeType) {
        return Stream.concat(sharedPlans.values().stream(), roots.stream())
                .flatMap(tree -> tree.findNodes(nodeType).stream())
                .toList();
    }

    public PlanNode getSharedPlan(SharedRead read) {
        return requireNonNull(sharedPlans.get(read.id()));
    }

    public Plan removeUnusedSharedPlans() {
        SortedMap<Integer, PlanNode> usedPlans = new TreeMap<>();
        Deque<SharedRead> pending = new ArrayDeque<>();
        roots.forEach(root -> pending.addAll(root.findNodes(SharedRead.class)));
        while (!pending.isEmpty()) {
            SharedRead read = pending.pop();
            PlanNode sharedPlan = getSharedPlan(read);
            if (usedPlans.put(read.id(), sharedPlan) == null) {
                pending.addAll(sharedPlan.findNodes(SharedRead.class));
            }
        }
        return withSharedPlans(usedPlans);
    }
}
