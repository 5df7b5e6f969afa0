package dev.adaptivequery.storage;

import dev.adaptivequery.storage.StorageException.Kind;
import java.io.InputStream;

/** Reads a byte range of an object, and fails if the object ends before the range does. */
public abstract class RangeInputStream extends InputStream {
    private final Location location;
    private final long end;
    private long position;

    protected RangeInputStream(Location location, long offset, long length) {
        this.location = location;
        this.position = offset;
        this.end = offset + length;
    }

    /** Reads at least one byte starting at {@code position}, or returns -1 at the end of the object. */
    protected abstract int readAt(long position, byte[] buffer, int offset, int length);

    @Override
    public final int read() {
        byte[] singleByte = new byte[1];
        return read(singleByte, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(singleByte[0]);
    }

    @Override
    public final int read(byte[] buffer, int offset, int length) {
        if (length == 0) {
            return 0;
        }
        if (position == end) {
            return -1;
        }
        int count = readAt(position, buffer, offset, (int) Math.min(length, end - position));
        if (count < 0) {
            throw new StorageException(Kind.CHANGED, location + " has changed: it ends before byte " + end + ".");
        }
        position += count;
        return count;
    }
}
