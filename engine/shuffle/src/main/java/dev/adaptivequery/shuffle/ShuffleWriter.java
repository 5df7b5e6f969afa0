package dev.adaptivequery.shuffle;

import com.google.common.io.ByteStreams;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Uploads a map task's output: one data object, followed by its statistics. */
public final class ShuffleWriter {
    private static final int READ_BUFFER_BYTES = 64 << 10;

    private final ObjectStore store;
    private final QueryLayout layout;

    public ShuffleWriter(StoreRegistry stores, QueryLayout layout) {
        this.store = stores.get(layout.root());
        this.layout = layout;
    }

    /**
     * Call once for each attempt, even without blocks. The files may then be deleted, but not rewritten.
     *
     * @param blocks in any order of partitions; the blocks of one partition keep their order
     */
    public void writeMapOutput(TaskAttempt attempt, List<BlockFile> blocks, List<Long> keySketch) {
        if (blocks.size() > MapOutputStatistics.MAX_BLOCKS) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "A task wrote " + blocks.size() + " shuffle blocks; the limit is " + MapOutputStatistics.MAX_BLOCKS
                            + ".");
        }
        List<BlockFile> ordered = blocks.stream()
                .sorted(Comparator.comparingInt(BlockFile::partition))
                .toList();
        byte[] statistics = MapOutputStatistics.encode(
                ordered.stream().map(ShuffleWriter::describeBlock).toList(), keySketch);
        if (!ordered.isEmpty()) {
            store.put(
                    layout.getMapData(attempt),
                    ordered.stream().map(BlockFile::path).toList());
        }
        store.put(layout.getMapStatistics(attempt), statistics);
    }

    private static MapOutputStatistics.Block describeBlock(BlockFile block) {
        CRC32C checksum = new CRC32C();
        try (InputStream content = new CheckedInputStream(
                new BufferedInputStream(Files.newInputStream(block.path()), READ_BUFFER_BYTES), checksum)) {
            long length = ByteStreams.exhaust(content);
            if (length > Integer.MAX_VALUE) {
                throw QueryFailure.ofSafe(
                        FailureReason.LimitExceeded,
                        "A shuffle block exceeds the limit of 2 GiB because its rows are too large.");
            }
            return new MapOutputStatistics.Block(
                    block.partition(), (int) length, block.rowCount(), block.memoryBytes(), (int) checksum.getValue());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
