package dev.adaptivequery.conformance.oracle;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import dev.adaptivequery.types.Sql;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.IntStream;

/** The outermost ORDER BY, LIMIT and OFFSET of a query, in DuckDB's syntax tree. */
record ResultModifiers(Database database, JsonNode tree) {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final String MODIFIERS = "/statements/0/node/modifiers";
    private static final String ORDER = "ORDER_MODIFIER";
    private static final String LIMIT = "LIMIT_MODIFIER";

    static ResultModifiers of(Database database, String sql) {
        try {
            return new ResultModifiers(
                    database,
                    JSON.readTree(database.queryValue("SELECT json_serialize_sql(" + Sql.quoteLiteral(sql) + ")")));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isOrdered() {
        return findModifier(tree, ORDER).isPresent();
    }

    boolean hasLimit() {
        return findModifier(tree, LIMIT).isPresent();
    }

    boolean hasOffset() {
        return findModifier(tree, LIMIT)
                .filter(limit -> limit.hasNonNull("offset"))
                .isPresent();
    }

    /** ORDER BY ALL leaves no ties between rows that differ. */
    boolean isOrderedByAll() {
        return findModifier(tree, ORDER)
                .filter(order -> order.at("/orders/0/expression/class").asText().equals("STAR"))
                .isPresent();
    }

    String withOffsetOnly() {
        JsonNode copy = tree.deepCopy();
        findModifier(copy, LIMIT).ifPresent(limit -> limit.putNull("limit"));
        return formatSql(copy);
    }

    /** The query without LIMIT and OFFSET, with ties broken by every output column in the given direction. */
    String withTiesBroken(int columnCount, String direction) {
        String keys = IntStream.rangeClosed(1, columnCount)
                .mapToObj(position -> position + " " + direction)
                .collect(joining(", "));
        ObjectNode tieBreakers = findModifier(of(database, "SELECT 1 ORDER BY " + keys).tree, ORDER)
                .orElseThrow();
        JsonNode copy = tree.deepCopy();
        ArrayNode modifiers = (ArrayNode) copy.at(MODIFIERS);
        modifiers.removeIf(modifier -> modifier.path("type").asText().equals(LIMIT));
        findModifier(copy, ORDER)
                .ifPresentOrElse(
                        order -> order.withArrayProperty("orders").addAll(tieBreakers.withArrayProperty("orders")),
                        () -> modifiers.add(tieBreakers));
        return formatSql(copy);
    }

    private String formatSql(JsonNode statement) {
        return database.queryValue("SELECT json_deserialize_sql(" + Sql.quoteLiteral(statement.toString()) + ")");
    }

    private static Optional<ObjectNode> findModifier(JsonNode statement, String type) {
        return Streams.stream(statement.at(MODIFIERS))
                .filter(modifier -> modifier.path("type").asText().equals(type))
                .map(ObjectNode.class::cast)
                .findFirst();
    }
}
