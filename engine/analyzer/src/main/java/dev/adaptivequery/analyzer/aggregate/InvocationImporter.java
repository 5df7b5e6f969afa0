package dev.adaptivequery.analyzer.aggregate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.analyzer.expression.PlanBuilder;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Imports aggregate calls, and projects their operands to columns. */
final class InvocationImporter {
    private final ExpressionTranslator expressions;
    private final PlanBuilder planBuilder;

    /** @param inline whether the operand stays in the call, instead of being projected to a column */
    private record Operand(JsonNode tree, boolean inline) {}

    InvocationImporter(ExpressionTranslator expressions, PlanBuilder planBuilder) {
        this.expressions = expressions;
        this.planBuilder = planBuilder;
    }

    List<AggregateInvocation> importCalls(List<JsonNode> exportedCalls) {
        List<JsonNode> trees = exportedCalls.stream()
                .map(InvocationImporter::removeImplicitCasts)
                .toList();
        List<Assignment> results = expressions.assignColumns(trees);
        Iterator<Expression> operands = translateOperands(
                        trees.stream().flatMap(this::getOperands).toList())
                .iterator();
        List<AggregateInvocation> calls = new ArrayList<>();
        for (JsonNode tree : trees) {
            List<Expression> arguments = AstNodes.getArguments(tree).stream()
                    .map(_ -> operands.next())
                    .toList();
            List<Expression> filters = AstNodes.hasField(tree, "filter") ? List.of(operands.next()) : List.of();
            List<Expression> order = getSortItems(tree).stream()
                    .map(item -> toSortItem(operands.next(), item))
                    .toList();
            String function = AstNodes.getFunctionName(tree);
            boolean distinct = tree.path("distinct").asBoolean()
                    && !(Set.of("min", "max").contains(function) && arguments.size() == 1);
            calls.add(new AggregateInvocation(
                    results.get(calls.size()).column(), function, distinct, arguments, filters, order));
        }
        return calls;
    }

    private List<Expression> translateOperands(List<Operand> operands) {
        Iterator<Column> columns = planBuilder
                .projectColumns(operands.stream()
                        .filter(operand -> !operand.inline())
                        .map(Operand::tree)
                        .toList())
                .iterator();
        Iterator<Expression> inlined = expressions
                .translateAll(operands.stream()
                        .filter(Operand::inline)
                        .map(Operand::tree)
                        .toList())
                .iterator();
        return operands.stream()
                .map(operand -> operand.inline() ? inlined.next() : Expression.of(columns.next()))
                .toList();
    }

    /**
     * A constant stays in the call, because some functions require one. So do all operands of an ordered DISTINCT call,
     * because DuckDB requires its sort keys to be written in terms of its arguments.
     */
    private Stream<Operand> getOperands(JsonNode call) {
        List<JsonNode> trees = new ArrayList<>(AstNodes.getArguments(call));
        if (AstNodes.hasField(call, "filter")) {
            trees.add(call.path("filter"));
        }
        getSortItems(call).forEach(item -> trees.add(item.path("expression")));
        return trees.stream().map(tree -> new Operand(tree, isOrderedDistinct(call) || isConstant(tree)));
    }

    /**
     * The exporter writes {@code string_agg(DISTINCT k ORDER BY k)} with a cast around the argument but not around the sort
     * key, which DuckDB cannot bind. Binding adds such a cast again.
     */
    private static JsonNode removeImplicitCasts(JsonNode call) {
        if (!isOrderedDistinct(call)) {
            return call;
        }
        JsonNode copy = call.deepCopy();
        for (JsonNode argument : copy.path("arguments")) {
            JsonNode value = argument.path("expression");
            if (AstNodes.isClass(value, "CAST")
                    && AstNodes.containsNode(value, node -> AstNodes.isClass(node, "COLUMN_REF"))
                    && countInSortKeys(call, value.path("child")) > countInSortKeys(call, value)) {
                ((ObjectNode) argument).set("expression", value.path("child"));
            }
        }
        return copy;
    }

    private static int countInSortKeys(JsonNode call, JsonNode expression) {
        return AstNodes.findAll(call.path("order_bys"), expression::equals).size();
    }

    private static boolean isOrderedDistinct(JsonNode call) {
        return call.path("distinct").asBoolean() && !getSortItems(call).isEmpty();
    }

    private boolean isConstant(JsonNode operand) {
        return expressions.getReferencedColumns(operand).isEmpty() && ExpressionTranslator.isDeterministic(operand);
    }

    private static Expression toSortItem(Expression key, JsonNode item) {
        String direction = (AstNodes.isType(item, "DESCENDING") ? " DESC" : " ASC")
                + (AstNodes.getText(item, "null_order").matches("NULLS.FIRST") ? " NULLS FIRST" : " NULLS LAST");
        return new Expression(key.sql() + direction, key.columns(), true);
    }

    private static List<JsonNode> getSortItems(JsonNode call) {
        return AstNodes.toList(call.path("order_bys").path("orders"));
    }
}
