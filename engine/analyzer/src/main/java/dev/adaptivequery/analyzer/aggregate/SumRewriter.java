package dev.adaptivequery.analyzer.aggregate;

import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Rewrites {@code avg} as a sum and a count, which is faster than exporting its state, and sums of wide values as the sums
 * of their upper and lower 64 bits, which do not overflow when partial sums exceed the range of the result.
 */
final class SumRewriter {
    /** Summing up to 10^12 values of this precision cannot overflow DECIMAL(38). */
    private static final int MAX_NARROW_PRECISION = 26;
    /** The digits that summing can add, which must fit beside those of the scale factor. */
    private static final int SUM_GROWTH_DIGITS = 14;

    private static final String UPPER_BITS = "(%s >> 64)";
    private static final String LOWER_BITS = "(%s & 18446744073709551615)";
    private static final String UNSCALED_SUM = "CAST(%s EXPORT_STATE AS HUGEINT)";

    private final ExpressionTranslator expressions;
    private final List<AggregateInvocation> calls = new ArrayList<>();
    private final List<Assignment> results = new ArrayList<>();

    /** @param results computes the results of the replaced calls from the columns of {@code calls} */
    record Rewrite(List<AggregateInvocation> calls, List<Assignment> results) {}

    SumRewriter(ExpressionTranslator expressions) {
        this.expressions = expressions;
    }

    /** Whether {@code call} sums a column whose partial sums can overflow although the total does not. */
    static boolean isWideSum(AggregateInvocation call) {
        return call.function().equals("sum")
                && call.resultTemplate().equals(AggregateInvocation.PLAIN_RESULT)
                && findValue(call).filter(value -> isWide(value.type())).isPresent();
    }

    Rewrite rewriteCalls(List<AggregateInvocation> originalCalls) {
        for (AggregateInvocation call : originalCalls) {
            // DuckDB cannot export the state of a DISTINCT call.
            findValue(call)
                    .filter(value -> !(call.distinct() && isWide(value.type())))
                    .flatMap(value -> rewriteCall(call, value))
                    .ifPresentOrElse(
                            result -> results.add(new Assignment(call.result(), result)), () -> calls.add(call));
        }
        return new Rewrite(List.copyOf(calls), List.copyOf(results));
    }

    private Optional<Expression> rewriteCall(AggregateInvocation call, Column value) {
        if (Set.of("avg", "mean").contains(call.function()) && call.result().type() == PrimitiveType.DOUBLE) {
            return Optional.of(addAverage(call, value));
        }
        if (!isWideSum(call)) {
            return Optional.empty();
        }
        Expression sum = addWideSum(call, value);
        return Optional.of(
                value.type() instanceof DecimalType
                        ? new Expression(finalizeState(sum.sql(), "sum", value.type()), sum.columns(), true)
                        : sum);
    }

    /** Dividing doubles would make the average of three times 0.07 smaller than 0.07, so DuckDB finalizes exact types. */
    private Expression addAverage(AggregateInvocation call, Column value) {
        Expression sum = isWide(value.type()) ? addWideSum(call, value) : addNarrowSum(call, value);
        Column count = addCall(call, "count", value, PrimitiveType.BIGINT, AggregateInvocation.PLAIN_RESULT);
        String quotient = value.type().getScale().isEmpty()
                ? sum.sql() + " / " + count.toSql()
                : finalizeState(
                        "{'count': CAST(%s AS UBIGINT), 'value': CAST(%s AS HUGEINT)}"
                                .formatted(count.toSql(), sum.sql()),
                        "avg",
                        getSumType(value.type()));
        return new Expression(
                "CASE WHEN " + count.toSql() + " > 0 THEN " + quotient + " END",
                Stream.concat(sum.columns().stream(), Stream.of(count)).toList(),
                true);
    }

    /** Returns the sum; of a decimal, without its decimal point. */
    private Expression addNarrowSum(AggregateInvocation call, Column value) {
        Column sum = addCall(call, "sum", value, getSumType(value.type()), AggregateInvocation.PLAIN_RESULT);
        String sql = sum.toSql();
        if (value.type() instanceof DecimalType(int precision, int scale)) {
            sql = precision + scale + SUM_GROWTH_DIGITS <= DecimalType.MAX_PRECISION
                    ? sql + " * " + BigDecimal.TEN.pow(scale)
                    : "replace(CAST(" + sql + " AS VARCHAR), '.', '')";
        }
        return new Expression(sql, List.of(sum), true);
    }

    /** Returns the sum as a HUGEINT; of a decimal, without its decimal point. */
    private Expression addWideSum(AggregateInvocation call, Column value) {
        Column upper = addBitsSum(call, value, UPPER_BITS);
        Column lower = addBitsSum(call, value, LOWER_BITS);
        // Multiplying by 2^64 in one step would overflow for the smallest sums, so 2^63 is added twice.
        String half = "(" + upper.toSql() + " + " + UPPER_BITS.formatted(lower.toSql()) + ") * 9223372036854775808";
        return new Expression(
                "(" + half + " + " + LOWER_BITS.formatted(lower.toSql()) + " + " + half + ")",
                List.of(upper, lower),
                true);
    }

    /** A decimal has no bit operators, so each task splits its own sum instead of the values. */
    private Column addBitsSum(AggregateInvocation call, Column value, String bits) {
        return value.type() instanceof DecimalType
                ? addCall(call, "sum", value, PrimitiveType.HUGEINT, bits.formatted(UNSCALED_SUM))
                : addCall(
                        call.withArgument(new Expression(bits.formatted(value.toSql()), List.of(value), true)),
                        "sum",
                        value,
                        PrimitiveType.HUGEINT,
                        AggregateInvocation.PLAIN_RESULT);
    }

    private Column addCall(
            AggregateInvocation original, String function, Column value, Type type, String resultTemplate) {
        Column result = expressions.createColumn(function + "(" + value.getLabel() + ")", type);
        calls.add(new AggregateInvocation(
                result,
                function,
                original.distinct(),
                original.arguments(),
                original.filters(),
                List.of(),
                resultTemplate));
        return result;
    }

    private static Optional<Column> findValue(AggregateInvocation call) {
        return call.arguments().stream().findFirst().flatMap(Expression::asColumnReference);
    }

    private static boolean isWide(Type type) {
        return type == PrimitiveType.HUGEINT
                || (type instanceof DecimalType decimal && decimal.precision() > MAX_NARROW_PRECISION);
    }

    private static Type getSumType(Type type) {
        if (type instanceof DecimalType decimal) {
            return new DecimalType(DecimalType.MAX_PRECISION, decimal.scale());
        }
        return type.isInteger() ? PrimitiveType.HUGEINT : PrimitiveType.DOUBLE;
    }

    private static String finalizeState(String state, String function, Type argumentType) {
        return "finalize(to_aggregate_state(%s, '%s', %s))"
                .formatted(state, function, Sql.quoteLiteralList(List.of(argumentType)));
    }
}
