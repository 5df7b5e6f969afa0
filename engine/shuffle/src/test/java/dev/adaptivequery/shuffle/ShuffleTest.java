package dev.adaptivequery.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShuffleTest {
    private static final int MAP_COUNT = 4;
    private static final int PARTITION_COUNT = 5;
    private static final List<StageIndex> INPUTS = List.of(new StageIndex(1, 0, PARTITION_COUNT));

    private final Random random = new Random(1);
    private final AtomicInteger dataRequestCount = new AtomicInteger();
    private final List<WrittenBlock> written = new ArrayList<>();
    private final BlockIndexWriter index = new BlockIndexWriter(PARTITION_COUNT);

    @TempDir
    Path directory;

    private QueryLayout layout;
    private StoreRegistry stores;

    private record WrittenBlock(int partition, int mapIndex, long rowCount, String content) {}

    @BeforeEach
    void writeStage() throws IOException {
        layout = new QueryLayout(Location.local(directory.resolve("query")));
        stores = StoreRegistry.of(Map.of(Location.LOCAL_STORE, countDataRequests(new LocalFileStore())));
        // Tasks finish in any order, and one writes nothing.
        for (int mapIndex : List.of(2, 0, 3, 1)) {
            List<BlockFile> blocks = new ArrayList<>();
            for (int block = 0; block < (mapIndex == 1 ? 0 : 7); block++) {
                WrittenBlock writtenBlock = new WrittenBlock(
                        random.nextInt(PARTITION_COUNT),
                        mapIndex,
                        1 + block,
                        (mapIndex + "." + block).repeat(block == 3 ? 100_000 : 2));
                written.add(writtenBlock);
                blocks.add(new BlockFile(
                        writtenBlock.partition,
                        Files.writeString(directory.resolve(mapIndex + "-" + block), writtenBlock.content),
                        writtenBlock.rowCount,
                        10));
            }
            TaskAttempt attempt = new TaskAttempt(1, mapIndex, 1 + mapIndex);
            new ShuffleWriter(stores, layout)
                    .writeMapOutput(
                            attempt,
                            blocks,
                            LongStream.range(0, 128)
                                    .map(key -> key * (mapIndex + 1) - 9)
                                    .boxed()
                                    .toList());
            index.addMapOutput(
                    attempt, MapOutputStatistics.read(stores, layout.getMapStatistics(attempt), PARTITION_COUNT));
        }
        stores.get(layout.root()).put(layout.getBlockIndex(1, 0), index.encodeIndex());
        written.sort(Comparator.comparingInt(WrittenBlock::partition).thenComparingInt(WrittenBlock::mapIndex));
    }

    private ObjectStore countDataRequests(ObjectStore store) {
        return (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (_, method, arguments) -> {
                    if (method.getName().equals("read")
                            && arguments[0].toString().endsWith(".data")) {
                        dataRequestCount.incrementAndGet();
                    }
                    try {
                        return method.invoke(store, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private List<WrittenBlock> fetchBlocks(PartitionSpec spec) throws IOException {
        List<WrittenBlock> blocks = new ArrayList<>();
        for (FetchedBlock block : new ShuffleReader(stores, layout)
                .fetchBlocks(spec, INPUTS, directory.resolve("fetched"), new Cancellation())) {
            blocks.add(new WrittenBlock(
                    block.partition(), block.mapIndex(), block.rowCount(), Files.readString(block.path())));
        }
        return blocks;
    }

    @Test
    void fetchesEveryBlockRangeWithOneRequestPerMapTask() throws IOException {
        for (int from = 0; from <= written.size(); from += 2) {
            for (int to = from; to <= written.size(); to += 3) {
                List<WrittenBlock> expected = written.subList(from, to);
                dataRequestCount.set(0);

                assertThat(fetchBlocks(new PartitionSpec.BlockRange(1, from, to)))
                        .isEqualTo(expected);
                assertThat((long) dataRequestCount.get())
                        .isEqualTo(expected.stream()
                                .map(WrittenBlock::mapIndex)
                                .distinct()
                                .count());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 4, 0, 5", "2, 3, 0, 5", "1, 2, 0, 5", "0, 3, 1, 3", "0, 4, 4, 5", "0, 4, 2, 2"})
    void fetchesExactlyTheBlocksOfAMapRange(int fromMap, int toMap, int fromPartition, int toPartition)
            throws IOException {
        assertThat(fetchBlocks(new PartitionSpec.MapRange(1, fromMap, toMap, fromPartition, toPartition)))
                .isEqualTo(written.stream()
                        .filter(block -> block.mapIndex >= fromMap && block.mapIndex < toMap)
                        .filter(block -> block.partition >= fromPartition && block.partition < toPartition)
                        .toList());
    }

    @Test
    void sumsStatisticsAndMergesKeySketches() {
        StageStatistics statistics = index.buildStageStatistics();

        assertThat(statistics.mapCount()).isEqualTo(MAP_COUNT);
        assertThat(statistics.getRowCount()).isEqualTo(3 * 28);
        assertThat(statistics.getMemoryBytes()).isEqualTo(21 * 10);
        assertThat(statistics.getStoredBytes())
                .isEqualTo(written.stream()
                        .mapToLong(block -> block.content.length())
                        .sum());
        assertThat(statistics.partitions().get(2).blockCount())
                .isEqualTo(
                        written.stream().filter(block -> block.partition == 2).count());
        assertThat(statistics.keySketch())
                .isEqualTo(LongStream.range(-9, 119).boxed().toList());
    }

    @ParameterizedTest
    @CsvSource({
        "s1-t2-a3.data, delete, is missing",
        "s1-t2-a3.data, flip, fails its checksum",
        "s1-t2-a3.data, cut, is shorter",
        "s1-e0.index, delete, is missing",
        "s1-e0.index, flip, fails its checksum",
        "s1-e0.index, zero, fails its checksum",
        "s1-e0.index, cut, is shorter"
    })
    void reportsTheCorruptObject(String name, String corruption, String message) throws IOException {
        Path file = Path.of(layout.getWorkDirectory().resolve(name).key());
        byte[] content = Files.readAllBytes(file);
        switch (corruption) {
            case "flip" -> content[content.length / 2] ^= 1;
            case "zero" -> Arrays.fill(content, (byte) 0);
            default -> content = Arrays.copyOf(content, content.length - 1);
        }
        Files.write(file, content);
        if (corruption.equals("delete")) {
            Files.delete(file);
        }

        assertThatThrownBy(() -> fetchBlocks(new PartitionSpec.MapRange(1, 0, MAP_COUNT, 0, PARTITION_COUNT)))
                .isInstanceOfSatisfying(
                        QueryFailure.class,
                        failure -> assertThat(failure.getReason()).isEqualTo(FailureReason.ShuffleDataLost))
                .hasMessageContaining(name + " " + message);
    }

    @Test
    void rejectsInvalidStatistics() {
        byte[] outside = MapOutputStatistics.encode(
                List.of(new MapOutputStatistics.Block(PARTITION_COUNT, 1, 1, 1, 0)), List.of());
        byte[] negative = MapOutputStatistics.encode(List.of(new MapOutputStatistics.Block(0, 1, -1, 1, 0)), List.of());

        assertThatThrownBy(() -> MapOutputStatistics.decode(outside, PARTITION_COUNT))
                .hasMessage("wrong partition");
        assertThatThrownBy(() -> MapOutputStatistics.decode(negative, PARTITION_COUNT))
                .hasMessage("negative size");
        assertThatThrownBy(() -> MapOutputStatistics.decode(new byte[3], PARTITION_COUNT))
                .hasMessage("unknown format");
    }
}
