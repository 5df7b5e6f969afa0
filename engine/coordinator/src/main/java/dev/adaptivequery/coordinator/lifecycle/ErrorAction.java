package dev.adaptivequery.coordinator.lifecycle;

import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.coordinator.log.QueryLog;
import dev.adaptivequery.coordinator.log.QueryState;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a coordinator does after one of its events has thrown. */
enum ErrorAction {
    /** The query has ended but its cleanup failed, so the coordinator completes exceptionally. */
    COMPLETE_EXCEPTIONALLY,
    /** Another writer has appended to the log. */
    RELOAD_LOG,
    WAIT_FOR_STORAGE,
    FAIL_QUERY,
    /** The end cannot be logged either. The data is kept, because another coordinator may be using it. */
    END_WITHOUT_LOGGING;

    static final Duration OUTAGE_TIMEOUT = Duration.ofMinutes(10);

    /** @param query the logged state, or null if the log has never been read successfully */
    static ErrorAction select(
            Throwable error, CoordinatorState state, @Nullable QueryState query, boolean cancelled, long nowMillis) {
        if (state instanceof CoordinatorState.Terminating) {
            return COMPLETE_EXCEPTIONALLY;
        }
        if (error instanceof QueryLog.ConflictException) {
            return RELOAD_LOG;
        }
        boolean hasPendingEnd = state.findPendingEnd().isPresent();
        boolean committing = query != null && query.areAllResultsStaged();
        // A query that has not started loses no work by failing, so it reports the outage immediately.
        boolean failsFast = query != null && query.getLifecycle() instanceof QueryLifecycle.Pending && !hasPendingEnd;
        if (StorageOutage.isCauseOf(error) && !failsFast) {
            boolean timedOut = state.findOutage()
                    .filter(outage -> nowMillis - outage.startMillis() >= OUTAGE_TIMEOUT.toMillis())
                    .isPresent();
            return !timedOut || (committing && !cancelled) ? WAIT_FOR_STORAGE : END_WITHOUT_LOGGING;
        }
        boolean storageStillUnavailable =
                StorageOutage.isCauseOf(error) && state.findOutage().isPresent();
        return hasPendingEnd || committing || storageStillUnavailable ? END_WITHOUT_LOGGING : FAIL_QUERY;
    }
}
