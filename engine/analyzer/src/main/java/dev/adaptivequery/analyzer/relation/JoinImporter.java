package dev.adaptivequery.analyzer.relation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.NotDistributableException;
import dev.adaptivequery.analyzer.context.ImportContext;
import dev.adaptivequery.analyzer.expression.ExpressionTranslator;
import dev.adaptivequery.analyzer.expression.PlanBuilder;
import dev.adaptivequery.analyzer.expression.Scope;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Lateral;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.sql.FragmentSql;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Imports a join, with its equalities as keys of one type. */
final class JoinImporter {
    private final ImportContext context;
    private final QueryImporter queries;
    private final ExpressionTranslator expressions;

    JoinImporter(ImportContext context, QueryImporter queries) {
        this.context = context;
        this.queries = queries;
        this.expressions = context.getExpressions();
    }

    QueryImporter.FromClause importJoin(JsonNode join) {
        String form = AstNodes.getText(join, "ref_type");
        if (!Set.of("REGULAR", "CROSS", "ASOF").contains(form) || AstNodes.hasField(join, "using_columns")) {
            throw new NotDistributableException("a " + form + " join");
        }
        String exported = AstNodes.getText(join, "join_type");
        boolean swapped = exported.startsWith("RIGHT_");
        String name = (form.equals("ASOF") ? "ASOF_" : "")
                + exported.replaceFirst("^RIGHT_", "").replace("OUTER", "FULL");
        // With one thread, DuckDB loses some unmatched right rows of an ASOF join, so a second join finds them.
        JoinType type = parseJoinType(
                Map.of("ASOF_RIGHT", "ASOF_INNER", "ASOF_FULL", "ASOF_LEFT").getOrDefault(name, name));
        QueryImporter.FromClause left = queries.importFromClause(join.path(swapped ? "right" : "left"));
        JsonNode second = join.path(swapped ? "left" : "right");
        if (form.equals("CROSS")
                && AstNodes.isType(second, "TABLE_FUNCTION")
                && !SingleTaskImporter.isUncorrelated(second, Set.of())) {
            return importLateral(left, second);
        }
        QueryImporter.FromClause right = queries.importFromClause(second);
        Scope joinedScope = left.scope().merge(right.scope());
        Column mark = type == JoinType.MARK ? expressions.createColumn("exists", PrimitiveType.BOOLEAN) : null;
        List<JsonNode> conjuncts = AstNodes.hasField(join, "condition")
                ? AstNodes.extractConjuncts(joinedScope.resolveColumns(join.path("condition")))
                : List.of();
        Join imported = createEquiJoin(type, left.node(), right.node(), conjuncts, mark);
        if (mark != null) {
            return new QueryImporter.FromClause(
                    MarkJoinRewriter.makePartitionable(imported, mark, context),
                    left.scope().withMark(mark));
        }
        boolean addsUnmatched = !type.name().equals(name)
                || (type == JoinType.FULL && imported.keys().isEmpty());
        return new QueryImporter.FromClause(
                addsUnmatched ? addUnmatchedRightRows(imported) : imported,
                type.returnsRightColumns() ? joinedScope : left.scope());
    }

    private static JoinType parseJoinType(String name) {

        return Arrays.stream(JoinType.values())
                .filter(type -> type.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NotDistributableException("a join of type " + name));
    }

    private Join createEquiJoin(
            JoinType type, PlanNode leftNode, PlanNode rightNode, List<JsonNode> conjuncts, @Nullable Column mark) {
        PlanBuilder left = new PlanBuilder(leftNode, expressions);
        PlanBuilder right = new PlanBuilder(rightNode, expressions);
        List<Join.Key> keys = new ArrayList<>();
        List<JsonNode> residualConjuncts = new ArrayList<>();
        for (JsonNode conjunct : conjuncts) {
            boolean nullMatchesNull = AstNodes.isType(conjunct, "COMPARE_NOT_DISTINCT_FROM");
            boolean flipped = readsOnly(conjunct.path("left"), rightNode);
            JsonNode first = conjunct.path(flipped ? "right" : "left");
            JsonNode second = conjunct.path(flipped ? "left" : "right");
            if ((nullMatchesNull || AstNodes.isType(conjunct, "COMPARE_EQUAL"))
                    && readsOnly(first, leftNode)
                    && readsOnly(second, rightNode)) {
                Join.Key key = new Join.Key(
                        left.projectKeys(List.of(first)).getFirst(),
                        right.projectKeys(List.of(second)).getFirst(),
                        nullMatchesNull);
                // Equal values of different types hash differently.
                if (key.left().type().equals(key.right().type())) {
                    keys.add(key);
                    continue;
                }
            }
            if (AstNodes.getConstantText(conjunct)
                    .filter(text -> text.equalsIgnoreCase("true"))
                    .isEmpty()) {
                residualConjuncts.add(conjunct);
            }
        }
        return context.createJoin(
                type,
                left.getRoot(),
                right.getRoot(),
                List.copyOf(keys),
                expressions.translateAll(residualConjuncts),
                mark);
    }

    private boolean readsOnly(JsonNode operand, PlanNode side) {
        List<Column> columns = expressions.getReferencedColumns(operand);
        return !columns.isEmpty() && side.columns().containsAll(columns);
    }

    /**
     * Finds the unmatched right rows with an anti join on a row id. Unlike a full join without keys, the first join can
     * then broadcast its right side.
     */
    private PlanNode addUnmatchedRightRows(Join join) {
        Column rowId = expressions.createColumn("row", PrimitiveType.UUID);
        PlanNode right = context.shareSubplan(Project.appendColumns(
                join.right(), List.of(new Assignment(rowId, new Expression("uuid()", List.of(), false)))));
        JoinType type = join.type() == JoinType.FULL ? JoinType.LEFT : join.type();
        PlanNode matched = context.shareSubplan(
                context.createJoin(type, join.left(), right, join.keys(), join.conditions(), null));
        List<Assignment> used = expressions.copyColumns(List.of(rowId));
        PlanNode unmatched = context.createJoin(
                JoinType.ANTI,
                right,
                new Project(matched, used),
                List.of(new Join.Key(rowId, used.getFirst().column(), false)),
                List.of(),
                null);
        List<Assignment> nullColumns = join.left().columns().stream()
                .map(column -> new Assignment(column, Expression.nullOf(column.type())))
                .toList();
        return new Union(List.of(
                Project.selectColumns(matched, join.columns()),
                Project.selectColumns(Project.appendColumns(unmatched, nullColumns), join.columns())));
    }

    private QueryImporter.FromClause importLateral(QueryImporter.FromClause left, JsonNode table) {
        ObjectNode resolved = (ObjectNode) left.scope().resolveColumns(table);
        resolved.remove(List.of("alias", "column_name_alias"));
        Expression call = new Expression(
                context.getParser().formatTableReference(resolved),
                expressions.getReferencedColumns(resolved),
                ExpressionTranslator.isDeterministic(resolved));
        List<Column> describedColumns = context.getSession()
                .describe("SELECT produced.* FROM (" + FragmentSql.renderEmptyQuery(call.columns()) + ") CROSS JOIN "
                        + call.sql() + " AS produced");
        List<Column> produced = expressions.createColumns(describedColumns);
        return new QueryImporter.FromClause(
                new Lateral(left.node(), call, PlanBuilder.requireShuffleable(produced)),
                left.scope()
                        .merge(Scope.of(
                                table,
                                describedColumns.stream().map(Column::name).toList(),
                                produced)));
    }
}
