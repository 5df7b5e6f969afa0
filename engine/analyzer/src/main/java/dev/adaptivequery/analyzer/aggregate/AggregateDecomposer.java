package dev.adaptivequery.analyzer.aggregate;

import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.planner.plan.AggregateCall;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decomposes aggregate functions into a partial and a final phase. */
public final class AggregateDecomposer {
    private static final Set<String> COUNTS = FunctionCatalog.splitNames("count count_star regr_count");
    private static final Set<String> SUMS = FunctionCatalog.splitNames("sum sum_no_overflow count_if countif");
    private static final Set<String> SELF_DECOMPOSABLE = FunctionCatalog.splitNames(
            "min max bool_and bool_or bit_and bit_or bit_xor product any_value fsum kahan_sum sumkahan");
    private static final Set<String> POSITIONAL = FunctionCatalog.splitNames("first arbitrary last");
    /** The functions whose exported state holds only doubles and counts, for any argument types. */
    private static final Set<String> NUMERIC_STATES = FunctionCatalog.splitNames("""
            stddev stddev_pop stddev_samp variance var_pop var_samp sem skewness kurtosis kurtosis_pop corr covar_pop covar_samp
            regr_avgx regr_avgy regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy approx_count_distinct""");
    /** The functions whose exported state holds the values of their arguments. */
    private static final Set<String> VALUE_STATES =
            FunctionCatalog.splitNames("arg_min arg_max argmin argmax min_by max_by");

    private static final Set<Type> STATE_VALUE_TYPES = Set.of(
            PrimitiveType.BOOLEAN,
            PrimitiveType.TINYINT,
            PrimitiveType.SMALLINT,
            PrimitiveType.INTEGER,
            PrimitiveType.BIGINT,
            PrimitiveType.FLOAT,
            PrimitiveType.DOUBLE,
            PrimitiveType.VARCHAR,
            PrimitiveType.DATE,
            PrimitiveType.TIMESTAMP,
            PrimitiveType.TIMESTAMPTZ);
    /** A file would show this state's sum as a DOUBLE. */
    private static final Type TEMPORAL_AVERAGE_STATE = new StructType(
            List.of(new Field("count", PrimitiveType.UBIGINT), new Field("value", PrimitiveType.HUGEINT)));
    /** A wider decimal is a HUGEINT in a state, which Parquet would round. */
    private static final int MAX_STATE_PRECISION = 18;

    private AggregateDecomposer() {}

    public static AggregateCall createCount(Column result, Expression expression) {
        return new AggregateCall(
                result,
                expression,
                new AggregateCall.Phases(
                        expression.sql(), result.type(), buildMergeSql("count", result, result.toSql(), "")));
    }

    /** Whether the result for a group can be computed from the function's results for subsets of the group. */
    static boolean isSelfDecomposable(AggregateInvocation call) {
        String function = call.function();
        boolean unary = call.arguments().size() == 1;
        return !call.distinct()
                && call.order().isEmpty()
                && !SumRewriter.isWideSum(call)
                && (COUNTS.contains(function)
                        || SUMS.contains(function)
                        || (SELF_DECOMPOSABLE.contains(function) && unary));
    }

    /** A call that merges the {@code partialResults} of a call that {@link #isSelfDecomposable}. */
    static AggregateCall createMergeCall(AggregateInvocation call, Column partialResults, List<Expression> filters) {
        AggregateInvocation merge = new AggregateInvocation(
                call.result(), call.function(), false, List.of(Expression.of(partialResults)), filters, List.of());
        String sql = buildMergeSql(call.function(), call.result(), partialResults.toSql(), merge.toFilterSql());
        return new AggregateCall(
                call.result(),
                new Expression(sql, merge.getColumns(), isOrderInsensitive(call)),
                createSelfPhases(call, sql));
    }

    static AggregateCall decomposeCall(AggregateInvocation call, ImportContext context) {
        return new AggregateCall(
                call.result(),
                new Expression(call.toSql(), call.getColumns(), isOrderInsensitive(call)),
                findPhases(call, context));
    }

    private static AggregateCall.@Nullable Phases findPhases(AggregateInvocation call, ImportContext context) {
        if (isSelfDecomposable(call)) {
            return createSelfPhases(call, call.toSql());
        }
        if (call.distinct() || !call.order().isEmpty()) {
            return null;
        }
        Column result = call.result();
        if (POSITIONAL.contains(call.function())) {
            // The struct distinguishes a NULL value from a task that had no rows.
            String partial =
                    "CASE WHEN count(*)" + call.toFilterSql() + " > 0 THEN {'value': " + call.toSql() + "} END";
            return new AggregateCall.Phases(
                    partial,
                    new StructType(List.of(new Field("value", result.type()))),
                    "struct_extract(any_value(" + result.toSql() + "), 'value')");
        }
        List<Type> types = call.arguments().stream()
                .flatMap(argument -> argument.asColumnReference().stream())
                .map(Column::type)
                .toList();
        if (call.function().equals("approx_quantile")
                && types.size() == 1
                && result.type().equals(types.getFirst())
                && call.arguments().getFirst().asColumnReference().isPresent()) {
            String arguments = "[" + Sql.quoteLiteral(types.getFirst().toString()) + ", 'FLOAT'], [NULL, "
                    + call.arguments().getLast().sql() + "]";
            return createStatePhases(call, findStateLayout(call, context), arguments);
        }
        if (types.size() != call.arguments().size()) {
            return null;
        }
        if (call.function().equals("avg")
                && (result.type().isTimestamp() || result.type() == PrimitiveType.TIME)
                && types.getFirst().equals(result.type())) {
            return createStatePhases(call, TEMPORAL_AVERAGE_STATE, Sql.quoteLiteralList(types));
        }
        boolean plainValues = types.size() == 2 && types.stream().allMatch(AggregateDecomposer::isStorableInState);
        boolean hasState =
                NUMERIC_STATES.contains(call.function()) || (VALUE_STATES.contains(call.function()) && plainValues);
        return hasState ? createStatePhases(call, findStateLayout(call, context), Sql.quoteLiteralList(types)) : null;
    }

    private static AggregateCall.Phases createSelfPhases(AggregateInvocation call, String partial) {
        return new AggregateCall.Phases(
                partial,
                call.result().type(),
                buildMergeSql(call.function(), call.result(), call.result().toSql(), ""));
    }

    private static String buildMergeSql(String function, Column result, String partialResults, String filter) {
        String merged = (COUNTS.contains(function) || SUMS.contains(function) ? "sum" : function) + "(" + partialResults
                + ")" + filter;
        return "CAST(" + (COUNTS.contains(function) ? "coalesce(" + merged + ", 0)" : merged) + " AS " + result.type()
                + ")";
    }

    /** DuckDB exposes the layout of a state only as the type of the column that it writes to a file. */
    private static Type findStateLayout(AggregateInvocation call, ImportContext context) {
        String exported = call.toSql() + " EXPORT_STATE";
        String file = Sql.quoteLiteral(context.getScratchDirectory()
                .resolve("state-" + UUID.randomUUID() + ".parquet")
                .toString());
        context.getSession()
                .execute("COPY ("
                        + ExpressionTranslator.buildProbeQuery(
                                List.of(new Expression(exported, call.getColumns(), true)))
                        + ") TO " + file + " (FORMAT parquet)");
        return context.getSession()
                .describe("FROM read_parquet(" + file + ", hive_partitioning = false)")
                .getFirst()
                .type();
    }

    /** @param signature the arguments of {@code to_aggregate_state} that follow the function's name */
    private static AggregateCall.Phases createStatePhases(AggregateInvocation call, Type layout, String signature) {
        String restored = "to_aggregate_state(" + call.result().toSql() + ", " + Sql.quoteLiteral(call.function())
                + ", " + signature + ")";
        return new AggregateCall.Phases(
                "CAST(" + call.toSql() + " EXPORT_STATE AS " + layout + ")",
                layout,
                "CAST(finalize(combine_aggr(" + restored + ")) AS "
                        + call.result().type() + ")");
    }

    private static boolean isOrderInsensitive(AggregateInvocation call) {
        return COUNTS.contains(call.function())
                || SUMS.contains(call.function())
                || (SELF_DECOMPOSABLE.contains(call.function())
                        && !call.function().equals("any_value"));
    }

    private static boolean isStorableInState(Type type) {
        return type instanceof DecimalType decimal
                ? decimal.precision() <= MAX_STATE_PRECISION
                : STATE_VALUE_TYPES.contains(type);
    }
}
