package dev.adaptivequery.api.generated;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.schema.AllowedValues;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.Format;
import dev.adaptivequery.api.schema.Mutable;
import dev.adaptivequery.api.schema.ValueFormat;
import java.lang.reflect.RecordComponent;
import java.util.List;

/**
 * Adds what Fabric8's annotations cannot express to a generated schema: {@link Format}, {@link AllowedValues}, {@link
 * Mutable}, the ranges of Java's integer types, and the declaration order of fields and enum constants.
 */
final class SchemaCompleter {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final String PRESERVE_UNKNOWN_FIELDS = "x-kubernetes-preserve-unknown-fields";
    private static final String NUMBER = "[0-9]+([.][0-9]+)?";
    private static final String POSITIVE_NUMBER = "([1-9][0-9]*([.][0-9]+)?|0[.]0*[1-9][0-9]*)";
    private static final String SIZE_UNIT = " ?([kKmMgGtTpP]i?)?[bB]?";
    private static final int MAX_QUANTITY_LENGTH = 40;
    private static final int MAX_CORE_COUNT = 999;

    private SchemaCompleter() {}

    /** @param boundIntegers whether integers are limited to the range that their Java types can deserialize */
    static void completeSchema(ObjectNode schema, Class<?> type, boolean boundIntegers) {
        completeSchema(schema, MAPPER.constructType(type), boundIntegers);
    }

    private static void completeSchema(ObjectNode schema, JavaType type, boolean boundIntegers) {
        for (String keyword : List.of("minimum", "maximum", "default")) {
            if (schema.path(keyword).canConvertToExactIntegral()) {
                schema.put(keyword, schema.get(keyword).asLong());
            }
        }
        if (schema.has("properties")) {
            completeProperties(schema, type, boundIntegers);
        } else if (schema.get("items") instanceof ObjectNode items) {
            completeSchema(items, type.getContentType(), boundIntegers);
        } else if (type.isEnumType()) {
            setAllowedValues(schema, type.getRawClass().getEnumConstants());
        } else if (boundIntegers && schema.path("type").asText().equals("integer")) {
            long max = type.hasRawClass(Long.class) ? ValueFormat.MAX_SAFE_INTEGER : Integer.MAX_VALUE;
            schema.putIfAbsent("minimum", LongNode.valueOf(-max));
            schema.putIfAbsent("maximum", LongNode.valueOf(max));
        }
    }

    private static void completeProperties(ObjectNode schema, JavaType type, boolean boundIntegers) {
        ObjectNode properties = schema.withObjectProperty("properties");
        for (BeanPropertyDefinition property :
                MAPPER.getSerializationConfig().introspect(type).findProperties()) {
            if (properties.get(property.getName()) instanceof ObjectNode field) {
                completeSchema(field, property.getPrimaryType(), boundIntegers);
            }
        }
        if (type.isRecordType()) {
            ObjectNode orderedProperties = schema.putObject("properties");
            for (RecordComponent component : type.getRawClass().getRecordComponents()) {
                ObjectNode field = (ObjectNode) properties.get(component.getName());
                applyAnnotations(field, component);
                orderedProperties.set(component.getName(), field);
            }
        }
    }

    private static void applyAnnotations(ObjectNode schema, RecordComponent component) {
        Format format = component.getAnnotation(Format.class);
        if (format != null) {
            applyFormat(schema, format.value());
        }
        AllowedValues allowedValues = component.getAnnotation(AllowedValues.class);
        if (allowedValues != null) {
            setAllowedValues(schema, allowedValues.value());
        }
        if (component.isAnnotationPresent(Mutable.class)) {
            schema.put(FieldSchema.MUTABLE_KEYWORD, true);
        }
    }

    private static void setAllowedValues(ObjectNode schema, Object[] values) {
        schema.set("enum", MAPPER.valueToTree(values));
    }

    private static void applyFormat(ObjectNode schema, ValueFormat format) {
        schema.put(FieldSchema.FORMAT_KEYWORD, format.name());
        long maxSize = ValueFormat.MAX_SAFE_INTEGER;
        switch (format) {
            case SIZE -> setIntOrString(schema, POSITIVE_NUMBER + SIZE_UNIT, 1, maxSize);
            case THRESHOLD -> setIntOrString(schema, NUMBER + SIZE_UNIT, 0, maxSize);
            case BROADCAST_THRESHOLD -> setIntOrString(schema, "auto|-1[bB]?|" + NUMBER + SIZE_UNIT, -1, maxSize);
            case PARTITION_COUNT ->
                setIntOrString(schema, "auto|[1-9][0-9]{0,4}|100000", 1, ValueFormat.MAX_PARTITION_COUNT);
            case CPU -> {
                excludeObjectsAndBooleans(schema);
                excludeType(schema, "minItems", "maxItems");
                setPattern(schema, "[1-9][0-9]{0,5}m|[1-9][0-9]{0,2}([.][0-9]+)?|0?[.]0*[1-9][0-9]*");
                schema.put("minimum", 0).put("exclusiveMinimum", true).put("maximum", MAX_CORE_COUNT);
            }
            case NAME_LIST -> {
                excludeObjectsAndBooleans(schema);
                excludeType(schema, "minimum", "maximum");
            }
            case VALUE_MAP -> schema.put("type", "object");
        }
    }

    private static void setIntOrString(ObjectNode schema, String pattern, long minimum, long maximum) {
        schema.remove(PRESERVE_UNKNOWN_FIELDS);
        setPattern(schema, pattern);
        schema.put("x-kubernetes-int-or-string", true).put("minimum", minimum).put("maximum", maximum);
    }

    private static void setPattern(ObjectNode schema, String pattern) {
        schema.put("pattern", "^(" + pattern + ")$").put("maxLength", MAX_QUANTITY_LENGTH);
    }

    private static void excludeObjectsAndBooleans(ObjectNode schema) {
        excludeType(schema, "minProperties", "maxProperties");
        schema.putObject("not").putArray("enum").add(true).add(false);
    }

    /**
     * A structural schema cannot list several types. A bound applies only to values of its own type, so an empty range
     * excludes that type.
     */
    private static void excludeType(ObjectNode schema, String minKeyword, String maxKeyword) {
        schema.put(minKeyword, 1).put(maxKeyword, 0);
    }
}
