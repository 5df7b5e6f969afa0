package dev.adaptivequery.analyzer.relation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.aggregate.BitstringBounds;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.analyzer.expression.Scope;
import dev.adaptivequery.analyzer.scan.ScanRegistry;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.sql.FragmentSql;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps a query that is not distributable as SQL for one task, and imports its largest distributable subqueries. */
public final class SingleTaskImporter {
    private final ImportContext context;
    private final QueryImporter queries;
    private final List<PlanNode> children = new ArrayList<>();
    private final List<SingleTaskQuery.RelationAlias> names = new ArrayList<>();

    public SingleTaskImporter(ImportContext context, QueryImporter queries) {
        this.context = context;
        this.queries = queries;
    }

    /**
     * Whether {@code tree} references no outer relation other than {@code ctes}. The exporter qualifies every column.
     */
    static boolean isUncorrelated(JsonNode tree, Set<String> ctes) {
        Set<String> aliases = new HashSet<>();
        Set<String> tables = new HashSet<>(ctes);
        for (JsonNode subtree : AstNodes.findAll(tree, _ -> true)) {
            if (AstNodes.isClass(subtree, "LAMBDA")) {
                AstNodes.findAll(subtree.path("lhs"), name -> AstNodes.isClass(name, "COLUMN_REF"))
                        .forEach(name -> aliases.add(AstNodes.normalizeName(
                                name.path("column_names").path(0).asText())));
            } else if (!subtree.has("class")) {
                aliases.add(AstNodes.normalizeName(AstNodes.getText(subtree, "alias")));
                aliases.add(AstNodes.normalizeName(AstNodes.getText(subtree, "table_name")));
                tables.add(AstNodes.normalizeName(AstNodes.getText(subtree, "key")));
            }
        }
        return AstNodes.findAll(tree, subtree -> {
                    JsonNode name = subtree.path("column_names");
                    boolean outerColumn = AstNodes.isClass(subtree, "COLUMN_REF")
                            && name.size() > 1
                            && !aliases.contains(
                                    AstNodes.normalizeName(name.path(0).asText()));
                    return outerColumn
                            || (AstNodes.isType(subtree, "BASE_TABLE")
                                    && !tables.contains(
                                            AstNodes.normalizeName(AstNodes.getText(subtree, "table_name"))));
                })
                .isEmpty();
    }

    Relation importQuery(JsonNode query, NotDistributableException cause) {
        if (!isUncorrelated(query, queries.getCteNames())) {
            throw cause;
        }
        JsonNode withChildren = AstNodes.rewriteFields(query, subtree -> findReplacement(subtree, query));
        String sql =
                context.getParser().formatQuery(new AsOfJoinRewriter(context.getParser()).rewriteJoins(withChildren));
        return createRelation(cause.getReason(), sql);
    }

    /** Runs the user's SQL over complete tables, for a query whose plan DuckDB cannot export. */
    public Relation importUnplannedQuery(String sql, List<String> tables, String reason) {
        if (AstNodes.containsNode(context.getParser().parseQuery(sql), AsOfJoinRewriter::keepsUnmatchedRightRows)) {
            throw QueryFailure.ofSafe(
                    FailureReason.InvalidSql,
                    "An ASOF RIGHT or FULL JOIN is not supported in a query that runs in one task because of " + reason
                            + ". Compute the join in a separate query.");
        }
        for (String table : tables) {
            Scan scan = context.getScans()
                    .createScan(table, context.getSession().describe("FROM " + Sql.quoteIdentifier(table)));
            children.add(scan);
            names.add(new SingleTaskQuery.RelationAlias(table, scan.sourceNames()));
        }
        return createRelation(reason, sql);
    }

    private Relation createRelation(String reason, String sql) {
        // The task's DuckDB would take the bounds from the statistics of shuffle blocks instead of the tables.
        if (AstNodes.containsNode(context.getParser().parseQuery(sql), BitstringBounds::lacksBounds)) {
            throw QueryFailure.ofSafe(
                    FailureReason.InvalidSql,
                    "Invalid SQL: bitstring_agg has no minimum and maximum in a subquery that runs in one task because of "
                            + reason + ". Pass them as bitstring_agg(value, min, max).");
        }
        List<PlanNode> empty = children.stream()
                .<PlanNode>map(child -> new EmptyRelation(child.columns()))
                .toList();
        SingleTaskQuery probe = new SingleTaskQuery(reason, sql, List.of(), empty, names);
        List<Column> describedColumns =
                context.getSession().describe("FROM " + new FragmentSql(_ -> false).renderSingleTaskQuery(probe, true));
        List<Column> columns = context.getExpressions().createColumns(describedColumns);
        return new Relation(
                new SingleTaskQuery(reason, sql, columns, List.copyOf(children), List.copyOf(names)),
                columns,
                describedColumns.stream().map(Column::name).toList());
    }

    private Optional<JsonNode> findReplacement(JsonNode subtree, JsonNode rootQuery) {
        boolean cte = AstNodes.isType(subtree, "BASE_TABLE")
                && queries.getCteNames().contains(AstNodes.normalizeName(AstNodes.getText(subtree, "table_name")));
        if (ScanRegistry.isScan(subtree) || cte) {
            return Optional.of(replaceTable(subtree, rootQuery));
        }
        if (!AstNodes.isQuery(subtree)
                || !isUncorrelated(subtree, queries.getCteNames())
                || AstNodes.containsNode(subtree, AstNodes::isCollation)) {
            return Optional.empty();
        }
        Relation relation = queries.importQuery(subtree).withNewColumns(context.getExpressions());
        if (relation.columns().stream().anyMatch(ExpressionTranslator::isUnshuffleable)) {
            return Optional.empty();
        }
        List<String> columnNames = IntStream.range(0, relation.names().size())
                .mapToObj(index -> relation.names().get(index).isEmpty()
                        ? "column" + index
                        : relation.names().get(index))
                .toList();
        return Optional.of(context.getParser().parseQuery("FROM " + addChild(relation.node(), columnNames)));
    }

    /** Replaces a scan or CTE with a child that has only the columns that {@code rootQuery} references. */
    private JsonNode replaceTable(JsonNode table, JsonNode rootQuery) {
        Relation relation = queries.importTableReference(table);
        Set<List<String>> referencedNames =
                AstNodes.findAll(rootQuery, subtree -> AstNodes.isClass(subtree, "COLUMN_REF")).stream()
                        .map(Scope::getColumnKey)
                        .collect(Collectors.toSet());
        Map<List<String>, Column> used = new LinkedHashMap<>(
                Scope.of(table, relation.names(), relation.columns()).columns());
        used.keySet().retainAll(referencedNames);
        String name = addChild(
                Project.selectColumns(relation.node(), List.copyOf(used.values())),
                used.keySet().stream().map(key -> key.get(1)).toList());
        ObjectNode reference =
                context.getParser().parseTableReference(name).put("alias", AstNodes.getRelationName(table));
        return reference.set("sample", table.get("sample"));
    }

    private String addChild(PlanNode node, List<String> columnNames) {
        String name = "__part_" + children.size();
        children.add(node);
        names.add(new SingleTaskQuery.RelationAlias(name, columnNames));
        return name;
    }
}
