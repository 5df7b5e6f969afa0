package dev.adaptivequery.api.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view of one field's JSON Schema, for code that navigates the resource's fields. */
public record FieldSchema(JsonNode json) {
    /** The keyword that holds the name of the field's {@link Format}. */
    public static final String FORMAT_KEYWORD = "x-format";

    /** The keyword that is true for a {@link Mutable} field. */
    public static final String MUTABLE_KEYWORD = "x-mutable";

    /** Returns the JSON type, such as {@code string}, or an empty string if the field accepts several types. */
    public String getType() {
        return json.path("type").asText();
    }

    /** Returns the fields of an object in declaration order. A map and a scalar have none. */
    public Map<String, FieldSchema> getProperties() {
        Map<String, FieldSchema> properties = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> entry : json.path("properties").properties()) {
            properties.put(entry.getKey(), new FieldSchema(entry.getValue()));
        }
        return properties;
    }

    public boolean hasProperties() {
        return json.has("properties");
    }

    /** Returns the schema of an object's field or of a map's value. */
    public FieldSchema getProperty(String name) {
        return new FieldSchema(hasProperties() ? json.get("properties").path(name) : json.path("additionalProperties"));
    }

    /** Returns the schema of a list's items. */
    public FieldSchema getItems() {
        return new FieldSchema(json.path("items"));
    }

    public boolean isRequired(String propertyName) {
        return json.path("required").valueStream().map(JsonNode::asText).anyMatch(propertyName::equals);
    }

    public boolean isMutable() {
        return json.path(MUTABLE_KEYWORD).asBoolean();
    }

    public @Nullable JsonNode getDefault() {
        return json.get("default");
    }

    public @Nullable ValueFormat getFormat() {
        return json.has(FORMAT_KEYWORD)
                ? ValueFormat.valueOf(json.get(FORMAT_KEYWORD).asText())
                : null;
    }

    /** Returns an empty list if the values are not restricted. */
    public List<String> getAllowedValues() {
        return json.path("enum").valueStream().map(JsonNode::asText).toList();
    }

    /** Converts the text of an option or SET statement to the field's type. Any other text is returned as a string. */
    public JsonNode parseValue(String text) {
        String type = getType();
        if (type.equals("boolean") && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"))) {
            return BooleanNode.valueOf(Boolean.parseBoolean(text));
        }
        if (!type.equals("string") && text.matches("-?[0-9]{1,15}")) {
            return LongNode.valueOf(Long.parseLong(text));
        }
        if (type.equals("number") && text.matches("-?[0-9]*[.][0-9]+")) {
            return DoubleNode.valueOf(Double.parseDouble(text));
        }
        return TextNode.valueOf(text);
    }
}
