package dev.adaptivequery.analyzer.aggregate;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Sql;
import java.util.List;
import java.util.stream.Stream;

/**
 * A call of an aggregate function with translated operands.
 *
 * @param order the ORDER BY inside the call; empty if none
 * @param resultTemplate the SQL of the result, with {@code %s} for the call
 */
record AggregateInvocation(
        Column result,
        String function,
        boolean distinct,
        List<Expression> arguments,
        List<Expression> filters,
        List<Expression> order,
        String resultTemplate) {
    static final String PLAIN_RESULT = "%s";

    AggregateInvocation(
            Column result,
            String function,
            boolean distinct,
            List<Expression> arguments,
            List<Expression> filters,
            List<Expression> order) {
        this(result, function, distinct, arguments, filters, order, PLAIN_RESULT);
    }

    AggregateInvocation withResult(Column newResult) {
        return new AggregateInvocation(newResult, function, distinct, arguments, filters, order, resultTemplate);
    }

    AggregateInvocation withArgument(Expression argument) {
        return new AggregateInvocation(result, function, distinct, List.of(argument), filters, order, resultTemplate);
    }

    /** The call for an input that is already deduplicated, with {@code conditions} added to its filter. */
    AggregateInvocation withoutDistinct(List<Expression> conditions) {
        return new AggregateInvocation(
                result,
                function,
                false,
                arguments,
                Stream.concat(filters.stream(), conditions.stream()).toList(),
                order,
                resultTemplate);
    }

    String toSql() {
        return resultTemplate.formatted("system.main." + Sql.quoteIdentifier(function) + "("
                + (distinct ? "DISTINCT " : "") + joinSql(arguments)
                + (order.isEmpty() ? "" : " ORDER BY " + joinSql(order)) + ")" + toFilterSql());
    }

    String toFilterSql() {
        return filters.isEmpty()
                ? ""
                : " FILTER (WHERE " + Expression.and(filters).sql() + ")";
    }

    List<Column> getColumns() {
        return Stream.of(arguments, filters, order)
                .flatMap(List::stream)
                .flatMap(expression -> expression.columns().stream())
                .distinct()
                .toList();
    }

    private static String joinSql(List<Expression> expressions) {
        return expressions.stream().map(Expression::sql).collect(joining(", "));
    }
}
