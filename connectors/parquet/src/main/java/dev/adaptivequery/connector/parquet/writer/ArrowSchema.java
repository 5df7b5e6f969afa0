package dev.adaptivequery.connector.parquet.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Reads the schema that Arrow stores in a footer: an IPC message in Base64, which is a FlatBuffers table. The slot and
 * type numbers are those of Arrow's {@code Message.fbs} and {@code Schema.fbs}.
 */
final class ArrowSchema {
    private static final int MESSAGE_HEADER_SLOT = 2;
    private static final int SCHEMA_FIELDS_SLOT = 1;
    private static final int FIELD_NAME_SLOT = 0;
    private static final int FIELD_TYPE_ID_SLOT = 2;
    private static final int FIELD_TYPE_SLOT = 3;
    private static final int FIELD_CHILDREN_SLOT = 5;
    private static final int TIMESTAMP_ZONE_SLOT = 1;
    private static final int DURATION_UNIT_SLOT = 0;
    private static final int TIMESTAMP_TYPE_ID = 10;
    private static final int DURATION_TYPE_ID = 18;
    private static final int DEFAULT_DURATION_UNIT = 1;
    private static final List<WriterType> DURATIONS_BY_UNIT = List.of(
            WriterType.DURATION_SECONDS,
            WriterType.DURATION_MILLIS,
            WriterType.DURATION_MICROS,
            WriterType.DURATION_NANOS);

    /** Precedes the message's length, except in files from before Arrow 0.15. */
    private static final int CONTINUATION_MARKER = -1;

    private final ByteBuffer buffer;

    /** Bounds the work for a corrupt message whose fields share their children. */
    private int remainingFieldCount;

    private ArrowSchema(byte[] message) {
        buffer = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
        remainingFieldCount = message.length / Integer.BYTES;
    }

    /** Returns the leaf types of each top-level column, or nothing if {@code encoded} is corrupt. */
    static Map<String, List<WriterType>> parseColumns(String encoded) {
        try {
            return new ArrowSchema(Base64.getDecoder().decode(encoded)).readColumns();
        } catch (IndexOutOfBoundsException | IllegalArgumentException _) {
            return Map.of();
        }
    }

    private Map<String, List<WriterType>> readColumns() {
        int message = followOffset(buffer.getInt(0) == CONTINUATION_MARKER ? 2 * Integer.BYTES : Integer.BYTES);
        int schema = followOffset(findSlot(message, MESSAGE_HEADER_SLOT));
        Map<String, List<WriterType>> columns = new HashMap<>();
        for (int field : readTables(schema, SCHEMA_FIELDS_SLOT)) {
            columns.put(readString(field, FIELD_NAME_SLOT), listLeaves(field));
        }
        return columns;
    }

    private List<WriterType> listLeaves(int field) {
        if (--remainingFieldCount < 0) {
            throw new IllegalArgumentException("The Arrow schema has more fields than its message can hold");
        }
        List<WriterType> leaves = new ArrayList<>();
        for (int child : readTables(field, FIELD_CHILDREN_SLOT)) {
            leaves.addAll(listLeaves(child));
        }
        return leaves.isEmpty() ? List.of(readLeaf(field)) : leaves;
    }

    private WriterType readLeaf(int field) {
        int typeId = buffer.get(findSlot(field, FIELD_TYPE_ID_SLOT));
        if (typeId != TIMESTAMP_TYPE_ID && typeId != DURATION_TYPE_ID) {
            return WriterType.OTHER;
        }
        int type = followOffset(findSlot(field, FIELD_TYPE_SLOT));
        if (typeId == TIMESTAMP_TYPE_ID) {
            return readString(type, TIMESTAMP_ZONE_SLOT).isEmpty() ? WriterType.LOCAL_TIMESTAMP : WriterType.INSTANT;
        }
        int unit = findSlot(type, DURATION_UNIT_SLOT);
        return DURATIONS_BY_UNIT.get(unit < 0 ? DEFAULT_DURATION_UNIT : buffer.getShort(unit));
    }

    /** Returns the position of a table's slot, or -1 if the slot has its default value. */
    private int findSlot(int table, int slot) {
        int vtable = table - buffer.getInt(table);
        int entry = (2 + slot) * Short.BYTES;
        int offset = entry < buffer.getChar(vtable) ? buffer.getChar(vtable + entry) : 0;
        return offset == 0 ? -1 : table + offset;
    }

    private int followOffset(int position) {
        int offset = buffer.getInt(position);
        if (offset <= 0) {
            throw new IllegalArgumentException("The Arrow schema has an offset that does not point forward");
        }
        return position + offset;
    }

    private String readString(int table, int slot) {
        int position = findSlot(table, slot);
        if (position < 0) {
            return "";
        }
        int string = followOffset(position);
        return new String(buffer.array(), string + Integer.BYTES, buffer.getInt(string), UTF_8);
    }

    private List<Integer> readTables(int table, int slot) {
        int position = findSlot(table, slot);
        if (position < 0) {
            return List.of();
        }
        int vector = followOffset(position);
        return IntStream.rangeClosed(1, Math.min(buffer.getInt(vector), buffer.limit()))
                .mapToObj(index -> followOffset(vector + index * Integer.BYTES))
                .toList();
    }
}
