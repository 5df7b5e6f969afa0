package dev.adaptivequery.analyzer.relation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.aggregate.AggregateImporter;
import dev.adaptivequery.analyzer.aggregate.BitstringBounds;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.analyzer.expression.PlanBuilder;
import dev.adaptivequery.analyzer.expression.Scope;
import dev.adaptivequery.analyzer.scan.ScanRegistry;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Unnest;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Imports one SELECT, in which DuckDB's exporter fuses several operators, in SQL's order of evaluation. */
final class SelectImporter {
    private final ImportContext context;
    private final ExpressionTranslator expressions;
    private final PlanBuilder planBuilder;
    private final Scope scope;
    private final JsonNode select;
    /** The select list, HAVING and the modifiers. Each operator replaces what it computes by a reference to its column. */
    private JsonNode pendingClauses;

    SelectImporter(ImportContext context, QueryImporter.FromClause source, JsonNode select) {
        this.context = context;
        this.expressions = context.getExpressions();
        this.planBuilder = new PlanBuilder(source.node(), expressions);
        this.select = select;
        this.scope = separateGroupingKeys(source.scope());
        ObjectNode clauses = JsonNodeFactory.instance.objectNode();
        Stream.of("select_list", "having", "modifiers").forEach(clause -> clauses.set(clause, select.get(clause)));
        this.pendingClauses = scope.resolveColumns(clauses);
    }

    Relation importSelect() {
        if (AstNodes.hasField(select, "sample") || AstNodes.hasField(select, "qualify")) {
            throw new NotDistributableException(AstNodes.hasField(select, "sample") ? "sampling" : "QUALIFY");
        }
        if (AstNodes.hasField(select, "where_clause")) {
            addFilter(scope.resolveColumns(select.path("where_clause")));
        }
        pendingClauses = new BitstringBounds(context, planBuilder.getRoot()).addBounds(pendingClauses, "FUNCTION");
        pendingClauses = new AggregateImporter(context, planBuilder)
                .importAggregate(
                        scope.resolveColumns(select.path("group_expressions")),
                        select.path("group_sets"),
                        pendingClauses);
        if (AstNodes.hasField(pendingClauses, "having")) {
            addFilter(pendingClauses.path("having"));
        }
        addWindows();
        addUnnests();
        List<JsonNode> selectItems = AstNodes.toList(pendingClauses.path("select_list"));
        List<Column> columns = planBuilder.projectColumns(selectItems);
        new ModifierImporter(planBuilder, selectItems, columns).addModifiers(pendingClauses.path("modifiers"));
        List<String> names = AstNodes.toList(select.path("select_list")).stream()
                .map(SelectImporter::getColumnName)
                .toList();
        return new Relation(
                Project.selectColumns(
                        planBuilder.getRoot(), columns.stream().distinct().toList()),
                columns,
                names);
    }

    private void addFilter(JsonNode condition) {
        if (AstNodes.getConstantText(condition)
                .filter(text -> text.equalsIgnoreCase("false"))
                .isPresent()) {
            planBuilder.addOperator(node -> new EmptyRelation(node.columns()));
            return;
        }
        List<JsonNode> conjuncts = new ArrayList<>();
        for (JsonNode conjunct : AstNodes.extractConjuncts(condition)) {
            boolean negated = AstNodes.isType(conjunct, "OPERATOR_NOT");
            Optional<PlanNode> join = expressions
                    .asColumn(negated ? conjunct.path("children").path(0) : conjunct)
                    .flatMap(mark -> MarkJoinRewriter.toSemiJoin(planBuilder.getRoot(), mark, !negated));
            join.ifPresentOrElse(
                    replacement -> planBuilder.addOperator(_ -> replacement), () -> conjuncts.add(conjunct));
        }
        if (!conjuncts.isEmpty()) {
            context.getScans().recordFilter(planBuilder.getRoot(), conjuncts);
            double selectivity = conjuncts.stream()
                    .mapToDouble(ScanRegistry::estimateSelectivity)
                    .reduce(1, (first, second) -> first * second);
            planBuilder.addOperator(
                    node -> new Filter(node, Expression.and(expressions.translateAll(conjuncts)), selectivity));
        }
    }

    private void addWindows() {
        pendingClauses = new BitstringBounds(context, planBuilder.getRoot()).addBounds(pendingClauses, "WINDOW");
        List<JsonNode> calls = AstNodes.findDistinct(pendingClauses, tree -> AstNodes.isClass(tree, "WINDOW"));
        Iterator<Column> keys = planBuilder
                .projectKeys(calls.stream()
                        .flatMap(call -> AstNodes.toList(call.path("partitions")).stream())
                        .toList())
                .iterator();
        Map<Set<Column>, Map<JsonNode, JsonNode>> byKeys = new LinkedHashMap<>();
        for (JsonNode call : calls) {
            ObjectNode keyed = call.deepCopy();
            ArrayNode partitions = keyed.putArray("partitions");
            Set<Column> partitionKeys = new LinkedHashSet<>();
            for (int index = 0; index < call.path("partitions").size(); index++) {
                Column key = keys.next();
                partitionKeys.add(key);
                partitions.add(AstNodes.createColumnReference(key.name()));
            }
            byKeys.computeIfAbsent(partitionKeys, _ -> new LinkedHashMap<>()).put(call, keyed);
        }
        // A shuffle on fewer keys serves the windows with more; one without keys gathers all rows, and so goes last.
        byKeys.entrySet().stream()
                .sorted(Comparator.comparingInt(group -> group.getKey().isEmpty()
                        ? Integer.MAX_VALUE
                        : group.getKey().size()))
                .forEach(group -> {
                    List<Assignment> assignments = expressions.assignColumns(
                            List.copyOf(group.getValue().values()));
                    planBuilder.addOperator(node -> new Window(node, List.copyOf(group.getKey()), assignments));
                    replaceComputed(List.copyOf(group.getValue().keySet()), assignments);
                });
    }

    private void addUnnests() {
        List<JsonNode> calls = AstNodes.findDistinct(
                pendingClauses, tree -> Set.of("unnest", "unlist").contains(AstNodes.getFunctionName(tree)));
        if (!calls.isEmpty()) {
            List<Assignment> assignments = expressions.assignColumns(calls);
            planBuilder.addOperator(node -> new Unnest(node, assignments));
            replaceComputed(calls, assignments);
        }
    }

    private void replaceComputed(List<JsonNode> trees, List<Assignment> assignments) {
        pendingClauses = AstNodes.replaceWithColumns(
                pendingClauses,
                trees,
                assignments.stream().map(Assignment::column).toList());
    }

    /**
     * A grouping set makes one key NULL and keeps another, so two keys must not resolve to the same column. They do if a
     * subquery selects a column twice, or if DuckDB replaces one key of a join with the other.
     */
    private Scope separateGroupingKeys(Scope inputScope) {
        JsonNode keys = select.path("group_expressions");
        boolean keysCollide = select.path("group_sets").size() > 1
                && Set.copyOf(AstNodes.toList(inputScope.resolveColumns(keys))).size() < keys.size();
        return keysCollide ? inputScope.withDistinctColumns(planBuilder) : inputScope;
    }

    private static String getColumnName(JsonNode selectItem) {
        List<String> names = AstNodes.toTextList(selectItem.path("column_names"));
        String alias = AstNodes.getText(selectItem, "alias");
        return alias.isEmpty() && names.size() > 1 ? names.getLast() : alias;
    }
}
