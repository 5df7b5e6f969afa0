package dev.adaptivequery.analyzer.ast;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** Builds queries over a part of a statement, which can read the CTEs that are visible in that part. */
public record CteScopes(SqlParser parser, JsonNode statement) {
    /**
     * @param query has no CTEs, and is modified
     * @param part a node of the statement, by identity
     */
    public ObjectNode addVisibleCtes(ObjectNode query, JsonNode part) {
        return addCtesOnPath(query, statement, part).orElseThrow();
    }

    /** @param template a query whose FROM clause is a subquery, which {@code subquery} replaces */
    public ObjectNode selectFrom(String template, JsonNode subquery) {
        ObjectNode query = (ObjectNode) parser.parseQuery(template);
        ((ObjectNode) query.path("from_table").path("subquery")).set("node", subquery);
        return query;
    }

    /** Returns empty if {@code tree} does not contain {@code part}. */
    @SuppressWarnings("ReferenceEquality") // Equal parts can be in different scopes.
    private Optional<ObjectNode> addCtesOnPath(ObjectNode query, JsonNode tree, JsonNode part) {
        if (tree == part) {
            return Optional.of(query);
        }
        JsonNode cteMap = tree.path("cte_map");
        List<JsonNode> ctes = AstNodes.toList(cteMap.path("map"));
        for (int index = 0; index < ctes.size(); index++) {
            Optional<ObjectNode> inner = addCtesOnPath(query, ctes.get(index), part);
            if (inner.isPresent()) {
                return Optional.of(addCtes(inner.get(), ctes.subList(0, index)));
            }
        }
        for (JsonNode child : tree) {
            Optional<ObjectNode> inner = child == cteMap ? Optional.empty() : addCtesOnPath(query, child, part);
            if (inner.isPresent()) {
                return Optional.of(addCtes(inner.get(), ctes));
            }
        }
        return Optional.empty();
    }

    /** Each scope gets its own query, because an inner CTE can have the name of an outer one. */
    private ObjectNode addCtes(ObjectNode query, List<JsonNode> ctes) {
        if (ctes.isEmpty()) {
            return query;
        }
        ObjectNode outer =
                AstNodes.hasField(query.path("cte_map"), "map") ? selectFrom("FROM (SELECT 1)", query) : query;
        ((ArrayNode) outer.path("cte_map").path("map")).addAll(ctes);
        return outer;
    }
}
