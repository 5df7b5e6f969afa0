package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.adaptivequery.api.schema.ResourceSchema;
import dev.adaptivequery.api.validation.FieldError;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.api.validation.SchemaValidator;
import java.util.List;
import java.util.Map;

/** Converts a spec to and from a JSON tree, and merges such trees. */
public final class SpecJson {

    private static final ObjectMapper MAPPER = new ObjectMapper();

    private SpecJson() {}

    public static ObjectNode toTree(AdaptiveQuerySpec spec) {
        return MAPPER.valueToTree(spec);
    }

    public static AdaptiveQuerySpec toSpec(JsonNode tree) {
        return convert(tree, AdaptiveQuerySpec.class);
    }

    public static <T> T convert(JsonNode tree, Class<T> type) {
        return MAPPER.convertValue(tree, type);
    }

    /** Merges objects field by field. Any other value in {@code overrides} replaces the one in {@code base}. */
    public static ObjectNode merge(ObjectNode base, ObjectNode overrides) {
        ObjectNode merged = base.deepCopy();
        for (Map.Entry<String, JsonNode> entry : overrides.properties()) {
            if (merged.get(entry.getKey()) instanceof ObjectNode baseObject
                    && entry.getValue() instanceof ObjectNode overrideObject) {
                merged.set(entry.getKey(), merge(baseObject, overrideObject));
            } else if (!entry.getValue().isNull() || !merged.has(entry.getKey())) {
                merged.set(entry.getKey(), entry.getValue().deepCopy());
            }
        }
        return merged;
    }

    static AdaptiveQuerySpec parse(String yaml) {
        JsonNode tree;
        try {
            tree = new YAMLMapper().readTree(yaml.isBlank() ? "{}" : yaml);
        } catch (JsonProcessingException e) {
            throw new InvalidSpecException("spec", e.getOriginalMessage());
        }
        List<FieldError> errors = SchemaValidator.validate(ResourceSchema.SPEC, tree, "spec").stream()
                .filter(error -> !error.isMissingField())
                .toList();
        if (!errors.isEmpty()) {
            throw new InvalidSpecException(errors);
        }
        return toSpec(tree);
    }
}
