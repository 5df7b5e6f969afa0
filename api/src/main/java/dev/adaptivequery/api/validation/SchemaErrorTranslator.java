package dev.adaptivequery.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.ValueFormat;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Translates the validator's errors, one for each violated keyword, into one message for each invalid field. */
final class SchemaErrorTranslator {
    private static final int MAX_QUOTED_LENGTH = 60;

    private record Field(String path, FieldSchema schema) {
        Field resolve(NodePath location) {
            Field field = this;
            for (int index = 0; index < location.getNameCount(); index++) {
                field = location.getElement(index) instanceof Integer itemIndex
                        ? new Field(field.path + "[" + itemIndex + "]", field.schema.getItems())
                        : field.getChild(location.getName(index));
            }
            return field;
        }

        Field getChild(String name) {
            return new Field(path + "." + name, schema.getProperty(name));
        }
    }

    private SchemaErrorTranslator() {}

    static List<FieldError> translateErrors(List<Error> errors, FieldSchema rootSchema, String rootPath) {
        Field root = new Field(rootPath, rootSchema);
        Set<FieldError> fieldErrors = new LinkedHashSet<>();
        Set<FieldError> redundantErrors = new HashSet<>();
        for (Error error : errors) {
            Field field = root.resolve(error.getInstanceLocation());
            switch (error.getKeyword()) {
                case "additionalProperties" -> {
                    String suggestion = NameSuggester.findNearest(
                            error.getProperty(), field.schema().getProperties().keySet());
                    fieldErrors.add(new FieldError(
                            field.getChild(error.getProperty()).path(), "unknown field; the nearest is " + suggestion));
                    // A misspelled required field is reported once, as unknown.
                    redundantErrors.add(
                            FieldError.ofMissingField(field.getChild(suggestion).path()));
                }
                case "required" ->
                    fieldErrors.add(FieldError.ofMissingField(
                            field.getChild(error.getProperty()).path()));
                default -> fieldErrors.add(new FieldError(field.path(), describeViolation(error, field.schema())));
            }
        }
        fieldErrors.removeAll(redundantErrors);
        return List.copyOf(fieldErrors);
    }

    private static String describeViolation(Error error, FieldSchema schema) {
        JsonNode value = error.getInstanceNode();
        if (schema.getFormat() != null) {
            return describeMismatch(schema, value);
        }
        String limit = "; the limit is " + error.getSchemaNode();
        return switch (error.getKeyword()) {
            case "minLength", "minItems" -> "must not be empty";
            case "maxLength" -> "has " + value.asText().codePoints().count() + " characters" + limit;
            case "maxItems" -> "has " + value.size() + " items" + limit;
            default -> describeMismatch(schema, value);
        };
    }

    private static String describeMismatch(FieldSchema schema, JsonNode value) {
        boolean needsQuotes = schema.getType().equals("string")
                && schema.getAllowedValues().isEmpty()
                && (value.isNumber() || value.isBoolean());
        return "must be " + describeExpectedValue(schema) + ", not " + describeValue(value)
                + (needsQuotes ? "; put it in quotes" : "");
    }

    private static String describeExpectedValue(FieldSchema schema) {
        ValueFormat format = schema.getFormat();
        if (format != null) {
            return format.getDescription();
        }
        if (!schema.getAllowedValues().isEmpty()) {
            return "one of " + String.join(", ", schema.getAllowedValues());
        }
        String range = " from " + schema.json().path("minimum") + " to "
                + schema.json().path("maximum");
        return switch (schema.getType()) {
            case "object" -> "a map";
            case "array" -> "a list";
            case "string" -> "a string";
            case "integer" -> "an integer" + range;
            case "number" -> "a number" + range;
            case "boolean" -> "true or false";
            default -> throw new IllegalArgumentException("The schema has no type or format: " + schema.json());
        };
    }

    private static String describeValue(JsonNode value) {
        if (value.isContainerNode()) {
            return value.isArray() ? "a list" : "a map";
        }
        String text = value.toString();
        return text.length() > MAX_QUOTED_LENGTH ? text.substring(0, MAX_QUOTED_LENGTH) + "..." : text;
    }
}
