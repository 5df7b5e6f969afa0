package dev.adaptivequery.analyzer.ast;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Prints one batch of syntax trees with DuckDB. DuckDB reads JSON only to a depth of 256, so deeper subtrees are printed
 * separately, and their text replaces a placeholder in that of their parent.
 */
final class SqlPrinter {
    static final String SELECT = "SELECT ";

    private static final int CUT_DEPTH = 128;

    /** The expressions that a column reference can replace. */
    private static final Set<String> CUT_CLASSES =
            Set.of("FUNCTION", "OPERATOR", "CAST", "CASE", "COMPARISON", "CONJUNCTION", "BETWEEN");

    private final Session session;
    private final ObjectNode emptySelect;

    /** It is random, so that no text of the query can be taken for a placeholder. */
    private final String placeholderPrefix =
            "__aq_" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + "_";

    private final List<JsonNode> queries = new ArrayList<>();

    SqlPrinter(Session session, ObjectNode emptySelect) {
        this.session = session;
        this.emptySelect = emptySelect;
    }

    static ObjectNode createSelect(ObjectNode emptySelect, JsonNode expression) {
        ObjectNode query = JsonNodeFactory.instance.objectNode().setAll(emptySelect);
        query.putArray("select_list").add(expression);
        return query;
    }

    List<String> printQueries(List<JsonNode> trees) {
        queries.addAll(trees);
        List<String> documents = new ArrayList<>();
        for (int index = 0; index < queries.size(); index++) {
            ObjectNode document = JsonNodeFactory.instance.objectNode().put("error", false);
            document.putArray("statements").addObject().set("node", cutSubtrees(queries.get(index), 0));
            documents.add(new String(Json.write(document), StandardCharsets.UTF_8));
        }
        List<String> texts = new ArrayList<>(session.queryRepeatedly(
                "SELECT json_deserialize_sql(unnest(string_split(?::VARCHAR, chr(10))))",
                row -> row.getString(1),
                String.join("\n", documents)));
        if (texts.size() > trees.size()) {
            Pattern placeholder =
                    Pattern.compile(SELECT + placeholderPrefix + "q(\\d+)|" + placeholderPrefix + "e(\\d+)");
            // A subtree follows its parent.
            for (int index = texts.size() - 1; index >= 0; index--) {
                texts.set(
                        index,
                        placeholder
                                .matcher(texts.get(index))
                                .replaceAll(match -> Matcher.quoteReplacement(
                                        match.group(1) != null
                                                ? texts.get(Integer.parseInt(match.group(1)))
                                                : "("
                                                        + texts.get(Integer.parseInt(match.group(2)))
                                                                .substring(SELECT.length())
                                                        + ")")));
            }
        }
        return texts.subList(0, trees.size());
    }

    /** Returns {@code tree} itself if it is shallow, and otherwise a copy with placeholders. */
    private JsonNode cutSubtrees(JsonNode tree, int depth) {
        if (depth > CUT_DEPTH && AstNodes.isQuery(tree)) {
            queries.add(tree);
            return createSelect(emptySelect, createPlaceholder("q"));
        }
        if (depth > CUT_DEPTH && CUT_CLASSES.contains(AstNodes.getText(tree, "class"))) {
            queries.add(createSelect(emptySelect, AstNodes.removeAlias(tree)));
            return createPlaceholder("e").put("alias", AstNodes.getText(tree, "alias"));
        }
        if (!isDeeperThan(tree, CUT_DEPTH - depth)) {
            return tree;
        }
        if (tree.isArray()) {
            ArrayNode copy = JsonNodeFactory.instance.arrayNode();
            tree.forEach(element -> copy.add(cutSubtrees(element, depth + 1)));
            return copy;
        }
        ObjectNode copy = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> field : tree.properties()) {
            // A table function's call is not an expression, so only its arguments can be cut.
            int fieldDepth = field.getKey().equals("function") ? Math.min(depth + 1, CUT_DEPTH) : depth + 1;
            copy.set(field.getKey(), cutSubtrees(field.getValue(), fieldDepth));
        }
        return copy;
    }

    private static boolean isDeeperThan(JsonNode tree, int depth) {
        for (JsonNode child : tree) {
            if (depth <= 0 || isDeeperThan(child, depth - 1)) {
                return true;
            }
        }
        return false;
    }

    private ObjectNode createPlaceholder(String kind) {
        return (ObjectNode) AstNodes.createColumnReference(placeholderPrefix + kind + (queries.size() - 1));
    }
}
