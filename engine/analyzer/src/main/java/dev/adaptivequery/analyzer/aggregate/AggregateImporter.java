package dev.adaptivequery.analyzer.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.FunctionCatalog;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.analyzer.expression.PlanBuilder;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Imports GROUP BY and aggregate calls, in two phases where the functions support it. */
public final class AggregateImporter {
    private final ImportContext context;
    private final ExpressionTranslator expressions;
    private final PlanBuilder planBuilder;

    public AggregateImporter(ImportContext context, PlanBuilder planBuilder) {
        this.context = context;
        this.expressions = context.getExpressions();
        this.planBuilder = planBuilder;
    }

    /** Adds the aggregate, if there is one, and returns the clauses with references to its columns. */
    public JsonNode importAggregate(JsonNode groupExpressions, JsonNode groupSets, JsonNode clauses) {
        List<JsonNode> keyTrees = AstNodes.toList(groupExpressions);
        List<JsonNode> callTrees = AstNodes.findDistinct(
                clauses, tree -> FunctionCatalog.AGGREGATES.contains(AstNodes.getFunctionName(tree)));
        if (groupSets.isEmpty() && callTrees.isEmpty()) {
            return clauses;
        }
        if (keyTrees.stream().anyMatch(key -> AstNodes.isClass(key, "CONSTANT"))) {
            throw new NotDistributableException("a group given by position");
        }
        boolean singleSet = groupSets.size() <= 1 && groupSets.path(0).size() == keyTrees.size();
        List<Column> projectedKeys = planBuilder.projectKeys(keyTrees);
        // A grouping set makes its absent keys NULL, which must not affect another use of the same column.
        List<Column> keys = singleSet ? projectedKeys : planBuilder.copyColumns(projectedKeys);
        List<AggregateInvocation> calls = new InvocationImporter(expressions, planBuilder).importCalls(callTrees);

        List<JsonNode> groupingTrees =
                AstNodes.findDistinct(clauses, tree -> AstNodes.isType(tree, "GROUPING_FUNCTION"));
        Map<Column, List<Column>> groupings = new LinkedHashMap<>();
        for (JsonNode tree : groupingTrees) {
            groupings.put(
                    expressions.createColumn("grouping", PrimitiveType.BIGINT),
                    AstNodes.toList(tree.path("children")).stream()
                            .map(keyTrees::indexOf)
                            .map(keys::get)
                            .toList());
        }
        List<List<Column>> sets = AstNodes.toList(groupSets).stream()
                .map(set -> AstNodes.toList(set).stream()
                        .map(index -> keys.get(index.asInt()))
                        .toList())
                .toList();

        SumRewriter.Rewrite rewrite = new SumRewriter(expressions).rewriteCalls(calls);
        List<Column> distinctKeys = keys.stream().distinct().toList();
        AggregatePlanner planner = new AggregatePlanner(context);
        planBuilder.addOperator(input -> Project.appendColumns(
                singleSet && groupings.isEmpty()
                        ? planner.planGroupBy(input, distinctKeys, rewrite.calls())
                        : planner.planGroupingSets(input, distinctKeys, sets, groupings, rewrite.calls()),
                rewrite.results()));
        return AstNodes.replaceWithColumns(
                clauses,
                Stream.of(callTrees, groupingTrees, keyTrees)
                        .flatMap(List::stream)
                        .toList(),
                Stream.of(
                                calls.stream().map(AggregateInvocation::result).toList(),
                                List.copyOf(groupings.keySet()),
                                keys)
                        .flatMap(List::stream)
                        .toList());
    }
}
