package dev.adaptivequery.coordinator.status;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.coordinator.eventloop.EventDispatcher;
import dev.adaptivequery.coordinator.history.HistoryStore;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.RedactableText;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes a query's status and writes its history, both rate-limited so that they do not slow the query. */
public final class StatusReporter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusReporter.class);
    private static final Duration STATUS_INTERVAL = Duration.ofMillis(250);
    private static final Duration HISTORY_INTERVAL = Duration.ofSeconds(5);

    private final QuerySubmission submission;
    private final QueryListener listener;
    private final HistoryStore history;
    private final EventDispatcher events;
    private final Supplier<QuerySnapshot> snapshotSupplier;
    private final Supplier<QueryState> stateSupplier;
    private boolean statusUpdateScheduled;
    private boolean historyWriteScheduled;
    private boolean summaryStale;
    private boolean finished;
    private @Nullable AdaptiveQueryStatus publishedStatus;

    public StatusReporter(
            QuerySubmission submission,
            String coordinatorId,
            QueryListener listener,
            EventDispatcher events,
            Supplier<QueryState> stateSupplier,
            Supplier<QuerySnapshot> snapshotSupplier) {
        this.submission = submission;
        this.listener = listener;
        this.history = new HistoryStore(submission.stores(), submission.getLayout(), coordinatorId);
        this.events = events;
        this.stateSupplier = stateSupplier;
        this.snapshotSupplier = snapshotSupplier;
    }

    public void onEntryAppended(LogEntry entry) {
        entry.getDecisions()
                .forEach(decision -> listener.onDecision(selectRedaction().redactDecision(decision)));
        summaryStale = true;
        // Posted, so that the tasks that the entry launches are sent first.
        events.post(this::publishStatus);
        scheduleHistoryWrite();
    }

    public void onAttemptEnded(TaskRecord attempt, @Nullable RedactableText error) {
        history.addTask(error == null ? attempt : attempt.withError(error.full()));
        listener.onAttemptEnded(
                error == null ? attempt : attempt.withError(selectRedaction().redactError(error)));
        scheduleStatusUpdate();
        scheduleHistoryWrite();
    }

    public void scheduleStatusUpdate() {
        if (!statusUpdateScheduled) {
            statusUpdateScheduled = true;
            events.schedule(STATUS_INTERVAL, () -> {
                statusUpdateScheduled = false;
                publishStatus();
            });
        }
    }

    public void publishStatus() {
        if (!finished) {
            AdaptiveQueryStatus status = snapshotSupplier.get().toStatus(submission.getLayout(), selectRedaction());
            if (!status.equals(publishedStatus)) {
                publishedStatus = status;
                listener.onStatusChanged(status);
            }
        }
    }

    /** Writes the history first, so that it is complete when a client sees the final status. */
    public void publishFinalStatus(boolean withHistory) {
        summaryStale = true;
        if (withHistory) {
            writeHistory();
        }
        publishStatus();
        finished = true;
    }

    private Redaction selectRedaction() {
        return Redaction.select(listener, submission.settings(), stateSupplier.get());
    }

    private void scheduleHistoryWrite() {
        if (!historyWriteScheduled) {
            historyWriteScheduled = true;
            events.schedule(HISTORY_INTERVAL, () -> {
                historyWriteScheduled = false;
                if (!finished) {
                    writeHistory();
                }
            });
        }
    }

    private void writeHistory() {
        try {
            history.writeTasks();
            if (summaryStale) {
                QuerySnapshot snapshot = snapshotSupplier.get();
                history.writeSummary(
                        snapshot.state().getTimeline().epoch(),
                        snapshot.toHistorySummary(submission.settings().sql()));
                summaryStale = false;
            }
        } catch (StorageException e) {
            LOG.warn("query={} The history could not be written: {}", submission.queryId(), e.getMessage());
            scheduleHistoryWrite();
        }
    }
}
