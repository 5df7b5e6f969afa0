package dev.adaptivequery.analyzer.aggregate;

import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.AggregateCall;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans DISTINCT calls and grouping sets so that they run in parallel, even if one group holds most rows. */
final class AggregatePlanner {
    /** {@code GROUPING} has one bit for each key. */
    private static final int MAX_GROUPING_KEYS = 62;

    private final ImportContext context;
    private final ExpressionTranslator expressions;

    AggregatePlanner(ImportContext context) {
        this.context = context;
        this.expressions = context.getExpressions();
    }

    PlanNode planGroupBy(PlanNode input, List<Column> keys, List<AggregateInvocation> calls) {
        boolean deduplicates = calls.stream().anyMatch(AggregateInvocation::distinct)
                && calls.stream()
                        .allMatch(call -> AggregateDecomposer.isSelfDecomposable(call)
                                || (call.distinct() && canDeduplicate(call)))
                && keys.size()
                                + calls.stream()
                                        .filter(AggregateInvocation::distinct)
                                        .mapToInt(call -> call.getColumns().size())
                                        .sum()
                        <= MAX_GROUPING_KEYS;
        return deduplicates
                ? planDistinctAggregates(input, keys, calls)
                : Aggregate.of(input, keys, decomposeCalls(calls));
    }

    private static boolean canDeduplicate(AggregateInvocation call) {
        return call.order().isEmpty()
                && call.arguments().stream()
                        .anyMatch(argument -> !argument.columns().isEmpty())
                && call.getColumns().stream().noneMatch(ExpressionTranslator::isUnshuffleable);
    }

    /**
     * {@code count(DISTINCT x), sum(y) GROUP BY k} becomes {@code count(x), sum(s) GROUP BY k} over {@code sum(y) AS s
     * GROUP BY k, x}. Calls with different arguments each get a grouping set.
     */
    private PlanNode planDistinctAggregates(PlanNode input, List<Column> keys, List<AggregateInvocation> calls) {
        Function<AggregateInvocation, Set<Column>> setOf =
                call -> Stream.concat(keys.stream(), call.getColumns().stream())
                        .collect(Collectors.toCollection(LinkedHashSet::new));
        List<Set<Column>> sets = calls.stream()
                .filter(AggregateInvocation::distinct)
                .map(setOf)
                .distinct()
                .toList();
        List<Column> allKeys = sets.stream().flatMap(Set::stream).distinct().toList();
        Column groupingId = expressions.createColumn("grouping", PrimitiveType.BIGINT);
        Function<Set<Column>, List<Expression>> setFilter = set -> sets.size() == 1
                ? List.of()
                : List.of(new Expression(
                        groupingId.toSql() + " = " + computeGroupingId(allKeys, set), List.of(groupingId), true));
        List<AggregateInvocation> inner = new ArrayList<>();
        List<AggregateCall> outer = new ArrayList<>();
        for (AggregateInvocation call : calls) {
            if (call.distinct()) {
                outer.add(AggregateDecomposer.decomposeCall(
                        call.withoutDistinct(setFilter.apply(setOf.apply(call))), context));
            } else {
                Column partialResults = expressions.createColumn(
                        call.result().getLabel(), call.result().type());
                inner.add(call.withResult(partialResults));
                outer.add(AggregateDecomposer.createMergeCall(call, partialResults, setFilter.apply(sets.getFirst())));
            }
        }
        PlanNode distinct = new Aggregate(
                input,
                allKeys,
                decomposeCalls(inner),
                sets.size() == 1 ? List.of() : sets.stream().map(List::copyOf).toList(),
                sets.size() == 1 ? List.of() : List.of(createGroupingCall(groupingId, allKeys)),
                true,
                Aggregate.Phase.COMPLETE);
        return Aggregate.of(distinct, keys, List.copyOf(outer));
    }

    /** @param groupings the arguments of each call of GROUPING, by its column */
    PlanNode planGroupingSets(
            PlanNode input,
            List<Column> keys,
            List<List<Column>> sets,
            Map<Column, List<Column>> groupings,
            List<AggregateInvocation> calls) {
        List<AggregateCall> aggregateCalls = decomposeCalls(calls);
        boolean setsAreUnique = sets.stream().map(Set::copyOf).distinct().count() == sets.size();
        if (sets.size() > 1
                && setsAreUnique
                && keys.size() <= MAX_GROUPING_KEYS
                && aggregateCalls.stream().allMatch(call -> call.phases() != null)) {
            List<Assignment> assignments = new ArrayList<>(
                    List.of(createGroupingCall(expressions.createColumn("grouping", PrimitiveType.BIGINT), keys)));
            groupings.forEach((column, arguments) -> assignments.add(createGroupingCall(column, arguments)));
            return new Aggregate(
                    input, keys, aggregateCalls, sets, List.copyOf(assignments), false, Aggregate.Phase.COMPLETE);
        }
        // Without a partial phase, each grouping set needs the rows partitioned by its own keys.
        List<Column> used = Stream.concat(keys.stream(), calls.stream().flatMap(call -> call.getColumns().stream()))
                .distinct()
                .toList();
        PlanNode shared = sets.size() == 1 ? input : context.shareSubplan(Project.selectColumns(input, used));
        List<Column> columns = Stream.of(
                        keys.stream(),
                        groupings.keySet().stream(),
                        calls.stream().map(AggregateInvocation::result))
                .flatMap(Function.identity())
                .toList();
        return new Union(sets.stream()
                .map(set -> {
                    List<Assignment> constants = new ArrayList<>();
                    keys.stream()
                            .filter(key -> !set.contains(key))
                            .forEach(key -> constants.add(new Assignment(key, Expression.nullOf(key.type()))));
                    groupings.forEach((column, arguments) -> constants.add(new Assignment(
                            column,
                            new Expression(
                                    "CAST(" + computeGroupingId(arguments, set) + " AS BIGINT)", List.of(), true))));
                    return Project.selectColumns(
                            Project.appendColumns(
                                    planGroupBy(shared, set.stream().distinct().toList(), calls), constants),
                            columns);
                })
                .toList());
    }

    private List<AggregateCall> decomposeCalls(List<AggregateInvocation> calls) {
        return calls.stream()
                .map(call -> AggregateDecomposer.decomposeCall(call, context))
                .toList();
    }

    private static Assignment createGroupingCall(Column column, List<Column> arguments) {
        return new Assignment(column, new Expression("GROUPING(" + Column.joinSql(arguments) + ")", arguments, true));
    }

    private static long computeGroupingId(List<Column> arguments, Collection<Column> set) {
        return arguments.stream()
                .mapToLong(argument -> set.contains(argument) ? 0 : 1)
                .reduce(0, (bits, absent) -> bits * 2 + absent);
    }
}
