package dev.adaptivequery.planner.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.DistinctOn;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Lateral;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Rebalance;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.Sort;
import dev.adaptivequery.planner.plan.SortKey;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.plan.Unnest;
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.planner.stage.FragmentInput;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Renders a subtree without exchanges as one SQL query, and collects the scans and stages that the query reads. */
public final class FragmentSql {
    /** A SELECT list cannot be empty, even if the plan only counts rows. */
    public static final String PLACEHOLDER_COLUMN = "true AS \"row\"";

    private final List<Source> sources = new ArrayList<>();
    private final Predicate<Join> buildsLeft;
    private int aliasCount;

    /** @param buildsLeft whether a join's hash table should hold its left side; DuckDB builds on the right operand */
    public FragmentSql(Predicate<Join> buildsLeft) {
        this.buildsLeft = buildsLeft;
    }

    /** A leaf, and the input relation under which the query reads it. */
    public record Source(Leaf leaf, FragmentInput input) {}

    public List<Source> getSources() {
        return List.copyOf(sources);
    }

    public String renderQuery(PlanNode node) {
        return renderQuery(node, node.columns(), false);
    }

    /** Renders a subtree that every task evaluates in full. */
    public String renderReplicatedQuery(PlanNode node) {
        return renderQuery(node, node.columns(), true);
    }

    /**
     * @param columns the output columns, in order
     * @param replicated whether every task evaluates the subtree in full
     */
    public String renderQuery(PlanNode node, List<Column> columns, boolean replicated) {
        if (!node.columns().equals(columns)) {
            return renderColumnsOf(node, columns, replicated);
        }
        return switch (node) {
            case Project(PlanNode child, List<Assignment> assignments) ->
                renderSelect(assignments, renderFromWhere(child, replicated));
            case Unnest(PlanNode child, List<Assignment> assignments) ->
                renderAppendedColumns(child, assignments, replicated);
            case Window window -> renderAppendedColumns(window.child(), window.assignments(), replicated);
            case Aggregate aggregate -> renderAggregate(aggregate, replicated);
            case DistinctOn distinct ->
                "SELECT DISTINCT ON (" + Column.joinSql(distinct.keys()) + ") " + Column.joinSql(columns)
                        + renderFromWhere(distinct.child(), replicated) + renderOrderBy(distinct.order());
            case Sort(PlanNode child, List<SortKey> order) ->
                renderColumnsOf(child, columns, replicated) + renderOrderBy(order);
            case Limit limit ->
                renderColumnsOf(limit.child(), columns, replicated)
                        + renderOrderBy(limit.order())
                        + (limit.count() == null ? "" : " LIMIT " + limit.count())
                        + (limit.offset() == 0 ? "" : " OFFSET " + limit.offset());
            case Union _ -> renderSetOperation(node, "UNION ALL", replicated);
            case SetOperation operation -> renderSetOperation(node, operation.getOperatorSql(), replicated);
            case EmptyRelation _ -> renderEmptyQuery(columns);
            case Join join when join.mark() != null -> renderMarkJoin(join, replicated);
            case Exchange _,
                    Filter _,
                    Join _,
                    Lateral _,
                    Rebalance _,
                    RuntimeFilterNode _,
                    SampledInput _,
                    Scan _,
                    SharedRead _,
                    SingleTaskQuery _,
                    StageRead _,
                    TableWrite _,
                    Values _ -> renderColumnsOf(node, columns, replicated);
        };
    }

    /** Renders a query that has the given columns and no rows. */
    public static String renderEmptyQuery(List<Column> columns) {
        return renderSelect(
                columns.stream()
                        .map(column -> new Assignment(column, Expression.nullOf(column.type())))
                        .toList(),
                " WHERE false");
    }

    private String renderColumnsOf(PlanNode node, List<Column> columns, boolean replicated) {
        return renderSelect(Assignment.createProjection(columns, List.of()), renderFromWhere(node, replicated));
    }

    private String renderAppendedColumns(PlanNode child, List<Assignment> added, boolean replicated) {
        return renderSelect(Assignment.createProjection(child.columns(), added), renderFromWhere(child, replicated));
    }

    private String renderSetOperation(PlanNode node, String operator, boolean replicated) {
        List<Column> columns = node.columns();
        return node.children().stream()
                .map(child -> "(" + renderQuery(child, columns, replicated) + ")")
                .collect(joining(" " + operator + " "));
    }

    private String renderMarkJoin(Join join, boolean replicated) {
        Assignment mark =
                new Assignment(requireNonNull(join.mark()), new Expression("__mark_join_marker", List.of(), true));
        return renderSelect(
                Assignment.createProjection(join.left().columns(), List.of(mark)),
                " FROM " + renderJoin(join, replicated));
    }

    private String renderAggregate(Aggregate aggregate, boolean replicated) {
        return renderSelect(aggregate.getAssignments(), renderFromWhere(aggregate.child(), replicated)) + " GROUP BY "
                + renderGroups(aggregate);
    }

    private static String renderGroups(Aggregate aggregate) {
        if (aggregate.expandsGroupingSets()) {
            return aggregate.groupingSets().stream()
                    .map(set -> "(" + Column.joinSql(set) + ")")
                    .collect(joining(", ", "GROUPING SETS (", ")"));
        }
        return aggregate.getGroupColumns().isEmpty() ? "()" : Column.joinSql(aggregate.getGroupColumns());
    }

    /** Renders FROM and WHERE clauses that provide at least the columns of {@code node}. */
    private String renderFromWhere(PlanNode node, boolean replicated) {
        if (node instanceof Project project && project.isIdentity()) {
            return renderFromWhere(project.child(), replicated);
        }
        return node instanceof Filter(PlanNode child, Expression condition, double _)
                ? " FROM " + renderRelation(child, replicated, List.of()) + " WHERE " + condition.sql()
                : " FROM " + renderRelation(node, replicated, List.of());
    }

    /** @param keyQueries the runtime filters that prune the scan below {@code node} */
    private String renderRelation(PlanNode node, boolean replicated, List<FragmentInput.KeyQuery> keyQueries) {
        return switch (node) {
            case Scan scan -> addSource(scan, replicated, keyQueries);
            case StageRead read -> addSource(read, replicated, keyQueries);
            case RuntimeFilterNode filter -> renderRuntimeFilter(filter, replicated, keyQueries);
            case Project(PlanNode child, List<Assignment> assignments)
            when !keyQueries.isEmpty() ->
                "(" + renderSelect(assignments, " FROM " + renderRelation(child, replicated, keyQueries)) + ")";
            case Project project when project.isIdentity() -> renderRelation(project.child(), replicated, List.of());
            case Rebalance _, SampledInput _ -> renderRelation(node.children().getFirst(), replicated, List.of());
            case Join join when join.mark() == null -> "(" + renderJoin(join, replicated) + ")";
            case Lateral(PlanNode child, Expression call, List<Column> generatedColumns) ->
                "(" + renderRelation(child, replicated, List.of()) + " CROSS JOIN " + call.sql()
                        + createAlias(generatedColumns) + ")";
            case Values values -> "(" + values.query() + ")" + createAlias(values.columns());
            case SingleTaskQuery query -> renderSingleTaskQuery(query, replicated);
            case Exchange _, SharedRead _, TableWrite _ ->
                throw new IllegalArgumentException("A fragment cannot contain a node of type "
                        + node.getClass().getSimpleName());
            case Aggregate _,
                    DistinctOn _,
                    EmptyRelation _,
                    Filter _,
                    Join _,
                    Limit _,
                    Project _,
                    SetOperation _,
                    Sort _,
                    Union _,
                    Unnest _,
                    Window _ -> "(" + renderQuery(node, node.columns(), replicated) + ")";
        };
    }

    private String addSource(Leaf leaf, boolean replicated, List<FragmentInput.KeyQuery> keyQueries) {
        FragmentInput input = new FragmentInput("__input_" + sources.size(), leaf.columns(), replicated, keyQueries);
        sources.add(new Source(leaf, input));
        return input.name();
    }

    private String renderJoin(Join join, boolean replicated) {
        String left = renderRelation(join.left(), replicated || join.isChildReplicated(0), List.of());
        String right = renderRelation(join.right(), replicated || join.isChildReplicated(1), List.of());
        String operands = join.type()
                .getMirroredSql()
                .filter(_ -> buildsLeft.test(join))
                .map(mirrored -> right + " " + mirrored + " " + left)
                .orElseGet(() -> left + " " + join.type().getSql() + " " + right);
        return operands + " ON "
                + (join.getExpressions().isEmpty()
                        ? "true"
                        : Expression.and(join.getExpressions()).sql());
    }

    private String renderRuntimeFilter(
            RuntimeFilterNode filter, boolean replicated, List<FragmentInput.KeyQuery> parentKeyQueries) {
        String keyQuery = renderQuery(filter.source(), List.of(filter.key().right()), true);
        List<FragmentInput.KeyQuery> keyQueries = new ArrayList<>(parentKeyQueries);
        if (filter.prunesSplits()) {
            Scan scan = filter.findNodes(Scan.class).getFirst();
            keyQueries.add(
                    new FragmentInput.KeyQuery(scan.getSourceName(filter.key().left()), keyQuery));
        }
        String child = renderRelation(filter.child(), replicated, keyQueries);
        return filter.filtersRows()
                ? "(" + child + " SEMI JOIN (" + keyQuery + ") ON "
                        + filter.key().toExpression().sql() + ")"
                : child;
    }

    /** Renders {@code query} as a relation of a FROM clause, with one CTE for each of its children. */
    public String renderSingleTaskQuery(SingleTaskQuery query, boolean replicated) {
        List<String> definitions = new ArrayList<>();
        for (int index = 0; index < query.children().size(); index++) {
            SingleTaskQuery.RelationAlias alias = query.aliases().get(index);
            PlanNode child = query.children().get(index);
            String columns = alias.columns().isEmpty()
                    ? ""
                    : alias.columns().stream().map(Sql::quoteIdentifier).collect(joining(", ", "(", ")"));
            definitions.add(Sql.quoteIdentifier(alias.relation()) + columns + " AS ("
                    + renderQuery(child, child.columns(), replicated) + ")");
        }
        String withClause = definitions.isEmpty() ? "" : "WITH " + String.join(", ", definitions) + " ";
        return "(" + withClause + "SELECT * FROM (" + query.query() + ")" + createAlias(query.columns()) + ")";
    }

    private String createAlias(List<Column> columns) {
        return " AS __relation_" + aliasCount++ + (columns.isEmpty() ? "" : "(" + Column.joinSql(columns) + ")");
    }

    private static String renderSelect(List<Assignment> assignments, String clauses) {
        return "SELECT "
                + (assignments.isEmpty()
                        ? PLACEHOLDER_COLUMN
                        : assignments.stream().map(Assignment::toSql).collect(joining(", ")))
                + clauses;
    }

    private static String renderOrderBy(List<SortKey> order) {
        return order.isEmpty() ? "" : " ORDER BY " + SortKey.toSql(order);
    }
}
