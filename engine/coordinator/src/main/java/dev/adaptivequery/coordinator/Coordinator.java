package dev.adaptivequery.coordinator;

import dev.adaptivequery.connector.spi.OutputCommitterFactory;
import dev.adaptivequery.coordinator.eventloop.EventDispatcher;
import dev.adaptivequery.coordinator.execution.QueryExecution;
import dev.adaptivequery.coordinator.executor.ExecutorConnection;
import dev.adaptivequery.coordinator.executor.ExecutorPool;
import dev.adaptivequery.coordinator.executor.ExecutorRegistry;
import dev.adaptivequery.coordinator.executor.TaskAssignment;
import dev.adaptivequery.coordinator.lifecycle.CoordinatorDependencies;
import dev.adaptivequery.coordinator.lifecycle.QueryDriver;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * Runs one query until it ends. Every method is thread-safe and returns immediately: it posts an event to the query's
 * event loop.
 */
public final class Coordinator {
    private final QueryDriver driver;
    private final EventDispatcher events;

    Coordinator(
            QuerySubmission submission,
            RuntimeSettings runtimeSettings,
            ExecutorPool pool,
            QueryListener listener,
            CoordinatorDependencies dependencies) {
        driver = new QueryDriver(submission, runtimeSettings, pool, listener, dependencies);
        events = driver.getEvents();
        events.post(driver::start);
    }

    /** Starts a query, or resumes it from its log. For a query that has ended, reports the end again and cleans up. */
    public static Coordinator start(
            QuerySubmission submission,
            RuntimeSettings runtimeSettings,
            OutputCommitterFactory committerFactory,
            ExecutorPool pool,
            QueryListener listener) {
        return new Coordinator(
                submission,
                runtimeSettings,
                pool,
                listener,
                CoordinatorDependencies.createDefault(submission.queryId(), committerFactory));
    }

    /**
     * Completes when the query has ended and been cleaned up, and exceptionally if the object store is unavailable
     * during cleanup. Completes without a final status if this coordinator is abandoned or superseded.
     */
    public CompletableFuture<Void> getCompletion() {
        return driver.getCompletion();
    }

    public void updateRuntimeSettings(RuntimeSettings newSettings) {
        events.post(() -> driver.updateRuntimeSettings(newSettings));
    }

    /** Fails the query, unless it has ended or its commit has begun. */
    public void failQuery(QueryFailure cause) {
        events.post(() -> driver.failQuery(cause));
    }

    /** Stops without changing the query or its executors, so that another coordinator can resume it. */
    public void abandon() {
        driver.abandon();
    }

    public void onExecutorConnected(String executorId, ExecutorConnection connection) {
        events.post(() -> {
            List<TaskAssignment> dropped =
                    getExecutors().connectExecutor(executorId, connection, events.getCurrentTimeMillis());
            driver.getContext().reporter().scheduleStatusUpdate();
            driver.findExecution()
                    .ifPresent(execution ->
                            execution.requeueAttempts(dropped, "The executor reconnected and dropped its tasks."));
        });
    }

    /** The outcome is ignored unless its attempt is assigned to {@code executorId}. */
    public void onTaskFinished(String executorId, TaskOutcome outcome) {
        events.post(() -> getExecutors()
                .findExecutor(executorId)
                .flatMap(executor -> executor.releaseTask(outcome.attempt(), events.getCurrentTimeMillis()))
                .ifPresent(assignment ->
                        driver.findExecution().ifPresent(execution -> execution.onAttemptEnded(assignment, outcome))));
    }

    /** Repeated calls for the same executor are ignored. */
    public void onExecutorLost(String executorId, FailureReason reason, RedactableText message) {
        removeExecutor(executorId, (execution, assignments) -> execution.onExecutorLost(assignments, reason, message));
    }

    /** Replaces an executor that cannot be used, without counting a failure against it or its tasks. */
    public void onExecutorDiscarded(String executorId) {
        removeExecutor(
                executorId,
                (execution, assignments) -> execution.requeueAttempts(assignments, "The executor was replaced."));
    }

    private void removeExecutor(String executorId, BiConsumer<QueryExecution, List<TaskAssignment>> onRemoved) {
        events.post(() -> getExecutors().findExecutor(executorId).ifPresent(executor -> {
            List<TaskAssignment> assignments = getExecutors().stopExecutor(executor);
            driver.getContext().reporter().scheduleStatusUpdate();
            driver.findExecution().ifPresent(execution -> onRemoved.accept(execution, assignments));
        }));
    }

    private ExecutorRegistry getExecutors() {
        return driver.getContext().executors();
    }
}
