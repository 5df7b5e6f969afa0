package dev.adaptivequery.coordinator.log;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import java.io.UncheckedIOException;

/** The JSON object that holds one log entry. Each object has its own format, so one log can mix formats. */
record StoredEntry(
        @JsonProperty("format") int format,
        @JsonProperty("writer") String coordinatorId,
        @JsonProperty("millis") long timestampMillis,
        @JsonProperty("entry") LogEntry entry) {

    static final int CURRENT_FORMAT = 2;

    private record Header(@JsonProperty("format") int format) {}

    /**
     * Decodes any supported format. Unknown fields are rejected, because skipping part of a plan could change the answer.
     *
     * @param previousState the state after all earlier entries
     */
    static StoredEntry decode(byte[] json, Location location, QueryState previousState) {
        try {
            int format = Json.read(json, Header.class).format();
            return switch (format) {
                case CURRENT_FORMAT -> Json.readStrictly(json, StoredEntry.class);
                case 1 -> Json.readStrictly(Format1Migration.migrate(json, previousState), StoredEntry.class);
                default ->
                    throw createUnreadableFailure(location, "it has format " + format + ", from another release.");
            };
        } catch (UncheckedIOException | IllegalArgumentException _) {
            throw createUnreadableFailure(location, "it is corrupt, or from a later release.");
        }
    }

    private static QueryFailure createUnreadableFailure(Location location, String reason) {
        return QueryFailure.ofSafe(
                FailureReason.ShuffleDataLost, "The log entry " + location + " cannot be read: " + reason);
    }
}
