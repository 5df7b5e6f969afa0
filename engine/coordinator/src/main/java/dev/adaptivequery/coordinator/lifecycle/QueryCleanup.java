package dev.adaptivequery.coordinator.lifecycle;

import dev.adaptivequery.coordinator.eventloop.EventDispatcher;
import dev.adaptivequery.coordinator.execution.QueryContext;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.submission.QueryDefinitions;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.QueryFailure;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the work files and staged output of a query whose end is logged and whose executors have stopped. */
final class QueryCleanup implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(QueryCleanup.class);
    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(30);

    private final QueryContext context;
    private final EventDispatcher events;
    private final Runnable onComplete;
    private final long deadlineMillis;

    QueryCleanup(QueryContext context, EventDispatcher events, Runnable onComplete) {
        this.context = context;
        this.events = events;
        this.onComplete = onComplete;
        deadlineMillis = events.getCurrentTimeMillis() + RETRY_TIMEOUT.toMillis();
    }

    /**
     * Throws only if the object store is still unavailable after {@link #RETRY_TIMEOUT}, so that the caller retries.
     */
    @Override
    public void run() {
        try {
            deleteTemporaryData();
        } catch (StorageException | QueryFailure e) {
            if (StorageOutage.isCauseOf(e) && events.getCurrentTimeMillis() < deadlineMillis) {
                events.schedule(StorageOutage.RETRY_DELAY, this);
                return;
            }
            // A query that never started has just reported the same error, and has written at most an empty probe
            // object.
            if (context.getState().getStarted().isPresent()) {
                if (StorageOutage.isCauseOf(e)) {
                    throw e;
                }
                LOG.warn(
                        "query={} Cleanup is incomplete: {}",
                        context.submission().queryId(),
                        FailureClassifier.classify(e).getText().redacted());
            }
        }
        onComplete.run();
    }

    private void deleteTemporaryData() {
        QuerySubmission submission = context.submission();
        try {
            submission
                    .stores()
                    .get(submission.shuffleRoot())
                    .deletePrefix(submission.getLayout().getWorkDirectory());
        } finally {
            if (!context.getSettings().explainOnly()) {
                QueryDefinition query = context.getState()
                        .getStarted()
                        .map(LogEntry.Started::query)
                        .orElseGet(() -> QueryDefinitions.createDefinition(submission));
                context.outputs().abortOutputs(query);
            }
        }
    }
}
