package dev.adaptivequery.analyzer.relation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.types.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Rewrites ASOF RIGHT and FULL joins in SQL that runs in one task, because DuckDB loses some of their unmatched right rows
 * when it has one thread. The replacement has one struct column for each joined relation, named as that relation, so
 * references of the form {@code relation.column} stay valid.
 */
final class AsOfJoinRewriter {
    private final SqlParser parser;

    AsOfJoinRewriter(SqlParser parser) {
        this.parser = parser;
    }

    static boolean keepsUnmatchedRightRows(JsonNode tree) {
        return AstNodes.getText(tree, "ref_type").equals("ASOF")
                && Set.of("RIGHT", "FULL", "OUTER").contains(AstNodes.getText(tree, "join_type"));
    }

    JsonNode rewriteJoins(JsonNode tree) {
        return AstNodes.rewrite(
                tree, node -> keepsUnmatchedRightRows(node) ? Optional.of(rewriteJoin(node)) : Optional.empty());
    }

    private JsonNode rewriteJoin(JsonNode join) {
        JsonNode left = join.path("left");
        JsonNode right = join.path("right");
        return parser.parseTableReference("""
            (WITH __right AS MATERIALIZED (SELECT %2$s, row_number() OVER () AS __row_id FROM %4$s),
                __matched AS MATERIALIZED (SELECT %1$s, %2$s, __row_id FROM %3$s ASOF %5$s JOIN __right ON %6$s)
            SELECT %1$s, %2$s FROM __matched
            UNION ALL BY NAME
            SELECT %2$s FROM __right WHERE __row_id NOT IN (SELECT __row_id FROM __matched WHERE __row_id IS NOT NULL))""".formatted(
                formatRelationNames(left),
                formatRelationNames(right),
                parser.formatTableReference(rewriteJoins(left)),
                parser.formatTableReference(rewriteJoins(right)),
                AstNodes.getText(join, "join_type").equals("RIGHT") ? "INNER" : "LEFT",
                parser.formatExpressions(List.of(join.path("condition"))).getFirst()));
    }

    /** Lists the relations whose columns {@code table} returns. */
    private static String formatRelationNames(JsonNode table) {
        if (!AstNodes.isType(table, "JOIN")) {
            return Sql.quoteIdentifier(AstNodes.getRelationName(table));
        }
        return switch (AstNodes.getText(table, "join_type")) {
            case "SEMI", "ANTI", "MARK" -> formatRelationNames(table.path("left"));
            case "RIGHT_SEMI", "RIGHT_ANTI" -> formatRelationNames(table.path("right"));
            default -> formatRelationNames(table.path("left")) + ", " + formatRelationNames(table.path("right"));
        };
    }
}
