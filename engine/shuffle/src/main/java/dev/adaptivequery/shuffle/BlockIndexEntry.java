package dev.adaptivequery.shuffle;

import java.nio.ByteBuffer;

/** The location, row count and checksum of one block of a finished stage. */
public record BlockIndexEntry(
        int partition, int mapIndex, int attempt, long offset, int length, long rowCount, int checksum) {
    static final int BYTES = 36;

    static BlockIndexEntry read(ByteBuffer in) {
        return new BlockIndexEntry(
                in.getInt(), in.getInt(), in.getInt(), in.getLong(), in.getInt(), in.getLong(), in.getInt());
    }

    void write(ByteBuffer out) {
        out.putInt(partition).putInt(mapIndex).putInt(attempt).putLong(offset);
        out.putInt(length).putLong(rowCount).putInt(checksum);
    }
}
