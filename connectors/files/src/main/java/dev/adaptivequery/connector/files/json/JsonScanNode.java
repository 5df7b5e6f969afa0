package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.BIGINT;
import static dev.adaptivequery.types.PrimitiveType.BOOLEAN;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import dev.adaptivequery.connector.files.json.JsonMapping.ArrayMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.FieldMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.MapMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ObjectMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.RawMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ScalarMapping;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Type;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link JsonScanner} expects at one path of a {@link JsonMapping}, with its mutable state for that path. */
final class JsonScanNode {
    /** Bounds the memory for objects whose keys are data. */
    private static final int MAX_CACHED_KEY_COUNT = 10_000;

    enum Kind {
        /** A value that is not projected. */
        IGNORED,
        /** Only null is valid, as for a key that the mapping lacks. */
        NULL,
        /** Any value, which is read as its text. */
        TEXT,
        BIGINT,
        BOOLEAN,
        INFERRED_DOUBLE,
        DECLARED_DOUBLE,
        OTHER_SCALAR,
        ARRAY,
        MAP,
        OBJECT
    }

    /** A key of an object as it is spelled in the file, with the punctuation and whitespace around it. */
    static final class Key {
        final int length;

        /** The bytes in little-endian order, which are faster to compare eight at a time. */
        final long[] words;

        final long lastWordMask;

        final JsonScanNode value;

        /** The key that last followed this one. Most records have their keys in the same order. */
        @Nullable
        Key successor;

        private Key(byte[] bytes, JsonScanNode value) {
            length = bytes.length;
            words = new long[Math.ceilDiv(length, Long.BYTES)];
            for (int index = 0; index < length; index++) {
                words[index / Long.BYTES] |= (bytes[index] & 0xFFL) << (index % Long.BYTES * Byte.SIZE);
            }
            lastWordMask = -1L >>> ((words.length * Long.BYTES - length) * Byte.SIZE);
            this.value = value;
        }
    }

    final Kind kind;
    final boolean acceptsScalars;

    /** The node of an array's elements or a map's values. For other kinds it is this node. */
    final JsonScanNode child;

    /** Precedes the first key of an object. */
    final Key head = new Key(new byte[0], this);

    /** The number of the last object that had a value for this field. */
    long objectNumber;

    /** Whether a value needs more than DuckDB's own conversion. */
    boolean requiresParser;

    private final Map<String, JsonScanNode> fieldsByKey = new HashMap<>();
    private final Map<String, FieldMapping> fieldsByName = new HashMap<>();
    private final Map<String, Key> keysBySpelling = new HashMap<>();
    private boolean closed;

    private JsonScanNode(Kind kind, @Nullable JsonScanNode child) {
        this.kind = kind;
        acceptsScalars = kind != Kind.NULL && kind != Kind.ARRAY && kind != Kind.MAP && kind != Kind.OBJECT;
        this.child = child == null ? this : child;
    }

    /** @param scalars receives the node and type of each scalar */
    static JsonScanNode of(JsonMapping mapping, Map<JsonScanNode, Type> scalars) {
        return switch (mapping) {
            case ScalarMapping(ValueParser parser) -> {
                JsonScanNode node = new JsonScanNode(getScalarKind(parser), null);
                scalars.put(node, parser.type());
                yield node;
            }
            case RawMapping _ -> new JsonScanNode(Kind.TEXT, null);
            case ArrayMapping(JsonMapping element) -> new JsonScanNode(Kind.ARRAY, of(element, scalars));
            case MapMapping(ValueParser _, JsonMapping value) -> new JsonScanNode(Kind.MAP, of(value, scalars));
            case ObjectMapping object -> {
                JsonScanNode node = new JsonScanNode(Kind.OBJECT, null);
                node.closed = object.closed();
                for (FieldMapping field : object.fields()) {
                    JsonScanNode value = of(field.value(), scalars);
                    field.keys().forEach(key -> node.fieldsByKey.put(key, value));
                    node.fieldsByName.put(Column.normalizeName(field.name()), field);
                }
                yield node;
            }
        };
    }

    private static Kind getScalarKind(ValueParser parser) {
        Type type = parser.type();
        if (type == DOUBLE) {
            return parser.declared() ? Kind.DECLARED_DOUBLE : Kind.INFERRED_DOUBLE;
        }
        return Map.<Type, Kind>of(VARCHAR, Kind.TEXT, BIGINT, Kind.BIGINT, BOOLEAN, Kind.BOOLEAN)
                .getOrDefault(type, Kind.OTHER_SCALAR);
    }

    /** Returns the key that {@code text} spells from {@code start} to {@code end}, and that has its first quote at {@code quoteIndex}. */
    Key resolveKey(byte[] text, int start, int quoteIndex, int end) throws IOException {
        String spelling = new String(text, start, end - start, ISO_8859_1);
        Key key = keysBySpelling.get(spelling);
        if (key == null) {
            if (keysBySpelling.size() == MAX_CACHED_KEY_COUNT) {
                keysBySpelling.values().forEach(cached -> cached.successor = null);
                keysBySpelling.clear();
            }
            try (JsonParser parser = JsonSampler.PARSERS.createParser(text, quoteIndex, end - quoteIndex)) {
                key = new Key(spelling.getBytes(ISO_8859_1), resolveField(parser.nextTextValue()));
            }
            keysBySpelling.put(spelling, key);
        }
        return key;
    }

    private JsonScanNode resolveField(String key) {
        JsonScanNode field = fieldsByKey.get(key);
        if (field != null) {
            return field;
        }
        FieldMapping similarField = fieldsByName.get(Column.normalizeName(key));
        boolean rejected =
                closed || (similarField != null && !similarField.ignoredKeys().contains(key));
        return new JsonScanNode(rejected ? Kind.NULL : Kind.IGNORED, null);
    }
}
