package dev.adaptivequery.connector.committer;

import static dev.adaptivequery.connector.committer.TestQuery.STORE;
import static dev.adaptivequery.connector.committer.TestQuery.readRows;
import static dev.adaptivequery.connector.spi.OutputMode.APPEND;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE_PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits that are denied, abandoned or paused while other queries write to the same table. */
class CommitOrderingTest {
    @TempDir
    Path table;

    private static ObjectStore createStoreDenying(Predicate<String> isDeniedMethod) {
        return InterceptingStore.beforeRequest((method, _) -> {
            if (isDeniedMethod.test(method)) {
                throw new StorageException(StorageException.Kind.DENIED, "ExpiredToken");
            }
        });
    }

    /** Leaves the commit pending, with its manifest created and no file published. */
    private static void abandonCommit(TestQuery query) {
        assertThatExceptionOfType(QueryFailure.class)
                .isThrownBy(() -> query.commit(createStoreDenying("copy"::equals)))
                .withMessageContainingAll("may still appear", "ExpiredToken")
                .matches(failure -> failure.getReason() == FailureReason.CommitStateUnknown);
    }

    private List<String> readCommittedRows() {
        Location directory = Location.local(table).asDirectory();
        return readRows(ConsistentListing.listObjects(
                STORE, directory, () -> STORE.list(directory).toList()));
    }

    private TestQuery createTableQuery(String id) {
        return new TestQuery(id, table, OVERWRITE_PARTITIONS)
                .partitionBy("day")
                .partitionType("INTEGER")
                .stageFile("day=99/", id);
    }

    private TestQuery createPartitionQuery(String id) {
        return new TestQuery(id, table.resolve("day=99"), OVERWRITE).stageFile("", id);
    }

    @Test
    void deniedRequestFailsTheQueryOnlyIfItsRowsNeverAppear() {
        AtomicInteger requestsUntilDenial = new AtomicInteger(-1);
        for (int request = 0; requestsUntilDenial.get() < 0; request++) {
            Path directory = table.resolve("request-" + request);
            TestQuery query = new TestQuery("q", directory, APPEND).stageFile("", "row");
            requestsUntilDenial.set(request);

            Throwable failure = catchThrowable(
                    () -> query.commit(createStoreDenying(_ -> requestsUntilDenial.getAndDecrement() == 0)));
            query.createCommitter().abort();

            assertThat(readRows(directory))
                    .as("request %d: %s", request, failure)
                    .hasSize(failure == null ? 1 : 0);
        }
    }

    @Test
    void abandonedCommitToTableDoesNotReturnAfterOverwriteOfPartition() {
        abandonCommit(createTableQuery("abandoned"));

        createPartitionQuery("later").commitAndCleanUp();

        assertThat(readCommittedRows()).containsExactly("later");
    }

    @Test
    void abandonedCommitToPartitionDoesNotReturnAfterOverwriteOfTable() {
        abandonCommit(createPartitionQuery("abandoned"));

        createTableQuery("later").commitAndCleanUp();

        assertThat(readCommittedRows()).containsExactly("later");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void concurrentCommitsToTableAndPartitionLeaveOneVersion(boolean pauseTableQuery) {
        AtomicInteger requestsUntilPause = new AtomicInteger(-1);
        for (int request = 0; requestsUntilPause.get() < 0; request++) {
            STORE.deletePrefix(Location.local(table));
            TestQuery tableQuery = createTableQuery("table");
            TestQuery partitionQuery = createPartitionQuery("partition");
            requestsUntilPause.set(request);

            (pauseTableQuery ? tableQuery : partitionQuery).commit(InterceptingStore.beforeRequest((_, _) -> {
                if (requestsUntilPause.getAndDecrement() == 0) {
                    (pauseTableQuery ? partitionQuery : tableQuery).commitAndCleanUp();
                }
            }));

            assertThat(readCommittedRows())
                    .as("paused before request %d", request)
                    .hasSize(1);
        }
    }

    @Test
    void successFileThatIsWrittenDuringTheNextCommitIsTakenBack() throws IOException {
        AtomicBoolean paused = new AtomicBoolean();
        List<Boolean> successFileExistedAtCopy = new ArrayList<>();

        createTableQuery("paused").commit(InterceptingStore.beforeRequest((method, key) -> {
            if (method.equals("put") && key.endsWith("_SUCCESS") && !paused.getAndSet(true)) {
                new CommitLog(STORE, new OutputDirectory(Location.local(table)), Duration.ZERO).recoverPendingCommits();
                abandonCommit(createTableQuery("next"));
            } else if (method.equals("copy") && paused.get()) {
                successFileExistedAtCopy.add(Files.exists(table.resolve("_SUCCESS")));
            }
        }));

        assertThat(successFileExistedAtCopy).containsExactly(false);
        assertThat(readRows(table)).containsExactly("next");
        assertThat(Files.readString(table.resolve("_SUCCESS"))).isEqualTo("{\"commit\":2,\"queryId\":\"next\"}\n");
    }
}
