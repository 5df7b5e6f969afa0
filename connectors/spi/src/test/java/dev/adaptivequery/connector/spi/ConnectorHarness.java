package dev.adaptivequery.connector.spi;

import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Calls a connector on one table as executors do, with a new DuckDB for each step so that no state is shared. */
final class ConnectorHarness {
    private static final long MEMORY_BYTES = 256 << 20;
    private static final long BUFFER_BYTES = 16 << 20;
    private static final long MAX_SPLIT_BYTES = 1 << 20;

    private final Connector connector;
    private final TableSource source;
    private final Path scratchDirectory;
    private final StoreRegistry stores = StoreRegistry.local();

    ConnectorHarness(Connector connector, TableSource source, Path scratchDirectory) {
        this.connector = connector;
        this.source = source;
        this.scratchDirectory = scratchDirectory;
    }

    OutputCommitter createCommitter(OutputCommitterFactory factory, OutputTarget target) {
        return factory.createCommitter(target, stores, Location.local(scratchDirectory.resolve("shuffle")));
    }

    WrittenFiles runWriteTask(OutputTarget target, int taskIndex, int attempt, String query) {
        TableSink sink = connector.createSink(target, stores, BUFFER_BYTES);
        LocalResult result = withSession(List.of(), session -> {
            List<Column> columns = session.describe(query);
            WritePlan plan = sink.planWrite(session, WriteRequest.of(columns, createTaskDirectory()));
            return sink.writeLocalFiles(session, query, columns, plan, createTaskDirectory());
        });
        return sink.uploadFiles(result, taskIndex, attempt);
    }

    TableHandle openTable() {
        return connector.openTable(source, stores, createTaskDirectory());
    }

    TableMetadata readMetadata() {
        return withReadSession(openTable()::getMetadata);
    }

    PlannedScan planScan(TableHandle table, ScanRequest request) {
        return withReadSession(session -> {
            table.getMetadata(session);
            if (table.loadScanMetadata(session, request)) {
                table.getMetadata(session);
            }
            return table.planScan(session, request, MAX_SPLIT_BYTES);
        });
    }

    static List<Integer> listSplits(PlannedScan scan) {
        return IntStream.range(0, scan.statistics().splitBytes().size()).boxed().toList();
    }

    List<Integer> pruneSplits(PlannedScan scan, KeyFilter filter) {
        SplitReader reader = connector.createSplitReader(scan.manifest(), stores);
        return withReadSession(session -> reader.pruneSplits(session, listSplits(scan), filter));
    }

    /** Returns each row of the splits as the text of a struct. */
    List<String> readRows(PlannedScan scan, List<Integer> splitIndexes) {
        SplitRelation relation = connector
                .createSplitReader(scan.manifest(), stores)
                .fetchSplits(splitIndexes, createTaskDirectory(), new Cancellation());
        List<String> rows = queryRows(relation.getRelationSql());
        relation.checkUnchanged();
        return rows;
    }

    List<String> queryRows(String query) {
        return withReadSession(session ->
                session.query("SELECT scanned::VARCHAR FROM (" + query + ") AS scanned", row -> row.getString(1)));
    }

    private <T> T withReadSession(Function<Session, T> action) {
        return withSession(connector.getReadablePaths(source, stores), action);
    }

    private <T> T withSession(List<Path> readablePaths, Function<Session, T> action) {
        try (Engine engine = new Engine(
                        new Engine.Settings(scratchDirectory, readablePaths, 1, MEMORY_BYTES, "UTC", Map.of()));
                Session session = engine.openSession()) {
            return action.apply(session);
        }
    }

    private Path createTaskDirectory() {
        try {
            return Files.createTempDirectory(scratchDirectory, "task");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
