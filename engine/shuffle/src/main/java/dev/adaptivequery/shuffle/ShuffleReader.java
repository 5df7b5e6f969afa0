package dev.adaptivequery.shuffle;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.MoreCollectors;
import com.google.common.io.ByteStreams;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32C;

/** Fetches shuffle blocks of a finished stageId, with one range request per map task. */
public final class ShuffleReader {
    private static final int COPY_BUFFER_BYTES = 256 << 10;

    private final StoreRegistry stores;
    private final QueryLayout layout;

    public ShuffleReader(StoreRegistry stores, QueryLayout layout) {
        this.stores = stores;
        this.layout = layout;
    }

    /**
     * Nothing writes to {@code directory} after this method returns or throws.
     *
     * @param spec a block range or a map range
     * @param inputs the indexes of the task's input stages
     * @param directory created if it is missing; a block's file name is unique, and independent of {@code spec}
     * @return the blocks ordered by partition, then by map task, then by write order
     */
    public List<FetchedBlock> fetchBlocks(
            PartitionSpec spec, List<StageIndex> inputs, Path directory, Cancellation cancellation) {
        return switch (spec) {
            case PartitionSpec.BlockRange blocks ->
                fetchBlocks(
                        blocks.stageId(),
                        openIndex(blocks.stageId(), inputs).findEntries(blocks),
                        directory,
                        cancellation);
            case PartitionSpec.MapRange maps ->
                fetchBlocks(
                        maps.stageId(), openIndex(maps.stageId(), inputs).findEntries(maps), directory, cancellation);
            case PartitionSpec.SplitRange _ ->
                throw new IllegalArgumentException("spec is not a shuffle input: " + spec);
        };
    }

    private BlockIndexReader openIndex(int stageId, List<StageIndex> inputs) {
        return new BlockIndexReader(
                stores,
                layout,
                inputs.stream().filter(input -> input.stage() == stageId).collect(MoreCollectors.onlyElement()));
    }

    private List<FetchedBlock> fetchBlocks(
            int stageId, List<BlockIndexEntry> entries, Path directory, Cancellation cancellation) {
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Transfers.runInParallel(
                List.copyOf(entries.stream()
                        .collect(groupingBy(BlockIndexEntry::mapIndex))
                        .values()),
                mapEntries -> fetchRange(stageId, mapEntries, directory, cancellation));
        return entries.stream()
                .map(entry -> new FetchedBlock(
                        entry.partition(),
                        entry.mapIndex(),
                        getBlockPath(directory, stageId, entry),
                        entry.rowCount(),
                        entry.length()))
                .toList();
    }

    /** A data object has the same order as the index, so one map task's entries in an index range are contiguous. */
    private void fetchRange(int stageId, List<BlockIndexEntry> entries, Path directory, Cancellation cancellation) {
        cancellation.throwIfCancelled();
        BlockIndexEntry first = entries.getFirst();
        long length = entries.stream().mapToLong(BlockIndexEntry::length).sum();
        CommittedObject data = new CommittedObject(
                stores.get(layout.root()),
                layout.getMapData(new TaskAttempt(stageId, first.mapIndex(), first.attempt())));
        byte[] buffer = new byte[(int) Math.min(COPY_BUFFER_BYTES, length)];
        data.readRange(first.offset(), length, range -> {
            for (BlockIndexEntry entry : entries) {
                cancellation.throwIfCancelled();
                data.verifyChecksum(
                        entry.checksum(),
                        copyBlock(range, entry.length(), getBlockPath(directory, stageId, entry), buffer));
            }
        });
    }

    private static int copyBlock(InputStream range, int length, Path file, byte[] buffer) throws IOException {
        CRC32C checksum = new CRC32C();
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int remaining = length; remaining > 0; remaining -= buffer.length) {
                int count = Math.min(remaining, buffer.length);
                ByteStreams.readFully(range, buffer, 0, count);
                checksum.update(buffer, 0, count);
                out.write(buffer, 0, count);
            }
        }
        return (int) checksum.getValue();
    }

    private static Path getBlockPath(Path directory, int stageId, BlockIndexEntry entry) {
        return directory.resolve("s" + stageId + "-m" + entry.mapIndex() + "-" + entry.offset() + ".block");
    }
}
