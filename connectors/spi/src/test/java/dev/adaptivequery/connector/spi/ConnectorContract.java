package dev.adaptivequery.connector.spi;

import static dev.adaptivequery.connector.spi.ConnectorHarness.listSplits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The behavior that every connector must have. Extend it once for each format that a connector writes. */
public abstract class ConnectorContract {
    private static final String TABLE_NAME = "sales";
    private static final List<String> COLUMNS = List.of("id", "name", "day");
    private static final ScanRequest FULL_SCAN = new ScanRequest(TABLE_NAME, COLUMNS, List.of(), List.of());

    private Location tableDirectory;
    private ConnectorHarness harness;

    protected abstract Connector createConnector();

    protected abstract OutputCommitterFactory createCommitterFactory();

    protected abstract TableFormat getFormat();

    /** The table is partitioned by {@code day}, and starts with the ids 0 to 29 in three partitions. */
    @BeforeEach
    protected void createTable(@TempDir Path directory) throws IOException {
        tableDirectory = Location.local(directory.resolve(TABLE_NAME)).asDirectory();
        harness = new ConnectorHarness(
                createConnector(),
                TableSource.of(TABLE_NAME, tableDirectory),
                Files.createDirectory(directory.resolve("scratch")));
        writeAndCommit(createTarget("create", OutputMode.ERROR_IF_EXISTS), 0, 30);
    }

    @Test
    protected void scanReturnsWrittenSchemaAndRows() {
        assertThat(harness.readMetadata().getColumns())
                .containsExactly(
                        new Column("id", "BIGINT"), new Column("name", "VARCHAR"), new Column("day", "BIGINT"));
        assertTableContainsIds(0, 30);
    }

    @Test
    protected void splitsReadSeparatelyReturnEachRowOnceWithRequestedColumns() {
        PlannedScan scan = harness.planScan(
                harness.openTable(), new ScanRequest(TABLE_NAME, List.of("day", "id"), List.of(), List.of()));

        assertThat(listSplits(scan).stream().flatMap(index -> harness.readRows(scan, List.of(index)).stream()))
                .containsExactlyInAnyOrderElementsOf(
                        harness.queryRows("SELECT day, id FROM (" + buildQuery(0, 30) + ")"));
        assertThat(harness.readRows(scan, List.of())).isEmpty();
        assertThat(scan.statistics().rowCount()).isPositive();
    }

    @Test
    protected void predicatePrunesPartitions() {
        PlannedScan scan = harness.planScan(
                harness.openTable(),
                new ScanRequest(
                        TABLE_NAME,
                        COLUMNS,
                        List.of(new ScanRequest.Condition("day = 1", List.of("day"))),
                        List.of(new ScanRequest.Comparison("day", "=", List.of("1")))));

        assertThat(scan.inputFiles()).hasSize(1);
        assertContainsIds(harness.readRows(scan, listSplits(scan)), 10, 20);
    }

    @Test
    protected void keyFilterPrunesSplits() {
        PlannedScan scan = harness.planScan(harness.openTable(), FULL_SCAN);

        List<Integer> splitIndexes = harness.pruneSplits(scan, new KeyFilter("day", "SELECT 2::BIGINT"));

        assertContainsIds(harness.readRows(scan, splitIndexes), 20, 30);
    }

    @Test
    protected void tableHandleDoesNotSeeLaterCommit() {
        TableHandle table = harness.openTable();

        writeAndCommit(createTarget("append", OutputMode.APPEND), 30, 40);

        PlannedScan scan = harness.planScan(table, FULL_SCAN);
        assertContainsIds(harness.readRows(scan, listSplits(scan)), 0, 30);
        assertTableContainsIds(0, 40);
    }

    @Test
    protected void onlySuccessfulAttemptsBecomeVisibleAndOnlyAtCommit() {
        OutputTarget target = createTarget("append", OutputMode.APPEND);
        harness.runWriteTask(target, 0, 1, buildQuery(90, 95));
        WrittenFiles firstTask = harness.runWriteTask(target, 0, 2, buildQuery(30, 35));
        WrittenFiles secondTask = harness.runWriteTask(target, 1, 1, buildQuery(35, 50));
        assertTableContainsIds(0, 30);

        CommittedOutput output = createCommitter(target).commit(createRequest(secondTask, firstTask));

        assertThat(output.rowCount()).isEqualTo(20);
        assertTableContainsIds(0, 50);
    }

    @Test
    protected void repeatedCommitAddsRowsOnce() {
        OutputTarget target = createTarget("append", OutputMode.APPEND);
        CommitRequest request = createRequest(harness.runWriteTask(target, 0, 1, buildQuery(30, 40)));

        CommittedOutput firstOutput = createCommitter(target).commit(request);
        writeAndCommit(createTarget("other", OutputMode.APPEND), 40, 50);
        CommittedOutput secondOutput = createCommitter(target).commit(request);

        assertThat(secondOutput).isEqualTo(firstOutput);
        assertTableContainsIds(0, 50);
    }

    @Test
    protected void secondQueryWithSameIdempotencyKeyCommitsNothing() {
        OutputTarget secondTarget = createTarget("second", OutputMode.APPEND, "key", 0);
        CommitRequest secondRequest = createRequest(harness.runWriteTask(secondTarget, 0, 1, buildQuery(90, 95)));
        writeAndCommit(createTarget("first", OutputMode.APPEND, "key", 0), 30, 40);

        assertThat(createCommitter(secondTarget).commit(secondRequest).skipMessage())
                .isNotNull();
        assertThat(createCommitter(createTarget("third", OutputMode.APPEND, "key", 0))
                        .validateBeforeStart())
                .isPresent();
        assertTableContainsIds(0, 40);
    }

    @Test
    protected void overwriteAllReplacesEveryRow() {
        writeAndCommit(createTarget("overwrite", OutputMode.OVERWRITE_ALL), 25, 35);

        assertTableContainsIds(25, 35);
    }

    @Test
    protected void overwritePartitionsReplacesOnlyWrittenPartitions() {
        writeAndCommit(createTarget("overwrite", OutputMode.OVERWRITE_PARTITIONS), 20, 25);

        assertTableContainsIds(0, 25);
    }

    @Test
    protected void abortDeletesUploadedFiles() {
        List<StoredObject> objectsBefore = listTableObjects();
        OutputTarget target = createTarget("aborted", OutputMode.OVERWRITE_ALL);
        harness.runWriteTask(target, 0, 1, buildQuery(30, 50));
        assertThat(listTableObjects()).hasSizeGreaterThan(objectsBefore.size());

        createCommitter(target).abort();
        createCommitter(target).abort();

        assertThat(listTableObjects()).isEqualTo(objectsBefore);
    }

    @Test
    protected void rejectedCommitLeavesTableUnchanged() {
        OutputTarget target = createTarget("rejected", OutputMode.OVERWRITE_ALL, null, 11);
        CommitRequest request = createRequest(harness.runWriteTask(target, 0, 1, buildQuery(30, 40)));

        assertThatExceptionOfType(QueryFailure.class)
                .isThrownBy(() -> createCommitter(target).commit(request))
                .matches(failure -> failure.getReason() == FailureReason.OutputRefused);
        assertTableContainsIds(0, 30);
    }

    private static String buildQuery(int fromId, int toId) {
        return "SELECT range AS id, if(range %% 7 = 6, NULL, 'name, ' || range) AS name, range // 10 AS day FROM range(%d, %d)"
                .formatted(fromId, toId);
    }

    private OutputTarget createTarget(String queryId, OutputMode mode) {
        return createTarget(queryId, mode, null, 0);
    }

    private OutputTarget createTarget(String queryId, OutputMode mode, String idempotencyKey, long minRows) {
        return new OutputTarget(
                queryId,
                tableDirectory,
                getFormat(),
                mode,
                List.of("day"),
                Map.of(),
                1 << 20,
                minRows,
                false,
                idempotencyKey,
                0);
    }

    private OutputCommitter createCommitter(OutputTarget target) {
        return harness.createCommitter(createCommitterFactory(), target);
    }

    private static CommitRequest createRequest(WrittenFiles... successfulAttempts) {
        return new CommitRequest(List.of(successfulAttempts), List.of(), WritePlan.NONE, Map.of());
    }

    /** Ends with {@code abort}, as every query does, which must not undo the commit. */
    private void writeAndCommit(OutputTarget target, int fromId, int toId) {
        OutputCommitter committer = createCommitter(target);
        assertThat(committer.validateBeforeStart()).isEmpty();
        committer.commit(createRequest(harness.runWriteTask(target, 0, 1, buildQuery(fromId, toId))));
        committer.abort();
    }

    private List<StoredObject> listTableObjects() {
        return new LocalFileStore().list(tableDirectory).toList();
    }

    private void assertTableContainsIds(int fromId, int toId) {
        PlannedScan scan = harness.planScan(harness.openTable(), FULL_SCAN);
        assertContainsIds(harness.readRows(scan, listSplits(scan)), fromId, toId);
    }

    private void assertContainsIds(List<String> rows, int fromId, int toId) {
        assertThat(rows).containsExactlyInAnyOrderElementsOf(harness.queryRows(buildQuery(fromId, toId)));
    }
}
