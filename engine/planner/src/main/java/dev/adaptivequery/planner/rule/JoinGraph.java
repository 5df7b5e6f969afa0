package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.estimate.Estimator;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A tree of inner joins, flattened into its inputs and the joins that hold its predicates. */
record JoinGraph(List<PlanNode> inputs, List<Join> joins) {
    /**
     * Repeatedly joins the two inputs with the smallest estimated result. The new joins reuse the ids of {@code joins}.
     *
     * @return empty if the order needs a cross join, or if the keys imply an equality between two columns of one input
     */
    Optional<PlanNode> orderGreedily(Estimator estimator) {
        List<Set<Column>> equivalenceClasses = findEquivalenceClasses();
        if (equivalenceClasses.stream().anyMatch(this::hasTwoColumnsOfOneInput)) {
            return Optional.empty();
        }
        List<PlanNode> pending = new ArrayList<>(inputs);
        List<Expression> conditions = new ArrayList<>();
        joins.forEach(join -> conditions.addAll(join.conditions()));
        for (Join original : joins) {
            Optional<Join> best = IntStream.range(0, pending.size())
                    .boxed()
                    .flatMap(index -> pending.subList(index + 1, pending.size()).stream()
                            .map(second -> sortBySize(pending.get(index), second, estimator)))
                    .map(sides -> createJoin(
                            original.id(), sides.getFirst(), sides.getLast(), equivalenceClasses, conditions))
                    .filter(join -> !join.keys().isEmpty())
                    .min(Comparator.comparingDouble(
                            join -> estimator.getEstimate(join).rowCount()));
            if (best.isEmpty()) {
                return Optional.empty();
            }
            pending.removeAll(best.get().children());
            conditions.removeAll(best.get().conditions());
            pending.add(best.get());
        }
        return Optional.of(pending.getFirst());
    }

    /** Sums the output of this graph's joins in {@code tree}, except the topmost, which is the same in every order. */
    double estimateIntermediateBytes(PlanNode tree, Estimator estimator) {
        List<Integer> joinIds = joins.stream().map(Join::id).toList();
        return tree.findNodes(Join.class).stream()
                .filter(join -> joinIds.contains(join.id()))
                .skip(1)
                .mapToDouble(join -> estimator.getEstimate(join).getBytes())
                .sum();
    }

    /** Returns the join that {@link #orderGreedily} created first. */
    Join findFirstJoin(PlanNode reordered) {
        return reordered.findNodes(Join.class).stream()
                .filter(join -> join.id() == joins.getFirst().id())
                .findFirst()
                .orElseThrow();
    }

    private List<Set<Column>> findEquivalenceClasses() {
        List<Set<Column>> equivalenceClasses = new ArrayList<>();
        for (Join.Key key : joins.stream().flatMap(join -> join.keys().stream()).toList()) {
            Set<Column> merged = new LinkedHashSet<>(List.of(key.left(), key.right()));
            List<Set<Column>> overlapping = equivalenceClasses.stream()
                    .filter(columns -> !Collections.disjoint(columns, merged))
                    .toList();
            overlapping.forEach(merged::addAll);
            equivalenceClasses.removeAll(overlapping);
            equivalenceClasses.add(merged);
        }
        return equivalenceClasses;
    }

    private boolean hasTwoColumnsOfOneInput(Set<Column> columns) {
        return inputs.stream()
                .anyMatch(input ->
                        input.columns().stream().filter(columns::contains).count() > 1);
    }

    /** The larger input comes first, so that the smaller one is the build side. */
    private static List<PlanNode> sortBySize(PlanNode first, PlanNode second, Estimator estimator) {
        return estimator.getEstimate(first).getBytes()
                        >= estimator.getEstimate(second).getBytes()
                ? List.of(first, second)
                : List.of(second, first);
    }

    private static Join createJoin(
            int joinId,
            PlanNode left,
            PlanNode right,
            List<Set<Column>> equivalenceClasses,
            List<Expression> conditions) {
        List<Column> leftColumns = left.columns();
        List<Column> rightColumns = right.columns();
        List<Join.Key> keys = new ArrayList<>();
        for (Set<Column> columns : equivalenceClasses) {
            Optional<Column> leftKey =
                    leftColumns.stream().filter(columns::contains).findFirst();
            Optional<Column> rightKey =
                    rightColumns.stream().filter(columns::contains).findFirst();
            if (leftKey.isPresent() && rightKey.isPresent()) {
                keys.add(new Join.Key(leftKey.get(), rightKey.get(), false));
            }
        }
        List<Expression> applicable = conditions.stream()
                .filter(condition -> condition.columns().stream()
                        .allMatch(column -> leftColumns.contains(column) || rightColumns.contains(column)))
                .toList();
        return new Join(
                joinId, JoinType.INNER, left, right, List.copyOf(keys), applicable, null, Join.Strategy.UNPLANNED);
    }
}
