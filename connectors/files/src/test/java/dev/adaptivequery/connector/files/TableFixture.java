package dev.adaptivequery.connector.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.analyzer.catalog.ScanPlanner;
import dev.adaptivequery.analyzer.catalog.StoredScan;
import dev.adaptivequery.connector.spi.Connectors;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.connector.spi.ScanRequest.Comparison;
import dev.adaptivequery.connector.spi.ScanRequest.Condition;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.ScanStatistics;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** Plans and reads tables through the SPI. A reference DuckDB writes the files and computes the expected rows. */
public final class TableFixture implements AutoCloseable {
    private static final String BUCKET = "warehouse";

    final Path dataDirectory;
    final Session referenceSession;
    public final List<Location> reads = new CopyOnWriteArrayList<>();
    public long maxPartitionBytes = 128 << 20;
    Long limit;

    private final Path scratchDirectory;
    private final Engine referenceEngine;
    private final StoreRegistry stores;
    private final Connectors connectors = Connectors.load();
    private final List<Engine> engines = new ArrayList<>();
    private int directoryCount;

    /** Files are read in place, or fetched as from S3. */
    public enum Access {
        IN_PLACE,
        FETCHED
    }

    TableFixture(Path root) throws IOException {
        dataDirectory = Files.createDirectories(root.toRealPath().resolve("data"));
        scratchDirectory = Files.createDirectories(root.toRealPath().resolve("scratch"));
        referenceEngine =
                new Engine(new Engine.Settings(dataDirectory, List.of(), 1, 1 << 30, "Europe/Berlin", Map.of()));
        referenceSession = referenceEngine.openSession();
        stores = StoreRegistry.of(
                Map.of(Location.LOCAL_STORE, new LocalFileStore(), BUCKET, new RemoteDirectoryStore(reads::add)));
    }

    public TableSource defineTable(Access access, String path) {
        String key = dataDirectory + "/" + path;
        return TableSource.of("t", new Location(access == Access.IN_PLACE ? Location.LOCAL_STORE : BUCKET, null, key));
    }

    public TableSource defineTable(String path, Map<String, String> options, Column... columns) {
        return new TableSource("t", defineTable(Access.FETCHED, path).location(), null, options, List.of(columns));
    }

    public Path writeFile(String path, String content) {
        return writeFile(path, content.getBytes(UTF_8));
    }

    public Path writeFile(String path, byte[] content) {
        try {
            Files.createDirectories(dataDirectory.resolve(path).getParent());
            return Files.write(dataDirectory.resolve(path), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes the result of {@code query} with DuckDB, in the format of the extension of {@code path}. */
    public Path writeQueryResult(String path, String query, String options) {
        String extension = path.substring(path.lastIndexOf('/') + 1).replaceFirst("^[^.]*", "");
        Path temporaryFile = dataDirectory.resolve("temporary" + (extension.isEmpty() ? ".parquet" : extension));
        referenceSession.execute("COPY (" + query + ") TO " + Sql.quoteLiteral(temporaryFile.toString())
                + (options.isEmpty() ? "" : " (" + options + ")"));
        try {
            return Files.move(temporaryFile, writeFile(path, ""), StandardCopyOption.REPLACE_EXISTING);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path writeQueryResult(String path, String query) {
        return writeQueryResult(path, query, "");
    }

    /** Runs {@code query} on the reference DuckDB, with {@code $} replaced by the data directory. */
    public List<String> queryExpectedRows(String query) {
        return queryRows(referenceSession, query.replace("$", dataDirectory.toString()));
    }

    /** The names and types, then the rows in sorted order. */
    public static List<String> queryRows(Session session, String query) {
        List<String> rows = new ArrayList<>();
        rows.add(describeColumns(session, query));
        rows.addAll(session.query(
                "SELECT CAST(row(*COLUMNS(*)) AS VARCHAR) FROM (" + query + ") ORDER BY 1", row -> row.getString(1)));
        return rows;
    }

    private static String describeColumns(Session session, String query) {
        return session.describe(query).stream()
                .map(column -> column.name() + " " + column.type())
                .collect(joining(", "));
    }

    /** All columns and rows of the table. */
    public List<String> readTable(TableSource table) {
        return planScan(table, "*", List.of(), List.of()).readRows(1);
    }

    /** Plans a scan of the select list {@code columns}. */
    public TestScan planScan(
            TableSource table, String columns, List<Condition> conditions, List<Comparison> comparisons) {
        Location manifestDirectory = Location.local(allocateDirectory());
        try (Engine engine = createEngine(List.of());
                Session session = engine.openSession()) {
            ScanPlanner.PlannedQuery<List<Column>> planned = new ScanPlanner(
                            connectors, stores, session, allocateDirectory(), maxPartitionBytes)
                    .planScans(
                            List.of(table),
                            schemaStubs -> {
                                List<Column> bound = columns.isEmpty() ? List.of() : bindColumns(session, columns);
                                List<String> names =
                                        bound.stream().map(Column::name).toList();
                                return new ScanPlanner.BoundQuery<>(
                                        bound, List.of(new ScanRequest("t", names, conditions, comparisons, limit)));
                            },
                            manifestDirectory);
            Engine taskEngine = createEngine(connectors.getForTable(table).getReadablePaths(table, stores));
            engines.add(taskEngine);
            return new TestScan(planned, manifestDirectory, taskEngine.openSession());
        }
    }

    private static List<Column> bindColumns(Session session, String columns) {
        try {
            return session.describe("SELECT " + columns + " FROM t");
        } catch (EngineException e) {
            throw new QueryFailure(FailureReason.InvalidSql, e.getMessage());
        }
    }

    private Engine createEngine(List<Path> readable) {
        return new Engine(new Engine.Settings(scratchDirectory, readable, 1, 1 << 30, "Europe/Berlin", Map.of()));
    }

    private Path allocateDirectory() {
        return scratchDirectory.resolve("directory-" + directoryCount++);
    }

    public final class TestScan {
        final ScanPlanner.PlannedQuery<List<Column>> planned;
        public final ScanStatistics statistics;
        public final Session session;
        private final StoredScan storedScan;

        TestScan(ScanPlanner.PlannedQuery<List<Column>> planned, Location manifestDirectory, Session session) {
            this.planned = planned;
            this.statistics = planned.scans().getFirst();
            this.storedScan = StoredScan.open(connectors, stores, manifestDirectory, 0);
            this.session = session;
        }

        public int getSplitCount() {
            return statistics.splitBytes().size();
        }

        public SplitRelation fetchSplits(int from, int to, KeyFilter... filters) {
            List<Integer> splitIndexes = IntStream.range(from, to).boxed().toList();
            return storedScan
                    .splitReader()
                    .fetchSplits(
                            storedScan.pruneSplits(session, splitIndexes, List.of(filters)),
                            allocateDirectory(),
                            new Cancellation());
        }

        /**
         * Assigns the splits to {@code taskCount} tasks, and collects their rows with the types of the table's view.
         */
        public List<String> readRows(int taskCount) {
            String casts = planned.value().isEmpty()
                    ? "*"
                    : planned.value().stream()
                            .map(column -> "CAST(%1$s AS %2$s) AS %1$s".formatted(column.toSql(), column.type()))
                            .collect(joining(", "));
            Set<String> headers = new HashSet<>();
            for (int task = 0; task < taskCount; task++) {
                SplitRelation fetched =
                        fetchSplits(getSplitCount() * task / taskCount, getSplitCount() * (task + 1) / taskCount);
                String query = storedScan.toInputSql(fetched);
                try {
                    headers.add(describeColumns(session, query));
                    session.execute((task == 0 ? "CREATE OR REPLACE TABLE collected AS" : "INSERT INTO collected")
                            + " SELECT " + casts + " FROM (" + query + ")");
                } catch (EngineException e) {
                    throw fetched.diagnoseFailure(session, e).orElseThrow(() -> e);
                }
                fetched.checkUnchanged();
            }
            assertThat(headers).hasSize(1);
            return queryRows(session, "FROM collected");
        }
    }

    @Override
    public void close() {
        engines.forEach(Engine::close);
        referenceSession.close();
        referenceEngine.close();
    }
}
