package dev.adaptivequery.analyzer.ast;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Longs;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads and builds the JSON syntax trees of {@code json_serialize_sql}. */
public final class AstNodes {
    private AstNodes() {}

    public static String getText(JsonNode tree, String field) {
        JsonNode value = tree.get(field);
        return value == null ? "" : value.asText("");
    }

    public static boolean hasField(JsonNode tree, String field) {
        JsonNode value = tree.path(field);
        return value.isContainerNode() ? !value.isEmpty() : !value.isMissingNode() && !value.isNull();
    }

    public static List<JsonNode> toList(JsonNode array) {
        List<JsonNode> elements = new ArrayList<>();
        array.forEach(elements::add);
        return elements;
    }

    public static List<String> toTextList(JsonNode array) {
        return toList(array).stream().map(JsonNode::asText).toList();
    }

    public static boolean isClass(JsonNode tree, String name) {
        return getText(tree, "class").equals(name);
    }

    public static boolean isType(JsonNode tree, String name) {
        return getText(tree, "type").equals(name);
    }

    /** The name of the called function in lower case; empty for anything but a call. */
    public static String getFunctionName(JsonNode tree) {
        return isClass(tree, "FUNCTION") ? normalizeName(getText(tree, "function_name")) : "";
    }

    public static List<JsonNode> getArguments(JsonNode call) {
        return toList(call.path("arguments")).stream()
                .map(argument -> argument.path("expression"))
                .toList();
    }

    public static List<JsonNode> extractConjuncts(JsonNode condition) {
        return isType(condition, "CONJUNCTION_AND")
                ? toList(condition.path("children")).stream()
                        .flatMap(child -> extractConjuncts(child).stream())
                        .toList()
                : List.of(condition);
    }

    /** The text of a constant under any casts. */
    public static Optional<String> getConstantText(JsonNode tree) {
        if (isClass(tree, "CAST")) {
            return getConstantText(tree.path("child"));
        }
        return isClass(tree, "CONSTANT") && hasField(tree.path("literal"), "text")
                ? Optional.of(getText(tree.path("literal"), "text"))
                : Optional.empty();
    }

    public static Optional<Long> getIntegerConstant(JsonNode tree) {
        return getConstantText(tree).map(Longs::tryParse);
    }

    public static boolean isQuery(JsonNode tree) {
        return isType(tree, "SELECT_NODE") || isType(tree, "SET_OPERATION_NODE");
    }

    /** DuckDB compares names without regard to case. */
    public static String normalizeName(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Every object in the tree that matches, parents first. */
    public static List<JsonNode> findAll(JsonNode tree, Predicate<JsonNode> matches) {
        List<JsonNode> found = new ArrayList<>();
        collectMatches(tree, matches, found);
        return found;
    }

    private static void collectMatches(JsonNode tree, Predicate<JsonNode> matches, List<JsonNode> found) {
        if (tree.isObject() && matches.test(tree)) {
            found.add(tree);
        }
        for (JsonNode child : tree) {
            if (child instanceof ContainerNode<?>) {
                collectMatches(child, matches, found);
            }
        }
    }

    /** A copy in which the outermost objects that have a replacement are replaced. */
    public static JsonNode rewrite(JsonNode tree, Function<JsonNode, Optional<JsonNode>> replacement) {
        if (tree.isArray()) {
            ArrayNode copy = JsonNodeFactory.instance.arrayNode();
            tree.forEach(element -> copy.add(rewrite(element, replacement)));
            return copy;
        }
        if (!tree.isObject()) {
            return tree;
        }
        return replacement.apply(tree).orElseGet(() -> rewriteFields(tree, replacement));
    }

    public static ObjectNode rewriteFields(JsonNode tree, Function<JsonNode, Optional<JsonNode>> replacement) {
        ObjectNode copy = JsonNodeFactory.instance.objectNode();
        tree.properties().forEach(field -> copy.set(field.getKey(), rewrite(field.getValue(), replacement)));
        return copy;
    }

    public static JsonNode createColumnReference(String column) {
        ObjectNode reference =
                JsonNodeFactory.instance.objectNode().put("class", "COLUMN_REF").put("type", "COLUMN_REF");
        reference.putArray("column_names").add(column);
        return reference;
    }

    /** Creates the expression {@code (struct).field}. */
    public static JsonNode createFieldAccess(JsonNode struct, String field) {
        ObjectNode access =
                JsonNodeFactory.instance.objectNode().put("class", "OPERATOR").put("type", "STRUCT_EXTRACT");
        access.putArray("children")
                .add(struct)
                .addObject()
                .put("class", "CONSTANT")
                .put("type", "VALUE_CONSTANT")
                .putObject("literal")
                .put("kind", "STRING")
                .put("text", field);
        return access;
    }

    /** Returns the tree without its alias, so that equal expressions have equal trees. */
    public static JsonNode removeAlias(JsonNode tree) {
        return getText(tree, "alias").isEmpty()
                ? tree
                : JsonNodeFactory.instance
                        .objectNode()
                        .<ObjectNode>setAll((ObjectNode) tree)
                        .put("alias", "");
    }

    /** Like {@link #findAll}, without aliases and duplicates. */
    public static List<JsonNode> findDistinct(JsonNode tree, Predicate<JsonNode> matches) {
        return findAll(tree, matches).stream()
                .map(AstNodes::removeAlias)
                .distinct()
                .toList();
    }

    /** Returns a copy of {@code tree} in which each of the {@code expressions} references the column at its index. */
    public static JsonNode replaceWithColumns(JsonNode tree, List<JsonNode> expressions, List<Column> columns) {
        Map<JsonNode, Column> columnsByExpression = new HashMap<>();
        for (int index = 0; index < expressions.size(); index++) {
            columnsByExpression.putIfAbsent(expressions.get(index), columns.get(index));
        }
        return rewrite(
                tree,
                node -> node.has("class")
                        ? Optional.ofNullable(columnsByExpression.get(removeAlias(node)))
                                .map(column -> createColumnReference(column.name()))
                        : Optional.empty());
    }

    /** The name by which columns of a table reference are qualified. */
    public static String getRelationName(JsonNode table) {
        return getText(table, "alias").isEmpty() ? getText(table, "table_name") : getText(table, "alias");
    }

    /** Ignores the binary collation, with which DuckDB's exporter marks plain string keys. */
    public static boolean isCollation(JsonNode tree) {
        return hasField(tree, "collation")
                && !Set.of("", "c", "binary").contains(normalizeName(getText(tree, "collation")));
    }

    public static boolean containsNode(JsonNode tree, Predicate<JsonNode> matches) {
        if (tree.isObject() && matches.test(tree)) {
            return true;
        }
        for (JsonNode child : tree) {
            if (child instanceof ContainerNode<?> && containsNode(child, matches)) {
                return true;
            }
        }
        return false;
    }
}
