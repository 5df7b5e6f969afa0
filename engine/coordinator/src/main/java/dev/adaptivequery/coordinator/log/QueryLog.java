package dev.adaptivequery.coordinator.log;

import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Json;
import java.util.Optional;

/**
 * A query's write-ahead log. Each entry is an object that is created only if its sequence number is unused, so of two
 * concurrent coordinators one gets a {@link ConflictException}.
 */
public final class QueryLog {
    private final StoreRegistry stores;
    private final QueryLayout layout;
    private final String coordinatorId;
    private QueryState state = QueryState.EMPTY;
    private boolean loaded;
    private boolean hasWritten;
    private boolean superseded;

    /** The next sequence number is already in use, so this coordinator's state is stale. */
    public static final class ConflictException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public ConflictException(Location entry) {
            super("The log entry " + entry + " already exists");
        }
    }

    /** @param coordinatorId unique among the coordinators of the query */
    public QueryLog(StoreRegistry stores, QueryLayout layout, String coordinatorId) {
        this.stores = stores;
        this.layout = layout;
        this.coordinatorId = coordinatorId;
    }

    public QueryState getState() {
        return state;
    }

    /** Returns whether {@link #load} has ever succeeded. Until then, an empty state says nothing about the query. */
    public boolean isLoaded() {
        return loaded;
    }

    /** Returns whether the last {@link #load} found that another coordinator has appended after this one. */
    public boolean isSuperseded() {
        return superseded;
    }

    public void load() {
        QueryState replayed = QueryState.EMPTY;
        for (Optional<StoredEntry> next = readNextEntry(replayed); next.isPresent(); next = readNextEntry(replayed)) {
            StoredEntry stored = next.get();
            replayed = replayed.apply(stored.entry(), stored.timestampMillis());
            boolean ownEntry = stored.coordinatorId().equals(coordinatorId);
            hasWritten |= ownEntry;
            superseded = hasWritten && !ownEntry;
        }
        // A log has fewer entries than before only if it was deleted with its query.
        superseded |= replayed.getTimeline().entryCount() < state.getTimeline().entryCount();
        state = replayed;
        loaded = true;
    }

    private Optional<StoredEntry> readNextEntry(QueryState replayed) {
        Location location = layout.getLogEntry(replayed.getTimeline().entryCount());
        return stores.get(location).readIfPresent(location).map(json -> StoredEntry.decode(json, location, replayed));
    }

    /** If this throws, the entry may or may not have been stored, so call {@link #load} before appending again. */
    public void append(LogEntry entry, long timestampMillis) {
        Location location = layout.getLogEntry(state.getTimeline().entryCount());
        byte[] json = Json.write(new StoredEntry(StoredEntry.CURRENT_FORMAT, coordinatorId, timestampMillis, entry));
        if (!stores.get(location).putIfAbsent(location, json)) {
            throw new ConflictException(location);
        }
        hasWritten = true;
        state = state.apply(entry, timestampMillis);
    }

    /** Applies an end that could not be stored, so that the final status reports it. */
    public void applyWithoutStoring(LogEntry.Ended ended, long timestampMillis) {
        state = state.apply(ended, timestampMillis);
    }
}
