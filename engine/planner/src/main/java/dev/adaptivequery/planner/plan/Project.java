package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.Optional;

/** Computes exactly the assigned columns from each row. */
public record Project(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("assignments") List<Assignment> assignments) implements Unary {
    /** Projects {@code child} to {@code columns}, unless it has exactly those columns. */
    public static PlanNode selectColumns(PlanNode child, List<Column> columns) {
        return child.columns().equals(columns)
                ? child
                : new Project(child, columns.stream().map(Assignment::identity).toList());
    }

    /** Projects {@code child} to its own columns followed by {@code added}. */
    public static PlanNode appendColumns(PlanNode child, List<Assignment> added) {
        return added.isEmpty() ? child : new Project(child, Assignment.createProjection(child.columns(), added));
    }

    /** Whether it only drops or reorders columns. */
    public boolean isIdentity() {
        return assignments.stream().allMatch(Assignment::isIdentity);
    }

    public Optional<Expression> findExpression(Column column) {
        return assignments.stream()
                .filter(assignment -> assignment.column().equals(column))
                .map(Assignment::expression)
                .findFirst();
    }

    @Override
    public PlanNode withChild(PlanNode newChild) {
        return new Project(newChild, assignments);
    }

    @Override
    public List<Column> columns() {
        return Assignment.appendColumns(List.of(), assignments);
    }

    @Override
    public Distribution getDistribution() {
        return child.getDistribution()
                .renameColumns(source -> assignments.stream()
                        .filter(assignment -> assignment.expression().sql().equals(source.toSql()))
                        .map(Assignment::column));
    }

    @Override
    public List<Expression> getExpressions() {
        return Assignment.getExpressions(assignments);
    }

    @Override
    public boolean isReevaluable() {
        return isDeterministic() && child.isReevaluable();
    }

    @Override
    public PlanNode skipProjections() {
        return child.skipProjections();
    }
}
