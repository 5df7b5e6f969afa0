package dev.adaptivequery.connector.files.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.adaptivequery.connector.files.json.JsonMapping.ObjectMapping;
import dev.adaptivequery.connector.files.json.JsonScanNode.Kind;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.ExactCast;
import dev.adaptivequery.types.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Compares every record of a file with a {@link JsonMapping}, so that no result depends on which records were sampled.
 * It works on bytes without decoding them, and leaves syntax errors to DuckDB. A record that it cannot match selects
 * all checks, which are slower.
 *
 * <p>The methods take the index at which a value starts, and return the index after it or {@link #NO_MATCH}.
 */
final class JsonScanner {
    /** The value does not match its mapping, or does not end within the buffer. */
    private static final int NO_MATCH = -1;

    private static final int MIN_BUFFER_BYTES = 64 << 10;
    private static final int MAX_BUFFER_BYTES = 16 << 20;
    private static final int MAX_DEPTH = 200;
    private static final int BIGINT_DIGIT_COUNT = 18;

    /** Zeros follow the data, so that most loops need no comparison with {@link #limit}. */
    private static final int PADDING_BYTES = 16;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;

    private byte[] buffer = new byte[MIN_BUFFER_BYTES + PADDING_BYTES];
    private int limit;
    private long objectCount;
    private boolean requiresNumberQuoting;

    private JsonScanner() {}

    static JsonScanResult scanFile(Path file, Compression compression, ObjectMapping record) {
        Map<JsonScanNode, Type> scalars = new HashMap<>();
        JsonScanner scanner = new JsonScanner();
        try (InputStream stored = Files.newInputStream(file);
                InputStream text = compression.decompress(stored)) {
            if (!scanner.scanStream(text, JsonScanNode.of(record, scalars))) {
                return JsonScanResult.ALL_CHECKS;
            }
        } catch (IOException e) {
            if (e instanceof JsonProcessingException || Compression.isCorruptStream(e)) {
                return JsonScanResult.ALL_CHECKS;
            }
            throw new UncheckedIOException(e);
        }
        Set<Type> nativeTypes = new HashSet<>(JsonScanResult.NO_CHECKS.nativeTypes());
        scalars.forEach((node, type) -> {
            if (node.requiresParser) {
                nativeTypes.remove(type);
            }
        });
        return new JsonScanResult(false, scanner.requiresNumberQuoting, Set.copyOf(nativeTypes));
    }

    /** Returns whether all records match. A record that the buffer truncates is scanned again after the next read. */
    private boolean scanStream(InputStream text, JsonScanNode record) throws IOException {
        while (true) {
            int capacity = buffer.length - PADDING_BYTES;
            limit += text.readNBytes(buffer, limit, capacity - limit);
            Arrays.fill(buffer, limit, limit + PADDING_BYTES, (byte) 0);
            int end = scanRecords(record);
            if (limit < capacity || (end == 0 && capacity >= MAX_BUFFER_BYTES)) {
                return end == limit;
            }
            limit -= end;
            System.arraycopy(buffer, end, buffer, 0, limit);
            if (end == 0) {
                buffer = Arrays.copyOf(buffer, 2 * capacity + PADDING_BYTES);
            }
        }
    }

    /** Returns the index of the first record that does not match, or else {@link #limit}. */
    private int scanRecords(JsonScanNode record) throws IOException {
        int index = 0;
        while (index < limit) {
            byte first = buffer[index];
            // Whitespace, a byte order mark, or the punctuation of an array of records.
            boolean separator = first <= ' ' || first == ',' || first == '[' || first == ']';
            int end = separator ? index + 1 : scanValue(record, index, 0);
            if (end == NO_MATCH) {
                break;
            }
            index = end;
        }
        return index;
    }

    private int scanValue(JsonScanNode node, int start, int depth) throws IOException {
        byte first = buffer[start];
        Kind kind = node.kind;
        boolean acceptsAnyValue = kind == Kind.IGNORED || kind == Kind.TEXT;
        if (first == '{') {
            return acceptsAnyValue || kind == Kind.OBJECT || kind == Kind.MAP
                    ? scanObject(node, start, depth + 1)
                    : NO_MATCH;
        }
        if (first == '[') {
            return acceptsAnyValue || kind == Kind.ARRAY ? scanArray(node.child, start, depth + 1) : NO_MATCH;
        }
        int digitStart = first == '-' ? start + 1 : start;
        if (buffer[digitStart] >= '0' && buffer[digitStart] <= '9') {
            int end = scanNumber(node, digitStart);
            // DuckDB prints -0 without its sign.
            requiresNumberQuoting |= kind == Kind.TEXT && first == '-' && end == start + 2 && buffer[digitStart] == '0';
            return end;
        }
        int end = first == '"' ? skipString(start) : skipLiteral(start);
        if (end == NO_MATCH || (first == 'n' && buffer[start + 1] == 'u')) {
            return end;
        }
        node.requiresParser |= kind != Kind.BOOLEAN || (first != 't' && first != 'f');
        return node.acceptsScalars ? end : NO_MATCH;
    }

    private int scanObject(JsonScanNode node, int start, int depth) throws IOException {
        byte[] text = buffer;
        long objectNumber = ++objectCount;
        JsonScanNode.Key previous = node.head;
        int index = depth < MAX_DEPTH ? start + 1 : NO_MATCH;
        while (index != NO_MATCH && text[index] != '}') {
            JsonScanNode.Key key = previous.successor;
            if (key != null && matchesKey(key, index)) {
                index += key.length;
            } else {
                int keyStart = skipSeparators(index);
                if (text[keyStart] != '"') {
                    return text[keyStart] == '}' ? keyStart + 1 : NO_MATCH;
                }
                int keyEnd = skipString(keyStart);
                if (keyEnd == NO_MATCH) {
                    return NO_MATCH;
                }
                int valueStart = skipSeparators(keyEnd);
                key = node.kind == Kind.OBJECT ? node.resolveKey(text, index, keyStart, valueStart) : null;
                previous.successor = key;
                index = valueStart;
            }
            if (text[index] <= ' ' || text[index] == ':') {
                index = skipSeparators(index);
            }
            if (key == null) {
                index = scanValue(node.child, index, depth);
                continue;
            }
            previous = key;
            JsonScanNode value = key.value;
            if (value.objectNumber == objectNumber && value.kind != Kind.IGNORED) {
                return NO_MATCH;
            }
            value.objectNumber = objectNumber;
            // The most common values bypass scanValue, because each call is expensive under the C1 compiler.
            byte first = text[index];
            if (first == '"' && (value.kind == Kind.IGNORED || value.kind == Kind.TEXT)) {
                index = skipString(index);
            } else if (first >= '0' && first <= '9') {
                index = scanNumber(value, index);
            } else {
                index = scanValue(value, index, depth);
            }
        }
        return index == NO_MATCH ? NO_MATCH : index + 1;
    }

    private int scanArray(JsonScanNode element, int start, int depth) throws IOException {
        int index = skipSeparators(start + 1);
        while (buffer[index] != ']') {
            int end = depth < MAX_DEPTH ? scanValue(element, index, depth) : NO_MATCH;
            if (end == NO_MATCH) {
                return NO_MATCH;
            }
            index = skipSeparators(end);
        }
        return index + 1;
    }

    /** @param start the index of the first digit */
    private int scanNumber(JsonScanNode node, int start) {
        byte[] text = buffer;
        Kind kind = node.kind;
        int integerEnd = start;
        byte next;
        do {
            next = text[++integerEnd];
        } while (next >= '0' && next <= '9');
        int end = next == '.' || next == 'e' || next == 'E' ? skipLiteral(integerEnd) : integerEnd;
        if (end == NO_MATCH || !node.acceptsScalars) {
            return NO_MATCH;
        }
        if (kind == Kind.IGNORED) {
            return end;
        }
        if (integerEnd == end) {
            // DuckDB keeps the digits of an integer.
            int maxDigitCount = kind == Kind.BIGINT ? BIGINT_DIGIT_COUNT : ExactCast.DOUBLE_DIGIT_COUNT;
            node.requiresParser |= kind == Kind.BOOLEAN || end - start > maxDigitCount;
        } else if (kind == Kind.INFERRED_DOUBLE) {
            requiresNumberQuoting = requiresNumberQuoting || !JsonNumbers.isPrintedDouble(text, start, end);
        } else if (kind == Kind.TEXT) {
            requiresNumberQuoting = requiresNumberQuoting || !JsonNumbers.preservesText(text, start, end);
        } else if (kind != Kind.DECLARED_DOUBLE) {
            node.requiresParser = true;
            requiresNumberQuoting = requiresNumberQuoting || !JsonNumbers.preservesValue(text, start, end);
        }
        return end;
    }

    private boolean matchesKey(JsonScanNode.Key key, int start) {
        if (start + key.length > limit) {
            return false;
        }
        byte[] text = buffer;
        long[] words = key.words;
        int last = words.length - 1;
        long difference = ((long) WORDS.get(text, start + last * Long.BYTES) ^ words[last]) & key.lastWordMask;
        for (int index = 0; index < last; index++) {
            difference |= (long) WORDS.get(text, start + index * Long.BYTES) ^ words[index];
        }
        return difference == 0;
    }

    /** Tests eight bytes at a time for a quote or a backslash. */
    private int skipString(int start) {
        byte[] text = buffer;
        int index = start + 1;
        while (index < limit) {
            long word = (long) WORDS.get(text, index);
            long quotes = word ^ (LOW_BITS * '"');
            long backslashes = word ^ (LOW_BITS * '\\');
            long matches =
                    (((quotes - LOW_BITS) & ~quotes) | ((backslashes - LOW_BITS) & ~backslashes)) & (LOW_BITS << 7);
            if (matches == 0) {
                index += Long.BYTES;
            } else {
                // Counts the bytes below the first match.
                index += (int) ((((((matches - 1) & ~matches) >>> 7) & LOW_BITS) * LOW_BITS) >>> 56);
                if (text[index] == '"') {
                    return index + 1;
                }
                index += 2;
            }
        }
        return NO_MATCH;
    }

    private int skipLiteral(int start) {
        byte[] text = buffer;
        int index = start;
        byte next = text[index];
        while (next > ',' ? next != '}' && next != ']' : next == '+') {
            next = text[++index];
        }
        return index == start || index >= limit ? NO_MATCH : index;
    }

    private int skipSeparators(int start) {
        byte[] text = buffer;
        int index = start;
        byte next = text[index];
        while (next == ',' || next == ':' || (next <= ' ' && next > 0)) {
            next = text[++index];
        }
        return index;
    }
}
