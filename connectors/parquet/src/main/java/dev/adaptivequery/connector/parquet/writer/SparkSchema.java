package dev.adaptivequery.connector.parquet.writer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.types.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the JSON schema that Spark stores in a footer. */
final class SparkSchema {
    private SparkSchema() {}

    /** Returns the leaf types of each top-level column, or nothing if the Parquet types say as much. */
    static Map<String, List<WriterType>> parseColumns(String json) {
        if (!json.contains("\"interval ") && !json.contains("\"variant\"")) {
            return Map.of();
        }
        Map<String, List<WriterType>> columns = new HashMap<>();
        try {
            for (JsonNode field : Json.getMapper().readTree(json).path("fields")) {
                columns.put(
                        field.path("name").asText(),
                        listLeaves(field.path("type")).toList());
            }
        } catch (JsonProcessingException _) {
            // Spark also falls back to the Parquet schema.
            return Map.of();
        }
        return columns;
    }

    private static Stream<WriterType> listLeaves(JsonNode type) {
        return switch (type.path("type").asText()) {
            case "struct" -> type.path("fields").valueStream().flatMap(field -> listLeaves(field.path("type")));
            case "array" -> listLeaves(type.path("elementType"));
            case "map" -> Stream.concat(listLeaves(type.path("keyType")), listLeaves(type.path("valueType")));
            case "udt" -> listLeaves(type.path("sqlType"));
            default -> Stream.of(parseLeaf(type.asText()));
        };
    }

    private static WriterType parseLeaf(String name) {
        if (name.startsWith("interval year") || name.startsWith("interval month")) {
            return WriterType.YEAR_MONTH_INTERVAL;
        }
        if (name.startsWith("interval ")) {
            return WriterType.DAY_TIME_INTERVAL;
        }
        return name.equals("variant") ? WriterType.VARIANT : WriterType.OTHER;
    }
}
