package dev.adaptivequery.planner.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Type;
import java.util.List;
import java.util.Optional;

/**
 * SQL text with the properties that rules need.
 *
 * @param columns the columns that the text refers to
 * @param deterministic false if two evaluations can differ, as with {@code random()}
 */
public record Expression(
        @JsonProperty("sql") String sql,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("deterministic") boolean deterministic) {
    public static Expression of(Column column) {
        return new Expression(column.toSql(), List.of(column), true);
    }

    public static Expression nullOf(Type type) {
        return new Expression("CAST(NULL AS " + type + ")", List.of(), true);
    }

    public static Expression and(List<Expression> conjuncts) {
        return new Expression(
                conjuncts.stream().map(Expression::sql).collect(joining(" AND ")),
                conjuncts.stream()
                        .flatMap(conjunct -> conjunct.columns.stream())
                        .distinct()
                        .toList(),
                conjuncts.stream().allMatch(Expression::deterministic));
    }

    /** Returns the column, if the expression consists of a single column reference. */
    public Optional<Column> asColumnReference() {
        return columns.stream().findFirst().filter(column -> column.toSql().equals(sql));
    }
}
