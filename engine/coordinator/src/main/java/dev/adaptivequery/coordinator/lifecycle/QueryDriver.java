package dev.adaptivequery.coordinator.lifecycle;

import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputCommitter;
import dev.adaptivequery.coordinator.eventloop.EventDispatcher;
import dev.adaptivequery.coordinator.execution.QueryContext;
import dev.adaptivequery.coordinator.execution.QueryExecution;
import dev.adaptivequery.coordinator.execution.QueryOutputs;
import dev.adaptivequery.coordinator.executor.ExecutorPool;
import dev.adaptivequery.coordinator.executor.ExecutorRegistry;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.coordinator.log.QueryLog;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.log.StageMetrics;
import dev.adaptivequery.coordinator.planning.QueryPlanning;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.coordinator.status.QuerySnapshot;
import dev.adaptivequery.coordinator.status.StatusReporter;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.RedactedException;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one query through its lifecycle. {@link RecoveryAction} and {@link ErrorAction} decide what happens next, and
 * this class performs it. All methods run on the event loop, except the constructor and {@link #abandon}.
 *
 * <p>A new coordinator, the end of a suspension and the end of an outage all take the same path: read the log, fence
 * any previous coordinator by appending to it, and continue from the logged state.
 */
public final class QueryDriver {
    private static final Logger LOG = LoggerFactory.getLogger(QueryDriver.class);
    private static final Duration TIMEOUT_CHECK_INTERVAL = Duration.ofSeconds(1);

    private final EventDispatcher events;
    private final QueryContext context;
    private final CompletableFuture<Void> completion = new CompletableFuture<>();
    private RuntimeSettings runtimeSettings;
    private CoordinatorState state = new CoordinatorState.Idle(null);

    public QueryDriver(
            QuerySubmission submission,
            RuntimeSettings runtimeSettings,
            ExecutorPool pool,
            QueryListener listener,
            CoordinatorDependencies dependencies) {
        String coordinatorId = dependencies.coordinatorId();
        this.runtimeSettings = runtimeSettings;
        events = new EventDispatcher(dependencies.eventLoop(), this::onError);
        context = new QueryContext(
                submission,
                new QueryLog(submission.stores(), submission.getLayout(), coordinatorId),
                new QueryPlanning(submission.stores(), submission.getLayout(), dependencies.plannerFactory()),
                new ExecutorRegistry(pool, coordinatorId),
                new StatusReporter(
                        submission,
                        coordinatorId,
                        listener,
                        events,
                        () -> getContext().getState(),
                        this::createSnapshot),
                new QueryOutputs(submission, dependencies.committerFactory()));
    }

    public EventDispatcher getEvents() {
        return events;
    }

    public QueryContext getContext() {
        return context;
    }

    public CompletableFuture<Void> getCompletion() {
        return completion;
    }

    public Optional<QueryExecution> findExecution() {
        return state.findExecution();
    }

    public void start() {
        events.schedule(TIMEOUT_CHECK_INTERVAL, this::checkTimeouts);
        context.executors().adoptExistingExecutors(events.getCurrentTimeMillis());
        recoverFromLog();
    }

    public void updateRuntimeSettings(RuntimeSettings newSettings) {
        runtimeSettings = runtimeSettings.cancelled() ? newSettings.withCancellation() : newSettings;
        findExecution().ifPresent(execution -> execution.setMaxExecutors(runtimeSettings.maxExecutors()));
        boolean suspensionChanged =
                runtimeSettings.suspended() == findExecution().isPresent();
        if (state.findOutage().isEmpty() && (suspensionChanged || runtimeSettings.cancelled())) {
            recoverFromLog();
        }
    }

    public void failQuery(QueryFailure cause) {
        recordFailure(cause);
        if (state.findOutage().isEmpty()) {
            events.post(this::recoverFromLog);
        }
    }

    public void abandon() {
        events.close();
        completion.complete(null);
    }

    private void recoverFromLog() {
        if (state instanceof CoordinatorState.Terminating) {
            return;
        }
        recordCancellation();
        stopExecution();
        reloadLog();
        RecoveryAction action = RecoveryAction.select(
                context.getState(),
                context.log().isSuperseded(),
                state.findPendingEnd().isPresent(),
                runtimeSettings.suspended(),
                context.getSettings().explainOnly());
        switch (action) {
            case TERMINATE -> terminate(true);
            case ABANDON -> {
                LOG.warn(
                        "query={} Another coordinator has taken over",
                        context.submission().queryId());
                abandon();
            }
            case COMMIT, RESUME -> {
                appendEntry(new LogEntry.Resumed());
                continueQuery();
            }
            case LOG_PENDING_END -> endQuery(state.findPendingEnd().orElseThrow());
            case SUSPEND -> suspendQuery();
            case FAIL_AT_RESUME_LIMIT ->
                throw QueryFailure.ofSafe(
                        FailureReason.InternalError,
                        "The query was resumed " + RecoveryAction.MAX_CONSECUTIVE_RESUMES
                                + " times without finishing a stage, after storage outages or operator restarts.");
            case START -> startQuery();
            case RESTART -> {
                // Comparing images is not enough here, because a tag can refer to different releases.
                context.executors().stopExecutors(_ -> true);
                appendEntry(LifecycleEntries.createRestarted(context.getState(), context.submission()));
                continueQuery();
            }
        }
    }

    private void reloadLog() {
        boolean wasEmpty =
                context.log().isLoaded() && context.getState().getTimeline().entryCount() == 0;
        context.log().load();

        if (wasEmpty && context.getState().getTimeline().entryCount() > 0) {
            // The first entry was stored although its request failed, so that error must not end the query.
            state = state.withPendingEnd(null);
            recordCancellation();
        }
    }

    private void startQuery() {
        LogEntry.Started started = LifecycleEntries.createStarted(context.submission());
        Optional<List<CommittedOutput>> previousCommits = context.getSettings().explainOnly()
                ? Optional.empty()
                : context.outputs().validateBeforeStart(started.query());
        appendEntry(started);
        previousCommits.ifPresentOrElse(
                commits -> endQuery(LifecycleEntries.createSuccess(started.query(), commits)), this::continueQuery);
    }

    private void suspendQuery() {
        QueryState query = context.getState();
        if (query.getStarted().isPresent() && !query.getTimeline().suspended()) {
            appendEntry(new LogEntry.Suspended());
        }
        state = state.withoutOutage();
        stopExecutors(() -> {});
        context.reporter().publishStatus();
    }

    /** Commits if all results are staged, and otherwise runs the stages that remain. */
    private void continueQuery() {
        stopExecution();
        QueryLifecycle lifecycle = context.getState().getLifecycle();
        if (lifecycle instanceof QueryLifecycle.Committing committing) {
            commitResults(committing);
        } else if (context.isExplained()) {
            endQuery(LifecycleEntries.createExplainOnlySuccess());
        } else {
            QueryExecution execution = new QueryExecution(
                    context, events.createChild(), runtimeSettings.maxExecutors(), this::continueQuery);
            state = new CoordinatorState.Executing(execution);
            execution.start();
        }
    }

    /** The commit blocks the event loop, so a suspension, a deadline or a cancellation is handled only after it. */
    private void commitResults(QueryLifecycle.Committing committing) {
        state = state.withPendingEnd(null);
        stopExecutors(() -> {});
        context.reporter().publishStatus();
        List<CommittedOutput> commits = new ArrayList<>();
        try {
            context.outputs().commitResults(context.getDefinition(), committing, commits::add);
        } catch (RuntimeException e) {
            QueryFailure cause = FailureClassifier.classify(e);
            if (cause.getReason() == FailureReason.StorageUnavailable) {
                throw e;
            }
            endQuery(LifecycleEntries.createFailure(cause, commits, Map.of()));
            return;
        }
        endQuery(LifecycleEntries.createSuccess(context.getDefinition(), commits));
    }

    private void endQuery(LogEntry.Ended ended) {
        state = state.withPendingEnd(ended);
        appendEntry(ended);
        terminate(true);
    }

    private void terminate(boolean endLogged) {
        state = new CoordinatorState.Terminating();
        stopExecutors(endLogged ? () -> new QueryCleanup(context, events, this::abandon).run() : this::abandon);
        context.reporter().publishFinalStatus(endLogged);
    }

    private void appendEntry(LogEntry entry) {
        context.appendEntry(entry, events.getCurrentTimeMillis());
        state = state.withoutOutage();
    }

    private void checkTimeouts() {
        events.schedule(TIMEOUT_CHECK_INTERVAL, this::checkTimeouts);
        findExecution().ifPresent(execution -> {
            runtimeSettings.checkDeadline(
                    context.getState().getTimeline().getActiveTime(events.getCurrentTimeMillis()));
            execution.checkTimeouts();
        });
    }

    private void onError(Throwable error) {
        QueryFailure cause = FailureClassifier.classify(error);
        if (cause.getReason() == FailureReason.InternalError && !(error instanceof QueryLog.ConflictException)) {
            LOG.error("query={} Internal error", context.submission().queryId(), RedactedException.of(error));
        }
        if (completion.isDone()) {
            return;
        }
        long nowMillis = events.getCurrentTimeMillis();
        QueryState query = context.log().isLoaded() ? context.getState() : null;
        switch (ErrorAction.select(error, state, query, runtimeSettings.cancelled(), nowMillis)) {
            case COMPLETE_EXCEPTIONALLY -> {
                events.close();
                completion.completeExceptionally(cause);
            }
            case RELOAD_LOG -> {
                stopExecution();
                events.post(this::recoverFromLog);
            }
            case WAIT_FOR_STORAGE -> waitForStorage(cause);
            case FAIL_QUERY -> {
                state = state.withoutOutage();
                failQuery(cause);
            }
            case END_WITHOUT_LOGGING -> {
                // An earlier coordinator may have started the commit, which any query can then complete.
                boolean committing = query != null && query.areAllResultsStaged();
                recordFailure(
                        committing && error instanceof StorageException e
                                ? OutputCommitter.createUnknownStateFailure(e)
                                : cause);
                context.log().applyWithoutStoring(state.findPendingEnd().orElseThrow(), nowMillis);
                state = new CoordinatorState.Terminating();
                events.post(() -> terminate(false));
            }
        }
    }

    private void waitForStorage(QueryFailure cause) {
        stopExecution();
        state = state.withOutage(events.getCurrentTimeMillis(), cause.getText());
        if (state.findPendingEnd().isPresent() || runtimeSettings.suspended()) {
            stopExecutors(() -> {});
        }
        events.schedule(StorageOutage.RETRY_DELAY, this::recoverFromLog);
        events.post(context.reporter()::publishStatus);
    }

    private void recordCancellation() {
        if (runtimeSettings.cancelled()) {
            recordFailure(QueryFailure.ofSafe(FailureReason.Cancelled, "The query was cancelled."));
        }
    }

    private void recordFailure(QueryFailure cause) {
        LogEntry.Ended failure = LifecycleEntries.createFailure(cause, List.of(), getRunningStageMetrics());
        stopExecution();
        state = state.withFailure(failure);
    }

    private void stopExecution() {
        if (state instanceof CoordinatorState.Executing(QueryExecution execution)) {
            execution.stop();
            state = new CoordinatorState.Idle(null);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The next action is the same whether or not they stop cleanly.
    private void stopExecutors(Runnable onStopped) {
        context.executors().stopAllExecutors().whenComplete((_, _) -> events.post(onStopped));
    }

    private Map<Integer, StageMetrics> getRunningStageMetrics() {
        return findExecution().map(QueryExecution::getStageMetrics).orElse(Map.of());
    }

    private QuerySnapshot createSnapshot() {
        QueryState query = context.getState();
        return QuerySnapshot.of(
                query,
                runtimeSettings.suspended() && findExecution().isEmpty(),
                state.findOutage().map(StorageOutage::message).orElse(null),
                context.getSettings().explainOnly()
                        ? List.of()
                        : context.planning().describePlan(query),
                getRunningStageMetrics(),
                context.executors().getConnectedCount());
    }
}
