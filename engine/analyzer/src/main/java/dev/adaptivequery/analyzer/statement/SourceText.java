package dev.adaptivequery.analyzer.statement;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.analyzer.statement.EditedSql.Edit;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.List;

/** The SQL as the user wrote it, to which all offsets and error positions refer. */
record SourceText(String sql) {
    private static final String START_FIELD = "source_start";
    private static final String END_FIELD = "source_end";

    /** The offset of a table reference or parameter in a tree from {@link #parseQuery}; -1 if it is unknown. */
    static int getStart(JsonNode node) {
        return node.path(START_FIELD).asInt(-1);
    }

    static int getEnd(JsonNode node) {
        return node.path(END_FIELD).asInt(-1);
    }

    EditedSql applyEdits(List<Edit> edits) {
        return new EditedSql(sql, 0, sql.length(), edits);
    }

    /** Parses the edited text, and attaches the subquery of each of the {@code pivotColumns} to its column. */
    JsonNode parseQuery(SqlParser parser, List<Edit> edits, List<DynamicPivotColumn> pivotColumns) {
        return parseQuery(parser, applyEdits(edits), edits, pivotColumns);
    }

    /** @param offset negative if it is unknown */
    QueryFailure createError(String message, int offset) {
        String position = "";
        if (offset >= 0) {
            String before = sql.substring(0, offset);
            position = " at line "
                    + (before.chars().filter(character -> character == '\n').count() + 1) + ", column "
                    + (before.codePointCount(before.lastIndexOf('\n') + 1, offset) + 1);
        }
        return QueryFailure.ofSafe(FailureReason.InvalidSql, "Invalid SQL" + position + ": " + message);
    }

    QueryFailure createNotAQueryError() {
        return createError(
                "It must be exactly one query, such as a SELECT. Its result is written to spec.output, so it needs no"
                        + " INSERT, COPY or CREATE.",
                -1);
    }

    private JsonNode parseQuery(
            SqlParser parser, EditedSql text, List<Edit> edits, List<DynamicPivotColumn> pivotColumns) {
        JsonNode parsed = parser.parseUserStatements(text.getText());
        if (AstNodes.getText(parsed, "error_type").equals("parser")) {
            throw createError(
                    AstNodes.getText(parsed, "error_message"),
                    text.toSourceOffset(parsed.path("position").asLong(-1)));
        }
        if (parsed.path("statements").size() != 1) {
            throw createNotAQueryError();
        }
        JsonNode tree = parsed.path("statements").path(0).path("node");
        AstNodes.findAll(
                        tree,
                        node -> AstNodes.isClass(node, "PARAMETER")
                                || AstNodes.isType(node, "BASE_TABLE")
                                || AstNodes.isType(node, "TABLE_FUNCTION"))
                .forEach(node -> addOffsets((ObjectNode) node, text));
        for (JsonNode node : AstNodes.findAll(tree, node -> node.has("pivot_enum"))) {
            for (DynamicPivotColumn column : pivotColumns) {
                if (column.hasSubquery() && AstNodes.getText(node, "pivot_enum").equals(column.getEnumName())) {
                    EditedSql subquery = new EditedSql(sql, column.subqueryStart(), column.end(), edits);
                    ((ObjectNode) node)
                            .set(PivotValuesQuery.SUBQUERY_FIELD, parseQuery(parser, subquery, edits, pivotColumns));
                }
            }
        }
        return tree;
    }

    private static void addOffsets(ObjectNode node, EditedSql text) {
        long position = node.path("query_location").asLong(-1);
        node.put(START_FIELD, text.toSourceOffset(position));
        node.put(
                END_FIELD,
                text.toSourceOffset(
                        position + node.path("query_location_length").asLong()));
    }
}
