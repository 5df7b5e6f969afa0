package dev.adaptivequery.connector.committer;

import static dev.adaptivequery.connector.committer.TestQuery.assertRejected;
import static dev.adaptivequery.connector.committer.TestQuery.listKeys;
import static dev.adaptivequery.connector.committer.TestQuery.putFile;
import static dev.adaptivequery.connector.committer.TestQuery.readRows;
import static dev.adaptivequery.connector.spi.OutputMode.APPEND;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.spi.OutputCommitter;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputPathTest {
    @TempDir
    Path root;

    private OutputCommitter createCommitter(String existingKeys, String outputPath) {
        Splitter.on(';').split(existingKeys).forEach(key -> putFile(root.resolve(key), "x"));
        return new TestQuery("q", root.resolve(outputPath), OVERWRITE).createCommitter();
    }

    @ParameterizedTest
    @CsvSource({
        "t/_SUCCESS;t/january.csv,t/summary,inside the table",
        "t/_SUCCESS;t/january.csv,t/a/b/c,inside the table",
        "t/_SUCCESS;t/january.csv,t/day=1,inside the table",
        "t/part-00000.snappy.parquet,t/summary,inside the table",
        "t/day=1/data_0.parquet,t/summary,inside the table",
        "t/day=1/data_0.parquet,t/day=1/summary,inside the table",
        "t/day=1/a.parquet,t/region=eu,inside the table",
        "t/_SUCCESS;t/day=1/a.parquet,t/day=2/summary,inside the table",
        "t/month=01/a.parquet,t/month=1,same partition value"
    })
    void rejectsPathThatWouldChangeAnotherTable(String existingKeys, String outputPath, String expectedMessage) {
        assertRejected(createCommitter(existingKeys, outputPath)::validateBeforeStart, expectedMessage);
    }

    @ParameterizedTest
    @CsvSource({
        "orders.parquet;customers.csv,result",
        "_SUCCESS;orders/a.parquet,result",
        "t/_SUCCESS;t/a.parquet,t/_summary",
        "t/_SUCCESS;t/day=1/a.parquet,t/day=2",
        "env=prod/orders/a.parquet,env=test/orders",
        "env=prod/orders/a.parquet,result"
    })
    void acceptsPathBesideUnrelatedFilesOrAsPartition(String existingKeys, String outputPath) {
        OutputCommitter committer = createCommitter(existingKeys, outputPath);

        assertThat(committer.validateBeforeStart()).isEmpty();
        committer.abort();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://bucket//path/",
                "s3://bucket/a//b",
                "s3://bucket//",
                "s3://bucket/a/../b/",
                "s3://bucket/./a"
            })
    void rejectsEmptyAndDotSegmentsWithoutAnyRequest(String url) {
        AtomicInteger requestCount = new AtomicInteger();
        StoreRegistry stores =
                StoreRegistry.of(Map.of("default", InterceptingStore.withHook(_ -> requestCount.incrementAndGet())));
        OutputCommitter committer = new FileCommitterFactory()
                .createCommitter(
                        OutputTarget.ofParquet("q", Location.s3("default", url), APPEND, 0),
                        stores,
                        Location.local(root));

        assertThatExceptionOfType(QueryFailure.class)
                .isThrownBy(committer::validateBeforeStart)
                .matches(failure -> failure.getReason() == FailureReason.InvalidSpec);
        assertThat(requestCount).hasValue(0);
    }

    @Test
    void credentialsForOnlyThePartitionDirectorySuffice() {
        Path partition = root.resolve("day=1");
        new TestQuery("table", root, APPEND)
                .partitionBy("day")
                .stageFile("day=1/", "old")
                .commitAndCleanUp();
        TestQuery query = new TestQuery("q", partition, OVERWRITE).stageFile("", "new");
        List<String> allMethods = List.of("list", "listChildren", "stat", "putIfAbsent");

        for (List<String> deniedMethods : List.of(List.of("putIfAbsent"), allMethods)) {
            ObjectStore store = InterceptingStore.beforeRequest((method, key) -> {
                if (deniedMethods.contains(method) && !key.startsWith(partition + "/")) {
                    throw new StorageException(StorageException.Kind.DENIED, "denied");
                }
            });
            assertThat(query.createCommitter(store).validateBeforeStart()).isEmpty();
            assertThat(query.commit(store).rowCount()).isOne();
        }
        query.createCommitter().abort();

        assertThat(readRows(root)).containsExactly("new");
    }

    @Test
    void laterRunDeletesOnlyStagedFilesWhoseProcessHasEnded() {
        TestQuery running = new TestQuery("running", root, APPEND);
        running.createCommitter().validateBeforeStart();
        running.stageFile("", "running");
        TestQuery suspended = new TestQuery("suspended", root, APPEND).stageFile("", "suspended");
        new TestQuery("killed", root, APPEND).stageFile("", "killed");
        putFile(root.resolve("_aq/staging/killed/lock"), "x");

        TestQuery later = new TestQuery("later", root, APPEND);
        later.createCommitter().validateBeforeStart();
        later.createCommitter().abort();
        running.commitAndCleanUp();
        suspended.commitAndCleanUp();

        assertThat(readRows(root)).containsExactly("running", "suspended");
        assertThat(listKeys(root)).noneMatch(key -> key.startsWith("_aq/staging/"));
    }
}
