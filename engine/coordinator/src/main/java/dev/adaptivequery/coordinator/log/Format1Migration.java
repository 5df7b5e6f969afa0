package dev.adaptivequery.coordinator.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.RedactableText;
import java.util.stream.Stream;

/**
 * Converts a log entry of format 1, which release 0.1.0 wrote, to format 2. Format 1 has one planning step and one
 * result. The conversion happens in memory on every read; stored objects are never rewritten.
 */
final class Format1Migration {
    private static final int PROTOCOL_VERSION = 1;

    private Format1Migration() {}

    /**
     * @param previousState the state after all earlier entries
     * @throws IllegalArgumentException if a field of format 1 is missing
     */
    static byte[] migrate(byte[] json, QueryState previousState) {
        ObjectNode stored = Json.read(json, ObjectNode.class).put("format", 2);
        ObjectNode entry = getObject(stored, "entry");
        switch (entry.required("@type").asText()) {
            case "Started" -> {
                entry.put("protocolVersion", PROTOCOL_VERSION);
                replaceWithList(getObject(entry, "query"), "output", "outputs");
            }
            case "Planned" -> migratePlanned(entry);
            case "StageFinished", "Replanned" -> migrateStep(getObject(entry, "step"), getResultColumns(previousState));
            case "ResultStaged" -> entry.put("resultIndex", 0);
            case "Ended" -> {
                replaceWithList(entry, "output", "commits");
                migrateText(entry, "message");
            }
            default -> {}
        }
        Stream.concat(
                        Stream.ofNullable(entry.get("tally")),
                        entry.path("unfinished").valueStream())
                .forEach(metrics -> migrateText((ObjectNode) metrics, "lastError"));
        return Json.write(stored);
    }

    private static void migratePlanned(ObjectNode entry) {
        entry.put("stepIndex", 0);
        getObject(entry, "result").putArray("writePlans");
        ObjectNode query = getObject(getObject(entry, "result").put("finalStep", true), "query");
        JsonNode resultColumns = removeField(query, "resultColumns");
        migratePlan(getObject(query, "plan"), resultColumns);
        migrateStep(getObject(entry, "step"), resultColumns);
    }

    /** Format 1 stores the result's columns only in the Planned entry. */
    private static JsonNode getResultColumns(QueryState state) {
        LogEntry.Planned planned =
                state.getPlanned().orElseThrow(() -> new IllegalArgumentException("The log has no Planned entry"));
        return Json.getMapper().valueToTree(planned.result().query().getResultColumns(0));
    }

    private static void migrateStep(ObjectNode step, JsonNode resultColumns) {
        migratePlan(getObject(getObject(step, "remaining"), "plan"), resultColumns);
        step.required("launched").forEach(stage -> migrateSink(getObject(stage, "sink")));
    }

    /** The single root becomes the child of a TableWrite node. */
    private static void migratePlan(ObjectNode plan, JsonNode resultColumns) {
        ObjectNode write =
                plan.putArray("roots").addObject().put("node", "TableWrite").put("resultIndex", 0);
        write.set("child", removeField(plan, "root"));
        write.set("resultColumns", resultColumns);
    }

    /** In format 1, a sink without a partitioning writes the result. */
    private static void migrateSink(ObjectNode sink) {
        if (sink.required("partitioning").isNull()) {
            sink.retain("resultColumns").put("@type", "ResultSink").put("resultIndex", 0);
        } else {
            sink.put("@type", "ShuffleSink").remove("resultColumns");
        }
    }

    /** Release 0.1.0 has already published each logged message in the status, so nothing is left to redact. */
    private static void migrateText(ObjectNode parent, String fieldName) {
        JsonNode value = parent.required(fieldName);
        if (value.isTextual()) {
            parent.putPOJO(fieldName, RedactableText.ofSafe(value.textValue()));
        }
    }

    /** A null value becomes an empty list. */
    private static void replaceWithList(ObjectNode parent, String fieldName, String listFieldName) {
        JsonNode value = removeField(parent, fieldName);
        ArrayNode list = parent.putArray(listFieldName);
        if (!value.isNull()) {
            list.add(value);
        }
    }

    private static JsonNode removeField(ObjectNode parent, String fieldName) {
        JsonNode value = parent.required(fieldName);
        parent.remove(fieldName);
        return value;
    }

    private static ObjectNode getObject(JsonNode parent, String fieldName) {
        if (parent.path(fieldName) instanceof ObjectNode object) {
            return object;
        }
        throw new IllegalArgumentException("Field " + fieldName + " is not an object");
    }
}
