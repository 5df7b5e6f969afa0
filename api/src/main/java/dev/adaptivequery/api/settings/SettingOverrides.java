package dev.adaptivequery.api.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.api.validation.FieldError;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.api.validation.SchemaValidator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One precedence level of {@code key = value} overrides of a spec: the {@code --conf} options, or the SET statements.
 */
public final class SettingOverrides {
    private record Assignment(String field, JsonNode value) {}

    private final Map<String, Assignment> fallbacks = new LinkedHashMap<>();
    private final Map<String, Assignment> assignments = new LinkedHashMap<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /**
     * @param source the origin of the setting, such as {@code --conf}, for error messages
     * @throws InvalidSpecException if {@code key} is unknown or {@code text} is not valid for its field
     */
    public void set(String source, String key, String text) {
        String reason = SettingKeys.IGNORED.get(key);
        if (reason != null) {
            warnings.add("Ignored " + key + ": " + reason + ".");
            return;
        }
        String field = resolveField(source, key);
        FieldSchema schema = SettingKeys.getFieldSchema(field);
        JsonNode value = schema.parseValue(text);
        List<FieldError> errors = SchemaValidator.validate(schema, value, key);
        if (!errors.isEmpty()) {
            throw new InvalidSpecException(source, key + " " + errors.getFirst().message());
        }
        getLayer(key).put(field, new Assignment(field, value));
    }

    /** Returns one sentence for each key that was ignored. */
    public List<String> getWarnings() {
        return List.copyOf(warnings);
    }

    public ObjectNode applyTo(ObjectNode spec) {
        ObjectNode layer = JsonNodeFactory.instance.objectNode();
        Stream.concat(fallbacks.values().stream(), assignments.values().stream())
                .forEach(assignment -> {
                    String pointer = "/" + assignment.field().replace('.', '/');
                    int lastSlashIndex = pointer.lastIndexOf('/');
                    ObjectNode parent =
                            lastSlashIndex == 0 ? layer : layer.withObject(pointer.substring(0, lastSlashIndex));
                    parent.set(pointer.substring(lastSlashIndex + 1), assignment.value());
                });
        return SpecJson.merge(spec, layer);
    }

    void reset(String source, String key) {
        if (!SettingKeys.IGNORED.containsKey(key)) {
            getLayer(key).remove(resolveField(source, key));
        }
    }

    void resetAll() {
        fallbacks.clear();
        assignments.clear();
    }

    private Map<String, Assignment> getLayer(String key) {
        return SettingKeys.FALLBACK_KEYS.stream().anyMatch(key::equalsIgnoreCase) ? fallbacks : assignments;
    }

    private static String resolveField(String source, String key) {
        String field = SettingKeys.FIELDS.get(key);
        if (field == null) {
            throw new InvalidSpecException(source, SettingKeys.describeUnknownKey(key, _ -> true));
        }
        return field;
    }
}
