package dev.adaptivequery.analyzer.relation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.expression.PlanBuilder;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.DistinctOn;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Sort;
import dev.adaptivequery.planner.plan.SortKey;
import dev.adaptivequery.types.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Imports the DISTINCT, ORDER BY and LIMIT of a SELECT or a set operation. */
final class ModifierImporter {
    static final String NON_CONSTANT_LIMIT_REASON = "a LIMIT or OFFSET that is not a constant";

    private final PlanBuilder planBuilder;
    private final List<JsonNode> selectItems;
    private final List<Column> selected;

    /**
     * @param selectItems the expressions of the select list; empty for a set operation
     * @param selected the columns of the query's result
     */
    ModifierImporter(PlanBuilder planBuilder, List<JsonNode> selectItems, List<Column> selected) {
        this.planBuilder = planBuilder;
        this.selectItems = selectItems.stream().map(AstNodes::removeAlias).toList();
        this.selected = selected;
    }

    /** @param modifierList with resolved column references */
    void addModifiers(JsonNode modifierList) {
        Map<String, JsonNode> modifiers = new HashMap<>();
        modifierList.forEach(modifier -> modifiers.put(AstNodes.getText(modifier, "type"), modifier));
        JsonNode ordering = modifiers.remove("ORDER_MODIFIER");
        JsonNode distinct = modifiers.remove("DISTINCT_MODIFIER");
        JsonNode limit = modifiers.remove("LIMIT_MODIFIER");
        if (!modifiers.isEmpty()) {
            throw new NotDistributableException(String.join(", ", modifiers.keySet()));
        }
        List<SortKey> order = ordering == null ? List.of() : importSortKeys(AstNodes.toList(ordering.path("orders")));
        if (distinct != null) {
            List<JsonNode> targets = AstNodes.toList(distinct.path("distinct_on_targets"));
            List<Column> keys = (targets.isEmpty() ? PlanBuilder.requireShuffleable(selected) : projectKeys(targets))
                    .stream().distinct().toList();
            boolean onlyKeys = keys.containsAll(selected) && keys.containsAll(SortKey.getColumns(order));
            planBuilder.addOperator(
                    node -> onlyKeys ? Aggregate.of(node, keys, List.of()) : new DistinctOn(node, keys, order, false));
        }
        if (!order.isEmpty()) {
            planBuilder.addOperator(node -> new Sort(removeSort(node), order));
        }
        if (limit != null) {
            if (!AstNodes.getText(limit, "limit_type").equals("ROW_COUNT")) {
                throw new NotDistributableException("a LIMIT by percent");
            }
            // The exporter writes LIMIT NULL as the largest BIGINT.
            long rowCount = AstNodes.hasField(limit, "limit") ? parseRowCount(limit.path("limit")) : Long.MAX_VALUE;
            Long count = rowCount == Long.MAX_VALUE ? null : rowCount;
            long offset = AstNodes.hasField(limit, "offset") ? parseRowCount(limit.path("offset")) : 0;

            planBuilder.addOperator(node -> addLimit(node, count, offset));
        }
    }

    private List<SortKey> importSortKeys(List<JsonNode> orders) {
        List<Column> keys = projectKeys(
                orders.stream().map(order -> order.path("expression")).toList());
        return IntStream.range(0, keys.size())
                .mapToObj(index -> new SortKey(
                        keys.get(index),
                        AstNodes.isType(orders.get(index), "DESCENDING"),
                        AstNodes.getText(orders.get(index), "null_order").matches("NULLS.FIRST")))
                .toList();
    }

    private List<Column> projectKeys(List<JsonNode> trees) {
        return planBuilder.projectKeys(
                trees.stream().map(this::resolveSelectedKey).toList());
    }

    /** A key that is given by position, or that equals an item of the select list, reuses the selected column. */
    private JsonNode resolveSelectedKey(JsonNode key) {
        int index = AstNodes.isClass(key, "CONSTANT")
                ? Math.toIntExact(AstNodes.getIntegerConstant(key).orElse(0L)) - 1
                : selectItems.indexOf(key);
        return index < 0
                ? key
                : AstNodes.createColumnReference(selected.get(index).name());
    }

    private static long parseRowCount(JsonNode tree) {
        return AstNodes.getIntegerConstant(tree)
                .orElseThrow(() -> new NotDistributableException(NON_CONSTANT_LIMIT_REASON));
    }

    /** A limit above a sort is a top-N, which each task can apply to its own rows first. */
    private static PlanNode addLimit(PlanNode node, @Nullable Long count, long offset) {
        if (node instanceof Project project && node.skipProjections() instanceof Sort) {
            return project.withChild(addLimit(project.child(), count, offset));
        }
        return node instanceof Sort sort
                ? new Limit(sort.child(), sort.order(), count, offset, false)
                : new Limit(node, List.of(), count, offset, false);
    }

    private static PlanNode removeSort(PlanNode node) {
        if (node instanceof Project project) {
            return project.withChild(removeSort(project.child()));
        }
        return node instanceof Sort sort ? sort.child() : node;
    }
}
