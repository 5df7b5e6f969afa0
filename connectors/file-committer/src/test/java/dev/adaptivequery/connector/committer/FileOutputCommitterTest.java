package dev.adaptivequery.connector.committer;

import static dev.adaptivequery.connector.committer.TestQuery.STORE;
import static dev.adaptivequery.connector.committer.TestQuery.assertRejected;
import static dev.adaptivequery.connector.committer.TestQuery.listKeys;
import static dev.adaptivequery.connector.committer.TestQuery.readRows;
import static dev.adaptivequery.connector.spi.OutputMode.APPEND;
import static dev.adaptivequery.connector.spi.OutputMode.ERROR_IF_EXISTS;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE_ALL;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE_PARTITIONS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.adaptivequery.connector.spi.CommitRequest;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileOutputCommitterTest {
    @TempDir
    Path root;

    private Path outputDirectory;
    private int queryCount;

    @BeforeEach
    void setOutputDirectory() {
        outputDirectory = root.resolve("out");
    }

    private TestQuery createQuery(OutputMode mode) {
        return new TestQuery("q" + ++queryCount, outputDirectory, mode);
    }

    private Location putExistingFile(String key, String content) {
        Location location = Location.local(outputDirectory).resolve(key);
        STORE.put(location, content.getBytes(UTF_8));
        return location;
    }

    private List<String> listKeysExceptCommitLog() {
        return listKeys(outputDirectory).stream()
                .filter(key -> !key.startsWith("_aq/log/"))
                .toList();
    }

    @Test
    void publishesOnlySuccessfulAttemptsInTaskOrder() {
        TestQuery query = createQuery(ERROR_IF_EXISTS)
                .stageFile("", "a")
                .stageFile("", "")
                .stageFile("", "b")
                .stageFile("", "c");
        STORE.put(query.getStagedLocation(0, 0), "failed attempt".getBytes(UTF_8));
        Collections.reverse(query.tasks);
        assertThat(query.createCommitter().validateBeforeStart()).isEmpty();
        assertThat(readRows(outputDirectory)).isEmpty();

        assertThat(query.commitAndCleanUp())
                .isEqualTo(new CommittedOutput(3, 3, 3, List.of(List.of("a"), List.of("b")), null));

        assertThat(readRows(outputDirectory)).containsExactly("a", "b", "c");
        assertThat(listKeysExceptCommitLog())
                .containsExactly(
                        "_SUCCESS", "part-000000-q1.parquet", "part-000001-q1.parquet", "part-000002-q1.parquet");
    }

    @Test
    void errorIfExistsRejectsBeforeStartAndAtCommit() {
        TestQuery secondQuery = createQuery(ERROR_IF_EXISTS).stageFile("", "late");
        createQuery(ERROR_IF_EXISTS).stageFile("", "first").commitAndCleanUp();

        assertRejected(
                createQuery(ERROR_IF_EXISTS).createCommitter()::validateBeforeStart,
                outputDirectory + "/ already exists",
                "Overwrite");
        assertRejected(secondQuery::commitAndCleanUp, "already exists");
        assertThat(listKeysExceptCommitLog()).containsExactly("_SUCCESS", "part-000000-q2.parquet");
    }

    @Test
    void resultBelowMinRowsLeavesNoFiles() {
        assertRejected(createQuery(OVERWRITE).minRows(2).stageFile("", "a")::commitAndCleanUp, "1 row,", "minRows (2)");

        assertThat(root).isEmptyDirectory();
    }

    @Test
    void overwriteReplacesDirectoryWrittenBySparkAndHive() {
        List.of(
                        "part-0.snappy.parquet",
                        ".part-0.snappy.parquet.crc",
                        "._SUCCESS.crc",
                        "_SUCCESS",
                        "_metadata",
                        "_notes",
                        "_temporary/0/x")
                .forEach(key -> putExistingFile(key, "old"));
        putExistingFile("day=1/000000_0", "PAR1...");

        createQuery(OVERWRITE).stageFile("", "new").commitAndCleanUp();

        assertThat(listKeysExceptCommitLog())
                .containsExactly("_SUCCESS", "_notes", "_temporary/0/x", "part-000000-q1.parquet");
        assertThat(outputDirectory.resolve("day=1")).doesNotExist();
    }

    @Test
    void overwritePartitionsReplacesOnlyWrittenPartitionsRegardlessOfEscaping() {
        putExistingFile("City=New%20York/data_0.parquet", "old York");
        putExistingFile("City=New/data_0.parquet", "old New");
        putExistingFile("City=__HIVE_DEFAULT_PARTITION__/data_0.parquet", "old null");

        createQuery(OVERWRITE_PARTITIONS)
                .partitionBy("city")
                .stageFile("City=New York/", "new York")
                .commitAndCleanUp();
        assertThat(readRows(outputDirectory)).containsExactlyInAnyOrder("new York", "old New", "old null");

        createQuery(OVERWRITE_PARTITIONS)
                .partitionBy("city")
                .stageFile("City=__HIVE_DEFAULT_PARTITION__/", "")
                .commitAndCleanUp();
        assertThat(readRows(outputDirectory)).containsExactlyInAnyOrder("new York", "old New", "old null");

        createQuery(OVERWRITE_ALL)
                .partitionBy("city")
                .stageFile("City=Oslo/", "Oslo")
                .commitAndCleanUp();
        assertThat(readRows(outputDirectory)).containsExactly("Oslo");
    }

    @Test
    void emptyResultPublishesSchemaFileOnlyIfNoDataRemains() {
        putExistingFile("old.parquet", "old");

        assertThat(createQuery(APPEND).stageFile("", "").commitAndCleanUp().fileCount())
                .isZero();
        assertThat(readRows(outputDirectory)).containsExactly("old");
        assertThat(createQuery(OVERWRITE)
                        .stageFile("", "")
                        .stageFile("", "")
                        .commitAndCleanUp()
                        .fileCount())
                .isOne();
        assertThat(readRows(outputDirectory)).containsExactly("");
    }

    @Test
    void emptyInputReplacesRowsOnlyIfMinRowsIsZero() {
        createQuery(OVERWRITE).stageFile("", "old").commitAndCleanUp();

        assertRejected(
                createQuery(OVERWRITE).emptyInput("sales").stageFile("", "")::commitAndCleanUp,
                "no rows in the input table sales",
                "minRows to 0");
        assertThat(readRows(outputDirectory)).containsExactly("old");

        createQuery(OVERWRITE).emptyInput("sales").stageFile("", "aggregate").commitAndCleanUp();
        createQuery(OVERWRITE).emptyInput("sales").minRows(0).stageFile("", "").commitAndCleanUp();
        assertThat(readRows(outputDirectory)).containsExactly("");
    }

    @Test
    void secondQueryWithSameIdempotencyKeyCommitsNothing() {
        TestQuery concurrentQuery = createQuery(APPEND).idempotencyKey("day/1").stageFile("", "again");
        TestQuery first = createQuery(APPEND).idempotencyKey("day/1").stageFile("", "once");
        assertThat(first.commitAndCleanUp().skipMessage()).isNull();

        assertThat(concurrentQuery.commitAndCleanUp().skipMessage()).contains("Nothing was committed", "day/1", "q2");
        assertThat(createQuery(ERROR_IF_EXISTS)
                        .idempotencyKey("day/1")
                        .createCommitter()
                        .validateBeforeStart())
                .isPresent();
        createQuery(APPEND).idempotencyKey("day/2").stageFile("", "other").commitAndCleanUp();
        assertThat(readRows(outputDirectory)).containsExactly("once", "other");
    }

    @ParameterizedTest
    @CsvSource({
        "OVERWRITE,notes.txt,not parquet data",
        "OVERWRITE,day=1/a.csv,not parquet data",
        "OVERWRITE,LICENSE,not parquet data",
        "OVERWRITE,backup.parquet.zip,not parquet data",
        "OVERWRITE,a.parquet._COPYING_,not parquet data",
        "OVERWRITE,orders/a.parquet,may be another table",
        "APPEND,a.csv.gz,two formats",
        "APPEND,a.csv.gzip,two formats",
        "APPEND,a.orc,two formats",
        "APPEND,manifest,Redshift",
        "APPEND,day=1/a.parquet,partitioned by [day]",
        "APPEND,_delta_log/00000.json,Delta Lake",
        "OVERWRITE,.hoodie/hoodie.properties,Hudi",
        "ERROR_IF_EXISTS,metadata/v1.metadata.json,Iceberg"
    })
    void rejectsDirectoryWithIncompatibleFiles(OutputMode mode, String key, String reason) {
        putExistingFile(key, "content");
        TestQuery query = createQuery(mode).stageFile("", "new");

        assertRejected(query.createCommitter()::validateBeforeStart, reason);
        assertRejected(query::commitAndCleanUp, reason);
        assertThat(listKeys(outputDirectory)).containsExactly(key);
    }

    @Test
    void rejectsPartitionOfTableFormatAndPathOfFile() {
        putExistingFile("_delta_log/00000.json", "");
        putExistingFile("file.parquet", "");

        assertRejected(
                new TestQuery("q", outputDirectory.resolve("a=1/b=2"), APPEND).createCommitter()::validateBeforeStart,
                "Delta Lake");
        assertRejected(
                new TestQuery("q", outputDirectory.resolve("file.parquet"), OVERWRITE).createCommitter()
                        ::validateBeforeStart,
                "is a file");
    }

    @Test
    void neverDeletesInputFileReadThroughSymbolicLink() throws IOException {
        putExistingFile("day=1/a.parquet", "one");
        Path link = Files.createSymbolicLink(root.resolve("link"), outputDirectory);
        List<Location> inputs = List.of(Location.local(link.resolve("day=1/a.parquet")));
        TestQuery sameDay = createQuery(OVERWRITE_PARTITIONS).partitionBy("day").stageFile("day=1/", "lost");
        TestQuery nextDay = createQuery(OVERWRITE_PARTITIONS).partitionBy("day").stageFile("day=2/", "two");

        assertRejected(
                () -> createQuery(OVERWRITE).createCommitter().validateInputs(inputs),
                "a.parquet, which the query reads");
        assertRejected(
                () -> sameDay.createCommitter()
                        .commit(new CommitRequest(sameDay.tasks, inputs, WritePlan.NONE, Map.of())),
                "which the query reads");
        nextDay.createCommitter().commit(new CommitRequest(nextDay.tasks, inputs, WritePlan.NONE, Map.of()));

        assertThat(readRows(outputDirectory)).containsExactly("one", "two");
    }

    @Test
    void neverOverwritesShuffleStorage() {
        assertRejected(
                createQuery(OVERWRITE).createCommitter(STORE, Location.local(outputDirectory.resolve("shuffle")))
                        ::validateBeforeStart,
                "shuffle storage");
        assertRejected(
                createQuery(OVERWRITE).createCommitter(STORE, Location.local(root))::validateBeforeStart,
                "shuffle storage");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../",
                "day=1/../../",
                "/day=1/",
                "day=1/x",
                "other=1/",
                "day=1/day=2/",
                "",
                "day=a\n/",
                "_aq/log/"
            })
    void rejectsInvalidPartitionPathFromExecutor(String partition) {
        assertRejected(
                createQuery(APPEND).partitionBy("day").stageFile(partition, "row")::commitAndCleanUp,
                "Result task 0 reported");

        assertThat(root).isEmptyDirectory();
    }

    @Test
    void rejectsOverlongKeyBeforeWritingManifest() {
        assertRejected(
                createQuery(APPEND).partitionBy("day").stageFile("day=" + "x".repeat(1_000) + "/", "row")
                        ::commitAndCleanUp,
                "longer than 1024 bytes");

        assertThat(root).isEmptyDirectory();
    }

    @Test
    void retainsOldDataIfStagedFileIsMissing() {
        putExistingFile("old.parquet", "old");
        TestQuery query = createQuery(OVERWRITE).stageFile("", "new");
        query.tasks.add(new WrittenFiles(1, 1, 1, List.of(new WrittenFiles.StagedFile("", 3)), List.of()));

        assertRejected(query::commitAndCleanUp, "removed or changed");
        assertThat(listKeys(outputDirectory)).containsExactly("old.parquet");
    }

    @Test
    void rejectsManifestWithKeyOutsideOutputDirectory() {
        Location outsideFile = Location.local(root.resolve("victim"));
        STORE.put(outsideFile, new byte[1]);
        putExistingFile("_aq/log/1", """
                {"version": 1, "receipt": {"queryId": "x"}, "publish": [], "delete": ["../victim"]}""");

        assertRejected(createQuery(APPEND).createCommitter()::validateBeforeStart, "_aq/log/1 is damaged");
        assertThat(STORE.stat(outsideFile)).isPresent();
    }

    @Test
    void commitLogIsPruned() {
        for (int run = 0; run < 20; run++) {
            createQuery(OVERWRITE).stageFile("", "run " + run).commitAndCleanUp();
        }

        assertThat(readRows(outputDirectory)).containsExactly("run 19");
        assertThat(listKeys(outputDirectory)).hasSize(18);
    }

    @Test
    void rejectsCommitPropertiesBeforePublishing() {
        TestQuery query = createQuery(APPEND).stageFile("", "row");
        CommitRequest request = new CommitRequest(query.tasks, List.of(), WritePlan.NONE, Map.of("offset", "7"));

        assertThatExceptionOfType(IllegalArgumentException.class)
                .isThrownBy(() -> query.createCommitter().commit(request))
                .withMessageContaining("[offset]");
        assertThat(readRows(outputDirectory)).isEmpty();
    }
}
