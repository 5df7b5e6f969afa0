package dev.adaptivequery.analyzer.relation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.analyzer.expression.PlanBuilder;
import dev.adaptivequery.analyzer.expression.Scope;
import dev.adaptivequery.analyzer.scan.ScanRegistry;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.types.Column;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Imports the queries and table references of DuckDB's exported plan. */
public final class QueryImporter {
    private static final long DEFAULT_ROW_COUNT = 1000;

    private final ImportContext context;
    private final Map<String, Relation> ctes;
    /** Caches subqueries, because a query that falls back to one task is traversed a second time. */
    private final IdentityHashMap<JsonNode, Relation> importedQueries;

    /** A FROM clause. */
    record FromClause(PlanNode node, Scope scope) {}

    public QueryImporter(ImportContext context) {
        this(context, Map.of(), new IdentityHashMap<>());
    }

    private QueryImporter(
            ImportContext context, Map<String, Relation> ctes, IdentityHashMap<JsonNode, Relation> importedQueries) {
        this.context = context;
        this.ctes = ctes;
        this.importedQueries = importedQueries;
    }

    Set<String> getCteNames() {
        return ctes.keySet();
    }

    /**
     * @throws NotDistributableException if the query is correlated and not distributable, so that an enclosing query
     *     must fall back
     */
    public Relation importQuery(JsonNode query) {
        Relation relation = importedQueries.get(query);
        if (relation == null) {
            try {
                relation = importDistributed(query);
            } catch (NotDistributableException cause) {
                relation = new SingleTaskImporter(context, this).importQuery(query, cause);
            }
            importedQueries.put(query, relation);
        }
        return relation;
    }

    private Relation importDistributed(JsonNode query) {
        if (AstNodes.containsNode(query, AstNodes::isCollation)) {
            throw new NotDistributableException("a collation, which a shuffle would lose");
        }
        if (AstNodes.containsNode(query.path("modifiers"), node -> AstNodes.isClass(node, "SUBQUERY"))) {
            throw new NotDistributableException(ModifierImporter.NON_CONSTANT_LIMIT_REASON);
        }
        QueryImporter inner = this;
        for (JsonNode entry : query.path("cte_map").path("map")) {
            inner = inner.withCte(entry, query);
        }
        if (AstNodes.isType(query, "SET_OPERATION_NODE")) {
            return inner.importSetOperation(query);
        }
        if (!AstNodes.isType(query, "SELECT_NODE")) {
            throw new NotDistributableException("a recursive CTE");
        }
        return AstNodes.isType(query.path("from_table"), "EXPRESSION_LIST")
                ? importValues(
                        query,
                        context.getParser().formatQuery(query),
                        query.path("from_table").path("values").size())
                : new SelectImporter(context, inner.importFromClause(query.path("from_table")), query).importSelect();
    }

    private QueryImporter withCte(JsonNode entry, JsonNode owner) {
        String name = AstNodes.normalizeName(AstNodes.getText(entry, "key"));
        JsonNode definition = entry.path("value").path("query_node");
        if (!AstNodes.isQuery(definition)) {
            throw new NotDistributableException("a recursive CTE");
        }
        Relation relation = importQuery(definition);
        boolean readOnce = AstNodes.findAll(
                                owner,
                                tree -> AstNodes.isType(tree, "BASE_TABLE")
                                        && AstNodes.normalizeName(AstNodes.getText(tree, "table_name"))
                                                .equals(name))
                        .size()
                == 1;
        List<String> aliases = AstNodes.toTextList(entry.path("value").path("aliases"));
        Map<String, Relation> visibleCtes = new HashMap<>(ctes);
        visibleCtes.put(
                name,
                new Relation(
                        readOnce ? relation.node() : context.shareSubplan(relation.node()),
                        relation.columns(),
                        aliases.isEmpty() ? relation.names() : aliases));
        return new QueryImporter(context, visibleCtes, importedQueries);
    }

    private Relation importSetOperation(JsonNode query) {
        String kind = AstNodes.getText(query, "setop_type");
        if (!Set.of("UNION", "INTERSECT", "EXCEPT").contains(kind)) {
            throw new NotDistributableException("this form of " + kind);
        }
        List<Relation> relations = AstNodes.toList(query.path("children")).stream()
                .map(this::importQuery)
                .toList();
        List<Column> columns =
                relations.getFirst().withNewColumns(context.getExpressions()).columns();
        if (relations.stream()
                        .map(relation ->
                                relation.columns().stream().map(Column::type).toList())
                        .distinct()
                        .count()
                > 1) {
            throw new NotDistributableException("a " + kind + " of different types");
        }
        List<PlanNode> branches =
                relations.stream().map(relation -> relation.projectTo(columns)).toList();
        boolean all = query.path("setop_all").asBoolean();
        if (!all || !kind.equals("UNION")) {
            PlanBuilder.requireShuffleable(columns);
        }
        PlanNode node = kind.equals("UNION")
                ? (all ? new Union(branches) : Aggregate.of(new Union(branches), columns, List.of()))
                : branches.stream()
                        .reduce((left, right) -> new SetOperation(SetOperation.Kind.valueOf(kind), all, left, right))
                        .orElseThrow();
        PlanBuilder planBuilder = new PlanBuilder(node, context.getExpressions());
        new ModifierImporter(planBuilder, List.of(), columns)
                .addModifiers(new Scope(Map.of()).resolveColumns(query.path("modifiers")));
        return new Relation(
                Project.selectColumns(planBuilder.getRoot(), columns),
                columns,
                relations.getFirst().names());
    }

    FromClause importFromClause(JsonNode table) {
        if (AstNodes.hasField(table, "sample")) {
            throw new NotDistributableException("sampling");
        }
        if (AstNodes.isType(table, "JOIN")) {
            return new JoinImporter(context, this).importJoin(table);
        }
        Relation relation = importTableReference(table);
        return new FromClause(relation.node(), Scope.of(table, relation.names(), relation.columns()));
    }

    Relation importTableReference(JsonNode table) {
        Relation cte = ctes.get(AstNodes.normalizeName(AstNodes.getText(table, "table_name")));
        if (AstNodes.isType(table, "BASE_TABLE") && cte != null) {
            return cte.withNewColumns(context.getExpressions());
        }
        if (ScanRegistry.isScan(table)) {
            Scan scan = context.getScans().importScan(table);
            return new Relation(scan, scan.columns(), scan.sourceNames());
        }
        return switch (AstNodes.getText(table, "type")) {
            case "EMPTY" -> new Relation(new Values("SELECT 1", List.of(), 1, true), List.of(), List.of());
            case "SUBQUERY" -> importQuery(table.path("subquery").path("node"));
            case "TABLE_FUNCTION" ->
                importValues(
                        table,
                        "FROM " + context.getParser().formatTableReference(table),
                        estimateGeneratedRows(table.path("function")));
            default ->
                throw new NotDistributableException("a table reference of kind " + AstNodes.getText(table, "type"));
        };
    }

    private Relation importValues(JsonNode tree, String sql, long rowCount) {
        if (AstNodes.containsNode(tree, node -> AstNodes.isClass(node, "SUBQUERY"))
                || !SingleTaskImporter.isUncorrelated(tree, Set.of())) {
            throw new NotDistributableException("a lateral reference");
        }
        List<Column> describedColumns = context.getSession().describe("FROM (" + sql + ")");
        List<Column> columns = context.getExpressions().createColumns(describedColumns);
        return new Relation(
                new Values(
                        sql,
                        PlanBuilder.requireShuffleable(columns),
                        rowCount,
                        ExpressionTranslator.isDeterministic(tree)),
                columns,
                describedColumns.stream().map(Column::name).toList());
    }

    private static long estimateGeneratedRows(JsonNode call) {
        List<Long> bounds = AstNodes.getArguments(call).stream()
                .flatMap(argument -> AstNodes.getIntegerConstant(argument).stream())
                .toList();
        if (!Set.of("range", "generate_series").contains(AstNodes.getFunctionName(call))
                || bounds.size() != AstNodes.getArguments(call).size()) {
            return DEFAULT_ROW_COUNT;
        }
        double rangeLength = bounds.size() == 1 ? bounds.getFirst() : (double) bounds.get(1) - bounds.getFirst();
        return (long) (1 + Math.abs(rangeLength) / Math.max(1, bounds.size() == 3 ? Math.abs(bounds.get(2)) : 1));
    }
}
