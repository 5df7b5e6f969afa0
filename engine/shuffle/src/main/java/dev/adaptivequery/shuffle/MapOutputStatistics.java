package dev.adaptivequery.shuffle;

import static com.google.common.base.Preconditions.checkArgument;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The blocks that one map task wrote. They stay encoded to save memory, because a running stage holds one instance per
 * finished task.
 */
public final class MapOutputStatistics {
    static final int MAX_BLOCKS = 1 << 20;

    private static final int MAGIC = 0x41515331; // AQS1
    private static final int HEADER_BYTES = 12;
    private static final int BLOCK_BYTES = 28;

    /** The encoded size of MAX_BLOCKS blocks plus the largest key sketch. */
    private static final int MAX_BYTES = (MAX_BLOCKS + 1024) * BLOCK_BYTES;

    private final ByteBuffer bytes;

    /** Blocks are contiguous in the data object, so a block's offset is the sum of the preceding lengths. */
    public record Block(int partition, int length, long rowCount, long memoryBytes, int checksum) {}

    private MapOutputStatistics(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    /** @param blocks in the order of the data object, which is by partition */
    public static byte[] encode(List<Block> blocks, List<Long> keySketch) {
        ByteBuffer out = ByteBuffer.allocate((int) computeEncodedSize(blocks.size(), keySketch.size()));
        out.putInt(MAGIC).putInt(blocks.size()).putInt(keySketch.size());
        for (Block block : blocks) {
            out.putInt(block.partition).putInt(block.length);
            out.putLong(block.rowCount).putLong(block.memoryBytes).putInt(block.checksum);
        }
        keySketch.forEach(out::putLong);
        return out.putInt(computeChecksum(out.array())).array();
    }

    /**
     * Fails with a retryable reason if the statistics are missing or corrupt, because the attempt is not yet committed.
     */
    public static MapOutputStatistics read(StoreRegistry stores, Location location, int partitionCount) {
        try (InputStream content = stores.get(location).read(location, null)) {
            return decode(content.readNBytes(MAX_BYTES), partitionCount);
        } catch (IOException | IllegalArgumentException | StorageException e) {
            if (e instanceof StorageException storage && storage.getKind() != StorageException.Kind.MISSING_OBJECT) {
                throw storage;
            }
            throw QueryFailure.ofSafe(
                    FailureReason.InternalError,
                    "The statistics " + location + " cannot be read: " + e.getMessage(),
                    e);
        }
    }

    /**
     * @throws IllegalArgumentException if {@code encoded} is truncated, corrupt, or inconsistent with {@code
     *     partitionCount}
     */
    public static MapOutputStatistics decode(byte[] encoded, int partitionCount) {
        MapOutputStatistics statistics = new MapOutputStatistics(encoded);
        ByteBuffer bytes = statistics.bytes;
        checkArgument(encoded.length >= computeEncodedSize(0, 0) && bytes.getInt(0) == MAGIC, "unknown format");
        checkArgument(bytes.getInt(encoded.length - Integer.BYTES) == computeChecksum(encoded), "wrong checksum");
        int blocks = statistics.getBlockCount();
        int keys = bytes.getInt(8);
        checkArgument(blocks >= 0 && keys >= 0 && encoded.length == computeEncodedSize(blocks, keys), "wrong length");
        int previousPartition = 0;
        for (int i = 0; i < blocks; i++) {
            Block block = statistics.getBlock(i);
            checkArgument(block.partition >= previousPartition && block.partition < partitionCount, "wrong partition");
            checkArgument(block.length >= 0 && block.rowCount >= 0 && block.memoryBytes >= 0, "negative size");
            previousPartition = block.partition;
        }
        return statistics;
    }

    public int getBlockCount() {
        return bytes.getInt(4);
    }

    public Block getBlock(int index) {
        int offset = HEADER_BYTES + index * BLOCK_BYTES;
        return new Block(
                bytes.getInt(offset),
                bytes.getInt(offset + 4),
                bytes.getLong(offset + 8),
                bytes.getLong(offset + 16),
                bytes.getInt(offset + 24));
    }

    public List<Long> getKeySketch() {
        List<Long> keys = new ArrayList<>();
        for (int i = 0; i < bytes.getInt(8); i++) {
            keys.add(bytes.getLong(HEADER_BYTES + getBlockCount() * BLOCK_BYTES + i * Long.BYTES));
        }
        return keys;
    }

    public long getStoredBytes() {
        long total = 0;
        for (int i = 0; i < getBlockCount(); i++) {
            total += getBlock(i).length;
        }
        return total;
    }

    private static long computeEncodedSize(long blocks, long keys) {
        return HEADER_BYTES + blocks * BLOCK_BYTES + keys * Long.BYTES + Integer.BYTES;
    }

    private static int computeChecksum(byte[] encoded) {
        CRC32C checksum = new CRC32C();
        checksum.update(encoded, 0, encoded.length - Integer.BYTES);
        return (int) checksum.getValue();
    }
}
