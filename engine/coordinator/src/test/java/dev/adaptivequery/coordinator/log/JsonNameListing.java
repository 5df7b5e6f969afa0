package dev.adaptivequery.coordinator.log;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import dev.adaptivequery.types.Json;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Lists every JSON property, subtype name and enum constant that Jackson can write for some root types. An object is
 * named by its subtype name, or else by the first path that reaches it, so no line depends on a Java name.
 */
final class JsonNameListing {
    private final ObjectMapper mapper = Json.getMapper();
    private final SerializerProvider serializers = mapper.getSerializerProviderInstance();
    private final Map<JavaType, String> objectNames = new HashMap<>();
    private final Deque<JavaType> pendingObjects = new ArrayDeque<>();
    private final SortedMap<String, String> descriptions = new TreeMap<>();

    void addRoot(String name, Class<?> rootClass) throws JsonMappingException {
        registerObject(name, mapper.constructType(rootClass));
        while (!pendingObjects.isEmpty()) {
            JavaType type = pendingObjects.removeFirst();
            SortedMap<String, JavaType> properties = new TreeMap<>();
            for (PropertyWriter property :
                    (Iterable<PropertyWriter>) serializers.findValueSerializer(type)::properties) {
                properties.put(objectNames.get(type) + "." + property.getName(), property.getType());
            }
            for (Map.Entry<String, JavaType> property : properties.entrySet()) {
                addDescription(property.getKey(), describeType(property.getKey(), property.getValue()));
            }
        }
    }

    List<String> getLines() {
        return descriptions.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + entry.getValue())
                .toList();
    }

    private void addDescription(String path, String description) {
        if (descriptions.put(path, description) != null) {
            throw new IllegalStateException("Two types have the path " + path);
        }
    }

    private String describeType(String path, JavaType type) throws JsonMappingException {
        if (type.isMapLikeType()) {
            return "map of " + describeType(path, type.getKeyType()) + " to "
                    + describeType(path, type.getContentType());
        }
        if (type.isContainerType()) {
            return "list of " + describeType(path, type.getContentType());
        }
        if (type.isEnumType()) {
            return Arrays.stream(type.getRawClass().getEnumConstants())
                    .map(constant -> mapper.valueToTree(constant).asText())
                    .sorted()
                    .toList()
                    .toString();
        }
        TypeSerializer typeSerializer = serializers.findTypeSerializer(type);
        if (typeSerializer != null) {
            return describeSubtypes(path, type, typeSerializer);
        }
        boolean isObject = serializers.findValueSerializer(type) instanceof BeanSerializerBase;
        return isObject ? "{" + registerObject(path, type) + "}" : "scalar";
    }

    private String describeSubtypes(String path, JavaType baseType, TypeSerializer typeSerializer) {
        if (!objectNames.containsKey(baseType)) {
            SortedMap<String, JavaType> subtypes = new TreeMap<>();
            streamConcreteClasses(baseType.getRawClass())
                    .forEach(subclass -> subtypes.put(
                            typeSerializer.getTypeIdResolver().idFromValueAndType(null, subclass),
                            mapper.constructType(subclass)));
            subtypes.forEach(this::registerObject);
            objectNames.putIfAbsent(baseType, path);
            addDescription(
                    path + "." + typeSerializer.getPropertyName(),
                    subtypes.keySet().toString());
        }
        return "{" + objectNames.get(baseType) + "}";
    }

    private static Stream<Class<?>> streamConcreteClasses(Class<?> type) {
        return type.isInterface()
                ? Arrays.stream(type.getPermittedSubclasses()).flatMap(JsonNameListing::streamConcreteClasses)
                : Stream.of(type);
    }

    /** Returns the object's name, which is {@code name} unless the object is already registered. */
    private String registerObject(String name, JavaType type) {
        if (objectNames.putIfAbsent(type, name) == null) {
            pendingObjects.addLast(type);
        }
        return objectNames.get(type);
    }
}
