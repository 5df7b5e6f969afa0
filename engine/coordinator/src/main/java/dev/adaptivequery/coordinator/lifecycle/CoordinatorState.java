package dev.adaptivequery.coordinator.lifecycle;

import dev.adaptivequery.coordinator.execution.QueryExecution;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.types.RedactableText;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a coordinator is doing. Unlike {@link QueryLifecycle}, this is not stored: every coordinator starts {@link Idle}.
 * A {@code pendingEnd} is an end of the query that has been decided but is not yet in the log.
 */
sealed interface CoordinatorState {
    /** No stage is running: the coordinator is reading the log or committing, or the query is suspended. */
    record Idle(LogEntry.@Nullable Ended pendingEnd) implements CoordinatorState {}

    record Executing(QueryExecution execution) implements CoordinatorState {}

    /** A retry is scheduled. The outage lasts until the query makes progress again. */
    record WaitingForStorage(StorageOutage outage, LogEntry.@Nullable Ended pendingEnd) implements CoordinatorState {}

    /** The query has ended. Only stopping the executors and the cleanup remain. */
    record Terminating() implements CoordinatorState {}

    default Optional<QueryExecution> findExecution() {
        return this instanceof Executing(QueryExecution execution) ? Optional.of(execution) : Optional.empty();
    }

    default Optional<StorageOutage> findOutage() {
        return this instanceof WaitingForStorage waiting ? Optional.of(waiting.outage()) : Optional.empty();
    }

    default Optional<LogEntry.Ended> findPendingEnd() {
        return switch (this) {
            case Idle idle -> Optional.ofNullable(idle.pendingEnd());
            case WaitingForStorage waiting -> Optional.ofNullable(waiting.pendingEnd());
            case Executing _, Terminating _ -> Optional.empty();
        };
    }

    /** Replaces or, if {@code end} is null, clears the pending end. */
    default CoordinatorState withPendingEnd(LogEntry.@Nullable Ended end) {
        return switch (this) {
            case Idle _, Executing _ -> new Idle(end);
            case WaitingForStorage waiting -> new WaitingForStorage(waiting.outage(), end);
            case Terminating _ -> this;
        };
    }

    /** The first failure is the one that is reported. */
    default CoordinatorState withFailure(LogEntry.Ended failure) {
        return withPendingEnd(findPendingEnd().orElse(failure));
    }

    /** A repeated error keeps the start time of the outage, from which its timeout counts. */
    default CoordinatorState withOutage(long nowMillis, RedactableText message) {
        return switch (this) {
            case Idle _, Executing _ ->
                new WaitingForStorage(
                        new StorageOutage(nowMillis, message), findPendingEnd().orElse(null));
            case WaitingForStorage waiting ->
                new WaitingForStorage(new StorageOutage(waiting.outage().startMillis(), message), waiting.pendingEnd());
            case Terminating _ -> this;
        };
    }

    default CoordinatorState withoutOutage() {
        return this instanceof WaitingForStorage waiting ? new Idle(waiting.pendingEnd()) : this;
    }
}
