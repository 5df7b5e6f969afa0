package dev.adaptivequery.executor.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.adaptivequery.analyzer.catalog.ScanPlanner;
import dev.adaptivequery.connector.spi.Connectors;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.connector.spi.TableMetadata.Field;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.executor.task.SnapshotConnector.Snapshot;
import dev.adaptivequery.executor.task.TableScanReader.ScanInput;
import dev.adaptivequery.planner.stage.PartitionSpec.SplitRange;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The data file has five row groups of 2048 rows, and each row's {@code id} equals its position. */
class TableScanReaderTest {
    /** The table schema after the two columns of the data file have swapped their names. */
    private static final List<Field> SWAPPED_FIELDS = List.of(
            new Field(new Column("negated", "BIGINT"), 1, null), new Field(new Column("id", "BIGINT"), 2, null));

    private final StoreRegistry stores = StoreRegistry.local();
    private Path directory;
    private Location dataFile;
    private Location manifestDirectory;
    private Engine engine;
    private Session session;
    private int fetchCount;

    @BeforeEach
    void writeDataFile(@TempDir Path temporaryDirectory) throws IOException {
        directory = temporaryDirectory.toRealPath();
        engine = new Engine(new Engine.Settings(directory, List.of(), 1, 1 << 30, "UTC", Map.of()));
        session = engine.openSession();
        Path file = directory.resolve("data.parquet");
        session.execute("COPY (SELECT i AS id, -i AS negated FROM range(10240) r(i)) TO "
                + Sql.quoteLiteral(file.toString()) + " (ROW_GROUP_SIZE 2048, FIELD_IDS {id: 1, negated: 2})");
        dataFile = Location.local(file);
        manifestDirectory = Location.local(directory.resolve("scans")).asDirectory();
    }

    @AfterEach
    void closeEngine() {
        session.close();
        engine.close();
        stores.close();
    }

    @Test
    void assignsEachSplitThatPassesTheKeyFilterToOnePart() {
        TableScanReader reader = planScan(Connectors.load(), TableSource.of("t", dataFile), "id", () -> {});
        KeyFilter filter = new KeyFilter("id", "SELECT unnest([1, 4096, 6144, 10239])::BIGINT");

        List<ScanInput> parts = List.of(
                fetchSplits(reader, new SplitRange(0, 0, 5, 0, 2), filter),
                fetchSplits(reader, new SplitRange(0, 0, 5, 1, 2), filter));

        assertThat(parts).extracting(part -> part.relation().getRowCount()).containsExactly(4096L, 4096L);
        assertThat(parts.stream().flatMap(part -> readValues(part).stream()).toList())
                .doesNotHaveDuplicates()
                .contains(1L, 4096L, 6144L, 10239L);
    }

    @Test
    void returnsATypeThatParquetLacksAsTextAndDoesNotPruneByIt() {
        TableSource table = new TableSource("t", dataFile, null, Map.of(), List.of(new Column("id", "HUGEINT")));
        TableScanReader reader = planScan(Connectors.load(), table, "id", () -> {});

        ScanInput input = fetchSplits(reader, SplitRange.of(0, 0, 5), new KeyFilter("id", "SELECT '7'"));

        assertThat(session.describe(input.query())).containsExactly(new Column("id", "VARCHAR"));
        assertThat(input.relation().getRowCount()).isEqualTo(10240);
    }

    @Test
    void failsIfTheScanManifestIsMissingOrFromAnotherRelease() {
        TableScanReader reader = new TableScanReader(Connectors.load(), stores);
        stores.get(manifestDirectory).put(manifestDirectory.resolve("1"), "{\"version\":1}".getBytes(UTF_8));

        for (int scanId : List.of(0, 1)) {
            assertThatThrownBy(() -> fetchSplits(reader, SplitRange.of(scanId, 0, 1)))
                    .isInstanceOfSatisfying(
                            QueryFailure.class,
                            failure -> assertThat(failure.getReason()).isEqualTo(FailureReason.ShuffleDataLost));
        }
    }

    @Test
    void namesAConnectorThatIsNotInstalled() {
        planSnapshotScan(new SnapshotConnector(createSnapshot()), "id", () -> {});
        TableScanReader reader = new TableScanReader(Connectors.load(), stores);

        assertThatThrownBy(() -> fetchSplits(reader, SplitRange.of(0, 0, 1)))
                .hasMessage("No installed connector is named snapshot.");
    }

    @Test
    void matchesRenamedColumnsByFieldId() {
        TableScanReader reader = planSnapshotScan(new SnapshotConnector(createSnapshot()), "id", () -> {});

        assertThat(readValues(fetchSplits(reader, SplitRange.of(0, 0, 1)))).startsWith(0L, -1L, -2L);
    }

    @Test
    void appliesPositionDeletesWhenRowGroupsAreSkipped() {
        SnapshotConnector connector = new SnapshotConnector(createSnapshot(5L, 2048L, 4095L, 6144L, 8191L));
        TableScanReader reader = planSnapshotScan(connector, "negated", () -> {});

        ScanInput input =
                fetchSplits(reader, SplitRange.of(0, 0, 5), new KeyFilter("negated", "SELECT unnest([1, 3])"));

        assertThat(readValues(input))
                .isEqualTo(LongStream.concat(LongStream.range(2049, 4095), LongStream.range(6145, 8191))
                        .boxed()
                        .toList());
    }

    @Test
    void readsTheSnapshotThatWasCurrentWhenTheTableWasOpened() {
        SnapshotConnector connector = new SnapshotConnector(createSnapshot(0L));
        TableScanReader reader =
                planSnapshotScan(connector, "negated", () -> connector.commitSnapshot(createSnapshot(0L, 1L)));

        assertThat(readValues(fetchSplits(reader, SplitRange.of(0, 0, 1)))).startsWith(1L, 2L);
    }

    private Snapshot createSnapshot(Long... deletedPositions) {
        return new Snapshot(
                SWAPPED_FIELDS, stores.get(dataFile).stat(dataFile).orElseThrow(), List.of(deletedPositions));
    }

    private TableScanReader planSnapshotScan(SnapshotConnector connector, String column, Runnable onBind) {
        return planScan(new Connectors(List.of(connector)), TableSource.of("t", dataFile), column, onBind);
    }

    private TableScanReader planScan(Connectors connectors, TableSource table, String column, Runnable onBind) {
        ScanRequest request = new ScanRequest(table.name(), List.of(column), List.of(), List.of());
        new ScanPlanner(connectors, stores, session, directory.resolve("planning"), 128 << 20)
                .planScans(
                        List.of(table),
                        _ -> {
                            onBind.run();
                            return new ScanPlanner.BoundQuery<>(column, List.of(request));
                        },
                        manifestDirectory);
        return new TableScanReader(connectors, stores);
    }

    private ScanInput fetchSplits(TableScanReader reader, SplitRange range, KeyFilter... filters) {
        Path taskDirectory = directory.resolve("task-" + fetchCount++);
        return reader.fetchSplits(
                session, manifestDirectory, range, List.of(filters), taskDirectory, new Cancellation());
    }

    private List<Long> readValues(ScanInput input) {
        return session.query(input.query(), row -> row.getLong(1));
    }
}
