package dev.adaptivequery.analyzer.export;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.analyzer.ast.AstNodes;
import dev.adaptivequery.analyzer.ast.SqlParser;
import dev.adaptivequery.types.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Rewrites {@code VALUES (a, b), (c, d)} as {@code SELECT unnest([a, c]), unnest([b, d])}. A list unifies the types of
 * literals as VALUES does, whereas UNION ALL would turn a string literal into VARCHAR first.
 */
final class ValuesRewriter {
    private final SqlParser parser;

    ValuesRewriter(SqlParser parser) {
        this.parser = parser;
    }

    static boolean isComputedValues(JsonNode tree) {
        return AstNodes.isType(tree, "EXPRESSION_LIST")
                && AstNodes.containsNode(tree, node -> node.has("class") && !AstNodes.isClass(node, "CONSTANT"));
    }

    JsonNode rewriteValues(JsonNode tree) {
        return AstNodes.rewrite(tree, node -> isComputedValues(node) ? Optional.of(toUnnest(node)) : Optional.empty());
    }

    private JsonNode toUnnest(JsonNode values) {
        List<JsonNode> rows = AstNodes.toList(rewriteValues(values.path("values")));
        List<String> items = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (int index = 0; index < rows.getFirst().size(); index++) {
            int columnIndex = index;
            List<String> elements = parser.formatExpressions(
                    rows.stream().map(row -> row.path(columnIndex)).toList());
            items.add("unnest(list_value(" + String.join(", ", elements) + "))");
            names.add("col" + index);
        }
        return parser.parseTableReference("(SELECT %s) AS %s(%s)"
                .formatted(
                        String.join(", ", items),
                        Sql.quoteIdentifier(AstNodes.getRelationName(values)),
                        String.join(", ", names)));
    }
}
