package dev.adaptivequery.connector.committer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.adaptivequery.connector.spi.CommitRequest;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputCommitter;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A query whose tasks each stage one file, which holds one row of text. */
final class TestQuery {
    static final ObjectStore STORE = new LocalFileStore();

    final String id;
    final Location directory;
    final List<WrittenFiles> tasks = new ArrayList<>();
    private final OutputMode mode;
    private List<String> partitionBy = List.of();
    private String idempotencyKey;
    private Long minRows;
    private boolean mergeSchema;
    private WritePlan plan = WritePlan.NONE;

    TestQuery(String id, Path directory, OutputMode mode) {
        this.id = id;
        this.directory = Location.local(directory).asDirectory();
        this.mode = mode;
    }

    TestQuery partitionBy(String... columns) {
        partitionBy = List.of(columns);
        return this;
    }

    TestQuery idempotencyKey(String value) {
        idempotencyKey = value;
        return this;
    }

    TestQuery minRows(long value) {
        minRows = value;
        return this;
    }

    TestQuery mergeSchema() {
        mergeSchema = true;
        return this;
    }

    /** Gives every partition column this type. */
    TestQuery partitionType(String type) {
        plan = new WritePlan(
                partitionBy.stream().map(name -> new Column(name, type)).toList(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
        return this;
    }

    TestQuery emptyInput(String tableName) {
        plan = new WritePlan(List.of(), List.of(), List.of(), List.of(), List.of(tableName));
        return this;
    }

    /** @param row empty for a task without rows */
    TestQuery stageFile(String partition, String row) {
        byte[] content = row.getBytes(UTF_8);
        STORE.put(getStagedLocation(tasks.size(), 1), content);
        tasks.add(new WrittenFiles(
                tasks.size(),
                1,
                row.isEmpty() ? 0 : 1,
                List.of(new WrittenFiles.StagedFile(partition, content.length)),
                row.isEmpty() ? List.of() : List.of(List.of(row))));
        return this;
    }

    Location getStagedLocation(int task, int attempt) {
        return new OutputDirectory(directory)
                .getStagingDirectory(id)
                .resolve(OutputDirectory.formatStagedName(task, attempt, 0));
    }

    OutputCommitter createCommitter(ObjectStore store, Location shuffleRoot) {
        OutputTarget target = new OutputTarget(
                id,
                directory,
                TableFormat.PARQUET,
                mode,
                partitionBy,
                Map.of(),
                1 << 20,
                minRows,
                mergeSchema,
                idempotencyKey,
                2);
        return new FileCommitterFactory(Duration.ZERO, true)
                .createCommitter(target, StoreRegistry.of(Map.of(Location.LOCAL_STORE, store)), shuffleRoot);
    }

    OutputCommitter createCommitter(ObjectStore store) {
        return createCommitter(store, Location.s3("default", "s3://shuffle/aq/"));
    }

    OutputCommitter createCommitter() {
        return createCommitter(STORE);
    }

    CommittedOutput commit(ObjectStore store) {
        return createCommitter(store).commit(new CommitRequest(tasks, List.of(), plan, Map.of()));
    }

    CommittedOutput commitAndCleanUp() {
        try {
            return commit(STORE);
        } finally {
            createCommitter().abort();
        }
    }

    static void putFile(Path path, String content) {
        STORE.put(Location.local(path), content.getBytes(UTF_8));
    }

    static void assertRejected(ThrowingCallable call, String... expectedFragments) {
        assertThatExceptionOfType(QueryFailure.class).isThrownBy(call).withMessageContainingAll(expectedFragments);
    }

    static List<String> listKeys(Path directory) {
        Location root = Location.local(directory).asDirectory();
        return STORE.list(root)
                .map(object -> root.relativize(object.location()))
                .toList();
    }

    /** Returns the rows that a reader sees, in key order. */
    static List<String> readRows(Path directory) {
        return readRows(STORE.list(Location.local(directory).asDirectory()).toList());
    }

    static List<String> readRows(List<StoredObject> listing) {
        return listing.stream()
                .filter(object -> object.location().key().endsWith(".parquet"))
                .map(object -> new String(STORE.readBytes(object.location()), UTF_8))
                .toList();
    }
}
