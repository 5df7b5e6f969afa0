package dev.adaptivequery.connector.committer;

import static dev.adaptivequery.connector.committer.TestQuery.STORE;
import static dev.adaptivequery.connector.committer.TestQuery.listKeys;
import static dev.adaptivequery.connector.committer.TestQuery.readRows;
import static dev.adaptivequery.connector.spi.OutputMode.APPEND;
import static dev.adaptivequery.connector.spi.OutputMode.ERROR_IF_EXISTS;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE_PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitFaultsTest {
    private static final List<String> OLD_ROWS = List.of("old 1", "old 2");
    private static final List<String> NEW_ROWS = List.of("new 1", "new 2");

    @TempDir
    Path root;

    private static final class SimulatedCrash extends RuntimeException {}

    private record CrashedCommit(TestQuery query, Path outputDirectory) {}

    private static ObjectStore createStoreFailingFrom(int step) {
        return InterceptingStore.withHook(current -> {
            if (current >= step) {
                throw new SimulatedCrash();
            }
        });
    }

    private static TestQuery prepareOverwrite(Path outputDirectory) {
        new TestQuery("old", outputDirectory, APPEND)
                .stageFile("", OLD_ROWS.getFirst())
                .stageFile("", OLD_ROWS.get(1))
                .commitAndCleanUp();
        return new TestQuery("new", outputDirectory, OVERWRITE)
                .stageFile("", NEW_ROWS.getFirst())
                .stageFile("", NEW_ROWS.get(1));
    }

    /** Crashes an overwrite before and after each of its storage calls. */
    private void forEachCrashPoint(Consumer<CrashedCommit> recovery) {
        int step = 0;
        for (boolean crashed = true; crashed; step++) {
            Path outputDirectory = root.resolve("crash-" + step);
            TestQuery query = prepareOverwrite(outputDirectory);
            ObjectStore failingStore = createStoreFailingFrom(step);
            Throwable failure = catchThrowable(() -> query.commit(failingStore));
            crashed = failure != null;
            assertThat(failure == null || failure instanceof SimulatedCrash)
                    .as("%s", failure)
                    .isTrue();
            assertThat(readRows(outputDirectory).containsAll(OLD_ROWS)
                            || readRows(outputDirectory).containsAll(NEW_ROWS))
                    .as("one version is complete")
                    .isTrue();
            if (listKeys(outputDirectory).contains("_SUCCESS")) {
                assertThat(readRows(outputDirectory)).isIn(OLD_ROWS, NEW_ROWS);
            }
            recovery.accept(new CrashedCommit(query, outputDirectory));
        }
        assertThat(step).isGreaterThan(30);
    }

    private static void assertCleanedUp(Path outputDirectory) {
        assertThat(listKeys(outputDirectory)).contains("_SUCCESS").noneMatch(key -> key.startsWith("_aq/staging/"));
    }

    @Test
    void ownerCompletesCommitAfterRestart() {
        forEachCrashPoint(crash -> {
            assertThat(crash.query().commitAndCleanUp().rowCount()).isEqualTo(2);
            assertThat(readRows(crash.outputDirectory())).isEqualTo(NEW_ROWS);
            assertCleanedUp(crash.outputDirectory());
        });
    }

    @Test
    void cleanupCompletesStartedCommitAndAbortsUnstartedCommit() {
        forEachCrashPoint(crash -> {
            boolean commitStarted = listKeys(crash.outputDirectory()).contains("_aq/log/2");
            crash.query().createCommitter().abort();
            assertThat(readRows(crash.outputDirectory())).isEqualTo(commitStarted ? NEW_ROWS : OLD_ROWS);
            assertCleanedUp(crash.outputDirectory());
        });
    }

    @Test
    void anotherQueryRecoversCommitAndOwnerDoesNotRepeatIt() {
        forEachCrashPoint(crash -> {
            boolean commitStarted = listKeys(crash.outputDirectory()).contains("_aq/log/2");
            new TestQuery("other", crash.outputDirectory(), APPEND)
                    .stageFile("", "other")
                    .commitAndCleanUp();
            assertThat(crash.query().commitAndCleanUp().rowCount()).isEqualTo(2);
            assertThat(readRows(crash.outputDirectory()))
                    .isEqualTo(commitStarted ? List.of("new 1", "other", "new 2") : NEW_ROWS);
            assertCleanedUp(crash.outputDirectory());
        });
    }

    @Test
    void oneVersionSurvivesDeletionOfStagingDirectoryDuringCommit() {
        forEachCrashPoint(crash -> {
            STORE.deletePrefix(crash.query().directory.resolve("_aq/staging"));
            new TestQuery("other", crash.outputDirectory(), APPEND)
                    .stageFile("", "")
                    .commitAndCleanUp();
            assertThat(readRows(crash.outputDirectory())).isIn(OLD_ROWS, NEW_ROWS);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void pausedCommitterCannotUndoLaterCommits(int laterCommits) {
        AtomicBoolean paused = new AtomicBoolean(true);
        for (int step = 0; paused.getAndSet(false); step++) {
            Path outputDirectory = root.resolve("pause-" + step);
            TestQuery pausedQuery = prepareOverwrite(outputDirectory);
            AtomicBoolean commitStarted = new AtomicBoolean();
            int pauseAt = step;

            pausedQuery.commit(InterceptingStore.withHook(current -> {
                if (current == pauseAt) {
                    paused.set(true);
                    commitStarted.set(listKeys(outputDirectory).contains("_aq/log/2"));
                    IntStream.range(0, laterCommits)
                            .forEach(later -> new TestQuery("later" + later, outputDirectory, OVERWRITE)
                                    .stageFile("", "later")
                                    .commitAndCleanUp());
                }
            }));
            pausedQuery.createCommitter().abort();

            assertThat(readRows(outputDirectory))
                    .as("paused at step %d", step)
                    .isEqualTo(commitStarted.get() ? List.of("later") : NEW_ROWS);
            assertCleanedUp(outputDirectory);
        }
    }

    /** Commits eight queries concurrently, and returns how many of them published files. */
    private long commitConcurrently(Path outputDirectory, OutputMode mode, Consumer<TestQuery> setUp) {
        List<TestQuery> queries = IntStream.range(0, 8)
                .mapToObj(number -> new TestQuery("q" + number, outputDirectory, mode))
                .toList();
        queries.forEach(setUp);
        Queue<CommittedOutput> outcomes = new ConcurrentLinkedQueue<>();
        Transfers.runInParallel(queries, query -> {
            try {
                outcomes.add(query.commit(InterceptingStore.withHook(_ -> {})));
            } catch (QueryFailure validationError) {
                assertThat(validationError).hasMessageContaining("already exists");
            }
            query.createCommitter().abort();
        });
        assertThat(listKeys(outputDirectory)).contains("_SUCCESS");
        return outcomes.stream()
                .filter(outcome -> outcome.skipMessage() == null)
                .count();
    }

    @Test
    void concurrentCommitsAreSerialized() {
        Consumer<TestQuery> stageTwoFiles =
                query -> query.stageFile("", query.id).stageFile("", query.id);
        for (int round = 0; round < 5; round++) {
            Path outputDirectory = root.resolve("round-" + round);

            assertThat(commitConcurrently(outputDirectory.resolve("append"), APPEND, stageTwoFiles))
                    .isEqualTo(8);
            assertThat(readRows(outputDirectory.resolve("append"))).hasSize(16);

            assertThat(commitConcurrently(outputDirectory.resolve("overwrite"), OVERWRITE, stageTwoFiles))
                    .isEqualTo(8);
            assertThat(commitConcurrently(outputDirectory.resolve("new"), ERROR_IF_EXISTS, stageTwoFiles))
                    .isOne();
            assertThat(commitConcurrently(
                            outputDirectory.resolve("key"),
                            APPEND,
                            stageTwoFiles.andThen(query -> query.idempotencyKey("same"))))
                    .isOne();
            for (String directory : List.of("overwrite", "new", "key")) {
                List<String> rows = readRows(outputDirectory.resolve(directory));
                assertThat(rows).as(directory).hasSize(2).containsOnly(rows.getFirst());
            }

            commitConcurrently(
                    outputDirectory.resolve("days"),
                    OVERWRITE_PARTITIONS,
                    query -> query.partitionBy("day")
                            .stageFile("day=" + query.id + "/", query.id)
                            .stageFile("day=shared/", "shared"));
            assertThat(readRows(outputDirectory.resolve("days"))).hasSize(9).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"table/out", "table", "table/out/day=1"})
    void listingIsRetriedAfterConcurrentCommit(String listedPath) {
        Path outputDirectory = root.resolve("table/out");
        new TestQuery("old", outputDirectory, APPEND)
                .partitionBy("day")
                .stageFile("day=1/", "old")
                .commitAndCleanUp();
        TestQuery overwrite = new TestQuery("new", outputDirectory, OVERWRITE_PARTITIONS)
                .partitionBy("day")
                .stageFile("day=1/", "new");
        Location directory = Location.local(root.resolve(listedPath)).asDirectory();
        AtomicBoolean isFirstAttempt = new AtomicBoolean(true);

        List<StoredObject> listing = ConsistentListing.listObjects(STORE, directory, () -> {
            List<StoredObject> objects = new ArrayList<>(STORE.list(directory).toList());
            if (isFirstAttempt.getAndSet(false)) {
                overwrite.commitAndCleanUp();
                STORE.list(directory).forEach(objects::add);
            }
            return objects;
        });

        assertThat(readRows(listing)).containsExactly("new");
    }

    @Test
    void readerRecoversAbandonedCommit() {
        TestQuery query = prepareOverwrite(root);
        assertThat(catchThrowable(() -> query.commit(InterceptingStore.withHook(step -> {
                    if (readRows(root).size() > OLD_ROWS.size()) {
                        throw new SimulatedCrash();
                    }
                }))))
                .isInstanceOf(SimulatedCrash.class);

        assertThat(readRows(ConsistentListing.listObjects(
                        STORE,
                        query.directory,
                        () -> STORE.list(query.directory).toList())))
                .isEqualTo(NEW_ROWS);
    }
}
