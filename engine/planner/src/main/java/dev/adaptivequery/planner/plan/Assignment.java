package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.stream.Stream;

/** A column and how to compute it. */
public record Assignment(
        @JsonProperty("column") Column column,
        @JsonProperty("expression") Expression expression) {
    public static Assignment identity(Column column) {
        return new Assignment(column, Expression.of(column));
    }

    public boolean isIdentity() {
        return expression.sql().equals(column.toSql());
    }

    public String toSql() {
        return isIdentity() ? column.toSql() : expression.sql() + " AS " + column.toSql();
    }

    /** Returns an identity assignment for each of {@code columns}, followed by {@code added}. */
    public static List<Assignment> createProjection(List<Column> columns, List<Assignment> added) {
        return Stream.concat(columns.stream().map(Assignment::identity), added.stream())
                .toList();
    }

    static List<Column> appendColumns(List<Column> columns, List<Assignment> assignments) {
        return Stream.concat(columns.stream(), assignments.stream().map(Assignment::column))
                .toList();
    }

    static List<Expression> getExpressions(List<Assignment> assignments) {
        return assignments.stream().map(Assignment::expression).toList();
    }
}
