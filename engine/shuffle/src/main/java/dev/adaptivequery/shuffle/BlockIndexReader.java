package dev.adaptivequery.shuffle;

import com.google.common.io.ByteStreams;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.storage.StoreRegistry;
import java.io.BufferedInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Looks up the blocks of a partition spec in a finished stage's index. Entries are ordered by partition, then by map
 * task.
 */
public final class BlockIndexReader {
    private final CommittedObject object;
    private final int partitionCount;

    public BlockIndexReader(StoreRegistry stores, QueryLayout layout, StageIndex index) {
        this.object =
                new CommittedObject(stores.get(layout.root()), layout.getBlockIndex(index.stage(), index.epoch()));
        this.partitionCount = index.partitionCount();
    }

    public List<BlockIndexEntry> findEntries(PartitionSpec.BlockRange spec) {
        List<BlockIndexEntry> entries = new ArrayList<>();
        readEntries(spec.from(), spec.to(), entries::add);
        return entries;
    }

    public List<BlockIndexEntry> findEntries(PartitionSpec.MapRange spec) {
        List<Integer> starts = new ArrayList<>();
        readRecords(
                BlockIndexFormat.getPartitionStartOffset(spec.fromPartition()),
                BlockIndexFormat.PARTITION_START_BYTES,
                spec.fromPartition(),
                spec.toPartition() + 1,
                ByteBuffer::getInt,
                starts::add);
        List<BlockIndexEntry> entries = new ArrayList<>();
        readEntries(starts.getFirst(), starts.getLast(), entry -> {
            if (entry.mapIndex() >= spec.fromMap() && entry.mapIndex() < spec.toMap()) {
                entries.add(entry);
            }
        });
        return entries;
    }

    private void readEntries(int from, int to, Consumer<BlockIndexEntry> consumer) {
        readRecords(
                BlockIndexFormat.getEntryOffset(partitionCount, from),
                BlockIndexFormat.ENTRY_BYTES,
                from,
                to,
                BlockIndexEntry::read,
                consumer);
    }

    private <T> void readRecords(
            long offset, int recordBytes, int from, int to, Function<ByteBuffer, T> parser, Consumer<T> consumer) {
        object.readRange(offset, (long) (to - from) * recordBytes, range -> {
            InputStream records = new BufferedInputStream(range);
            ByteBuffer buffer = ByteBuffer.allocate(recordBytes);
            for (int recordIndex = from; recordIndex < to; recordIndex++) {
                ByteStreams.readFully(records, buffer.clear().array());
                T parsed = parser.apply(buffer);
                int actualChecksum = BlockIndexFormat.computeChecksum(buffer, recordBytes, recordIndex);
                object.verifyChecksum(buffer.getInt(), actualChecksum);
                consumer.accept(parsed);
            }
        });
    }
}
