package dev.adaptivequery.coordinator.history;

import static java.util.stream.Collectors.partitioningBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores a history as one summary for each epoch, which is overwritten, and immutable batches of task attempts. */
public final class HistoryStore {
    private static final int FORMAT = 1;
    private static final String SUMMARY_PREFIX = "summary-";

    private final StoreRegistry stores;
    private final Location directory;
    private final String coordinatorId;
    private final List<TaskRecord> pendingTasks = new ArrayList<>();
    private int batchCount;

    record StoredHistory(
            @JsonProperty("format") int format,
            @JsonProperty("summary") @Nullable QueryHistory summary,
            @JsonProperty("tasks") List<TaskRecord> tasks) {}

    public HistoryStore(StoreRegistry stores, QueryLayout layout, String coordinatorId) {
        this.stores = stores;
        this.directory = layout.getHistoryDirectory();
        this.coordinatorId = coordinatorId;
    }

    public void addTask(TaskRecord task) {
        pendingTasks.add(task);
    }

    /** If the write fails, the attempts are kept for the next call. */
    public void writeTasks() {
        if (!pendingTasks.isEmpty()) {
            writeObject("tasks-" + coordinatorId + "-" + batchCount, new StoredHistory(FORMAT, null, pendingTasks));
            batchCount++;
            pendingTasks.clear();
        }
    }

    public void writeSummary(int epoch, QueryHistory summary) {
        writeObject(
                SUMMARY_PREFIX + Strings.padStart(Integer.toString(epoch), 7, '0'),
                new StoredHistory(FORMAT, summary, List.of()));
    }

    private void writeObject(String name, StoredHistory object) {
        stores.get(directory).put(directory.resolve(name), Json.write(object));
    }

    static Optional<QueryHistory> readHistory(ObjectStore store, Location directory) {
        Map<Boolean, List<Location>> locationsByIsSummary;
        try (Stream<StoredObject> objects = store.list(directory)) {
            locationsByIsSummary = objects.map(StoredObject::location)
                    .collect(partitioningBy(object -> object.getFileName().startsWith(SUMMARY_PREFIX)));
        }
        List<TaskRecord> tasks = locationsByIsSummary.getOrDefault(false, List.of()).stream()
                .flatMap(batch -> readObject(store, batch).tasks.stream())
                .sorted(Comparator.comparingLong(TaskRecord::startMillis))
                .toList();
        return Streams.findLast(locationsByIsSummary.getOrDefault(true, List.of()).stream())
                .map(latest -> readObject(store, latest).summary)
                .map(summary -> summary.withTasks(tasks));
    }

    private static StoredHistory readObject(ObjectStore store, Location location) {
        StoredHistory object = Json.read(store.readBytes(location), StoredHistory.class);
        if (object.format > FORMAT) {
            throw QueryFailure.ofSafe(FailureReason.InvalidInput, location + " was written by a later release.");
        }
        return object;
    }
}
