package dev.adaptivequery.operator.query;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one query's latest status in the background, so that the API server never blocks the query. */
final class StatusWriter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);

    private final StatusStore store;
    private final Executor executor;
    private final Executor delayedExecutor;
    private @Nullable AdaptiveQueryStatus storedStatus;
    private @Nullable AdaptiveQueryStatus desiredStatus;
    private CompletableFuture<Boolean> flushed = CompletableFuture.completedFuture(true);
    private boolean writing;
    private boolean throttled;

    interface StatusStore {
        void replaceStatus(@Nullable AdaptiveQueryStatus previousStatus, AdaptiveQueryStatus status);
    }

    /** @param minInterval the minimum time between two writes; it does not apply to a final status */
    StatusWriter(
            @Nullable AdaptiveQueryStatus storedStatus, StatusStore store, Duration minInterval, Executor executor) {
        this.storedStatus = storedStatus;
        this.desiredStatus = storedStatus;
        this.store = store;
        this.executor = executor;
        delayedExecutor = CompletableFuture.delayedExecutor(minInterval.toMillis(), TimeUnit.MILLISECONDS, executor);
    }

    synchronized void submitStatus(AdaptiveQueryStatus status) {
        desiredStatus = status;
        if (flushed.isDone()) {
            flushed = new CompletableFuture<>();
        }
        startWriteIfDue(status.phase().isFinished());
    }

    /** Completes when the last submitted status is stored. */
    synchronized CompletableFuture<?> flush() {
        return flushed;
    }

    private void startWriteIfDue(boolean skipThrottling) {
        AdaptiveQueryStatus status = desiredStatus;
        if (writing) {
            return;
        }
        if (status == null || status.equals(storedStatus)) {
            flushed.complete(true);
        } else if (skipThrottling || !throttled) {
            writing = true;
            AdaptiveQueryStatus previousStatus = storedStatus;
            executor.execute(() -> writeStatus(previousStatus, status));
        }
    }

    private void writeStatus(@Nullable AdaptiveQueryStatus previousStatus, AdaptiveQueryStatus status) {
        try {
            store.replaceStatus(previousStatus, status);
            onWriteSucceeded(status);
        } catch (RuntimeException e) {
            LOG.warn("Could not write a status; retrying: {}", e.getMessage());
            delayedExecutor.execute(this::retryWrite);
        }
    }

    private synchronized void onWriteSucceeded(AdaptiveQueryStatus status) {
        storedStatus = status;
        writing = false;
        throttled = true;
        delayedExecutor.execute(this::endThrottling);
        startWriteIfDue(desiredStatus != null && desiredStatus.phase().isFinished());
    }

    private synchronized void retryWrite() {
        writing = false;
        endThrottling();
    }

    private synchronized void endThrottling() {
        throttled = false;
        startWriteIfDue(false);
    }
}
