package dev.adaptivequery.shuffle;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * The binary layout of a block index: a magic number, the index of each partition's first block followed by the total
 * block count, and one entry per block. Each record ends in a checksum of its content and index, so any byte range can
 * be verified on its own.
 */
final class BlockIndexFormat {
    static final int MAGIC = 0x41514931; // AQI1
    static final int PARTITION_START_BYTES = Integer.BYTES + Integer.BYTES;
    static final int ENTRY_BYTES = BlockIndexEntry.BYTES + Integer.BYTES;

    private BlockIndexFormat() {}

    static int getPartitionStartOffset(int partition) {
        return Integer.BYTES + partition * PARTITION_START_BYTES;
    }

    static long getEntryOffset(int partitionCount, int blockIndex) {
        return getPartitionStartOffset(partitionCount + 1) + (long) blockIndex * ENTRY_BYTES;
    }

    /** Computes the checksum of the record that ends at the buffer's position. */
    static int computeChecksum(ByteBuffer buffer, int recordBytes, int recordIndex) {
        int contentBytes = recordBytes - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(buffer.array(), buffer.arrayOffset() + buffer.position() - contentBytes, contentBytes);
        return (int) checksum.getValue() ^ recordIndex;
    }
}
