package dev.adaptivequery.analyzer.relation;

import dev.adaptivequery.analyzer.aggregate.AggregateDecomposer;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import java.util.List;
import java.util.Optional;

/** Rewrites the joins of IN and EXISTS into forms that can be partitioned. */
final class MarkJoinRewriter {
    private MarkJoinRewriter() {}

    /**
     * Whether {@code x IN (subquery)} is false or NULL depends on whether the subquery is empty or contains a NULL. Two
     * counts determine that, so the join only has to find the matches.
     */
    static PlanNode makePartitionable(Join join, Column mark, ImportContext context) {
        if (join.keys().size() != 1
                || !join.conditions().isEmpty()
                || !join.getPartitioningKeys().isEmpty()
                || join.right().skipProjections() instanceof Values
                || join.keys().getFirst().left().type().isNested()) {
            return join;
        }
        Join.Key key = join.keys().getFirst();
        ExpressionTranslator expressions = context.getExpressions();
        PlanNode values = context.shareSubplan(Project.selectColumns(join.right(), List.of(key.right())));
        Column found = expressions.createColumn("found", PrimitiveType.BOOLEAN);
        Column rowCount = expressions.createColumn("count(*)", PrimitiveType.BIGINT);
        Column nonNullCount = expressions.createColumn("count(" + key.right().getLabel() + ")", PrimitiveType.BIGINT);
        PlanNode counts = Aggregate.of(
                values,
                List.of(),
                List.of(
                        AggregateDecomposer.createCount(rowCount, new Expression("count(*)", List.of(), true)),
                        AggregateDecomposer.createCount(
                                nonNullCount,
                                new Expression("count(" + key.right().toSql() + ")", List.of(key.right()), true))));
        PlanNode matched = context.createJoin(
                JoinType.MARK,
                join.left(),
                values,
                List.of(new Join.Key(key.left(), key.right(), true)),
                List.of(),
                found);
        String markSql =
                "CASE WHEN %s = 0 THEN false WHEN %s IS NULL THEN NULL WHEN %s THEN true WHEN %s > %s THEN NULL ELSE false END"
                        .formatted(
                                rowCount.toSql(),
                                key.left().toSql(),
                                found.toSql(),
                                rowCount.toSql(),
                                nonNullCount.toSql());
        return Project.appendColumns(
                context.createJoin(JoinType.INNER, matched, counts, List.of(), List.of(), null),
                List.of(new Assignment(
                        mark, new Expression(markSql, List.of(rowCount, nonNullCount, found, key.left()), true))));
    }

    /**
     * Converts a mark join under a filter on its mark to a semi join, or to an anti join if {@code requiredMark} is
     * false.
     */
    static Optional<PlanNode> toSemiJoin(PlanNode node, Column mark, boolean requiredMark) {
        if (node instanceof Project project && project.isIdentity()) {
            return toSemiJoin(project.child(), mark, requiredMark).map(project::withChild);
        }
        if (!(node instanceof Join join) || !mark.equals(join.mark())) {
            return Optional.empty();
        }
        boolean neverNull = join.conditions().isEmpty() && join.keys().stream().allMatch(Join.Key::nullMatchesNull);
        if (!requiredMark && !neverNull) {
            return Optional.empty();
        }
        Join semiJoin = new Join(
                join.id(),
                requiredMark ? JoinType.SEMI : JoinType.ANTI,
                join.left(),
                join.right(),
                join.keys(),
                join.conditions(),
                null,
                join.strategy());
        return Optional.of(Project.appendColumns(
                semiJoin,
                List.of(new Assignment(mark, new Expression(Boolean.toString(requiredMark), List.of(), true)))));
    }
}
