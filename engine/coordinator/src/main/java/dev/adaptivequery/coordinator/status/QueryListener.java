package dev.adaptivequery.coordinator.status;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.planner.Decision;

/** Receives a query's progress. It is called on the event loop, and must not block. */
public interface QueryListener {
    QueryListener NONE = _ -> {};

    /**
     * Returns whether everyone who sees what this listener receives may also read the query's tables. Otherwise it
     * receives no value from a table, apart from the preview.
     */
    default boolean mayReadTables() {
        return false;
    }

    /** Called immediately when a stage or the query changes phase, and a few times a second while tasks finish. */
    void onStatusChanged(AdaptiveQueryStatus status);

    /** Called once the decision is logged. A coordinator that resumes a query does not repeat earlier decisions. */
    default void onDecision(Decision decision) {}

    /** Called once for each task attempt. */
    default void onAttemptEnded(TaskRecord attempt) {}
}
