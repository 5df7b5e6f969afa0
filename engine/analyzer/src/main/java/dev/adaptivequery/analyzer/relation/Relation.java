package dev.adaptivequery.analyzer.relation;

import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An imported query.
 *
 * @param columns one for each item of the select list; a column can occur more than once
 */
public record Relation(PlanNode node, List<Column> columns, List<String> names) {
    /** Projects the relation's columns to {@code newColumns}, by position. */
    PlanNode projectTo(List<Column> newColumns) {
        return new Project(
                node,
                IntStream.range(0, columns.size())
                        .mapToObj(index -> new Assignment(newColumns.get(index), Expression.of(columns.get(index))))
                        .toList());
    }

    /** The same rows with a new, distinct column at each position. */
    public Relation withNewColumns(ExpressionTranslator expressions) {
        List<Column> copies = expressions.copyColumns(columns).stream()
                .map(Assignment::column)
                .toList();
        return new Relation(projectTo(copies), copies, names);
    }
}
