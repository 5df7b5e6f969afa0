package dev.adaptivequery.coordinator.execution;

import com.google.common.base.Ascii;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.coordinator.eventloop.EventDispatcher;
import dev.adaptivequery.coordinator.executor.TaskAssignment;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.log.StageMetrics;
import dev.adaptivequery.coordinator.scheduler.InputSizeEstimator;
import dev.adaptivequery.coordinator.scheduler.StageExecution;
import dev.adaptivequery.coordinator.scheduler.StageScheduler;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.shuffle.MapOutputStatistics;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.ScanStatistics;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * One epoch of a query: runs the stages that are open in the log, and logs what their attempts lead to. It ends by
 * calling {@code onComplete} when no task is left to run, or by throwing from one of its events.
 */
public final class QueryExecution {
    private static final Duration PLANNING_TIMEOUT = Duration.ofMinutes(10);
    private static final int MAX_ERROR_CHARACTERS = 4_000;

    private final QueryContext context;
    private final EventDispatcher events;
    private final Runnable onComplete;
    private final StageScheduler scheduler;
    private final StageExecutionFactory stageFactory;
    private final StageOutputs stageOutputs;

    public QueryExecution(QueryContext context, EventDispatcher events, int maxExecutors, Runnable onComplete) {
        this.context = context;
        this.events = events;
        this.onComplete = onComplete;
        scheduler = new StageScheduler(
                context.executors(),
                context.getSettings(),
                () -> context.getState().getExecutorTemplate(),
                events,
                maxExecutors);
        stageFactory = new StageExecutionFactory(context);
        stageOutputs = new StageOutputs(context);
    }

    public void start() {
        // The coordinator that restarted the query may have crashed before it stopped the executors of the old image.
        String image = context.getState().getExecutorTemplate().image();
        context.executors().stopExecutors(executor -> !executor.image().equals(image));
        context.executors().openQuery(context.getDefinition());
        reconcileStages();
        if (isPlanning()
                && scheduler.getMaxExecutors() > 1
                && !context.getSettings().explainOnly()) {
            List<TableSource> tables = context.getDefinition().tables();
            // Errors are ignored, because the planning task reports what is wrong with a table.
            events.executeAsync(
                    () -> InputSizeEstimator.estimateInputBytes(
                            context.submission().stores(), tables),
                    this::preallocateExecutors,
                    _ -> {});
        }
    }

    private void preallocateExecutors(long inputBytes) {
        if (isPlanning()) {
            scheduler.getAllocator().preallocateForInput(inputBytes);
            scheduler.requestScheduling();
        }
    }

    public void stop() {
        events.close();
        scheduler.cancelAllAttempts();
    }

    public Map<Integer, StageMetrics> getStageMetrics() {
        return scheduler.getStageMetrics();
    }

    public void setMaxExecutors(int maxExecutors) {
        scheduler.setMaxExecutors(maxExecutors);
    }

    /** Called periodically. Normal progress is driven by events and never waits for this. */
    public void checkTimeouts() {
        long cutoffMillis = events.getCurrentTimeMillis() - PLANNING_TIMEOUT.toMillis();
        if (isPlanning() && scheduler.getStage(TaskAttempt.PLANNING_STAGE).hasAttemptStartedBefore(cutoffMillis)) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "Planning took more than " + PLANNING_TIMEOUT.toMinutes()
                            + " minutes. Simplify the SQL, or read fewer files.");
        }
        scheduler.checkTimeouts();
    }

    /** Retries interrupted attempts without counting them as failures. */
    public void requeueAttempts(List<TaskAssignment> assignments, String safeMessage) {
        scheduler.requeueAttempts(assignments, RedactableText.ofSafe(safeMessage));
    }

    public void onExecutorLost(List<TaskAssignment> assignments, FailureReason reason, RedactableText message) {
        if (assignments.isEmpty()) {
            scheduler.getAllocator().onIdleExecutorLost(message);
        }
        assignments.forEach(assignment -> onAttemptFailed(assignment, reason, message));
        scheduler.requestScheduling();
    }

    public void onAttemptEnded(TaskAssignment assignment, TaskOutcome outcome) {
        scheduler.requestScheduling();
        if (assignment.isCancelled()) {
            return;
        }
        boolean planningTask = assignment.getAttempt().stageId() == TaskAttempt.PLANNING_STAGE;
        switch (outcome) {
            case TaskOutcome.Failed failed -> onAttemptFailed(assignment, failed.reason(), failed.message());
            case TaskOutcome.Planned planned when planningTask -> onPlanningFinished(assignment, planned);
            case TaskOutcome.Finished finished when !planningTask -> onTaskFinished(assignment, finished);
            case TaskOutcome.Planned _, TaskOutcome.Finished _ ->
                onAttemptFailed(
                        assignment,
                        FailureReason.InternalError,
                        RedactableText.ofSafe("The executor reported the wrong type of outcome."));
        }
    }

    private void onPlanningFinished(TaskAssignment assignment, TaskOutcome.Planned outcome) {
        getStageExecution(assignment).recordSuccess(assignment, events.getCurrentTimeMillis());
        scheduler.getAllocator().onTaskSucceeded();
        boolean explainOnly = context.getSettings().explainOnly();
        if (!explainOnly) {
            context.outputs()
                    .validateInputs(context.getDefinition(), outcome.result().inputFiles());
        }
        scheduler
                .getAllocator()
                .preallocateForInput(outcome.result().query().scans().stream()
                        .mapToLong(ScanStatistics::getStoredBytes)
                        .sum());
        appendAndReconcile(context.planning().planFirstStep(context.getState(), outcome, explainOnly));
    }

    private void onTaskFinished(TaskAssignment assignment, TaskOutcome.Finished outcome) {
        checkEngineVersion(outcome.engineVersion());
        Stage stage =
                context.getState().getStage(assignment.getAttempt().stageId()).stage();
        switch (stage.sink()) {
            case ShuffleSink _ -> readShuffleStatistics(assignment, stage, outcome.result());
            case ResultSink sink -> collectResultFiles(assignment, sink, outcome.result());
        }
    }

    private void collectResultFiles(TaskAssignment assignment, ResultSink sink, TaskResult result) {
        TaskAttempt attempt = assignment.getAttempt();
        ResultFileCollector.findOwnFiles(attempt, result)
                .ifPresentOrElse(
                        files -> onAttemptSucceeded(
                                assignment,
                                result,
                                files.getTotalBytes(),
                                () -> stageOutputs.addResultFiles(attempt.stageId(), sink, files)),
                        () -> onAttemptFailed(
                                assignment,
                                FailureReason.InternalError,
                                RedactableText.ofSafe("The executor reported another task's files.")));
    }

    private void checkEngineVersion(String actualVersion) {
        String expectedVersion = context.getState().getPlanned().orElseThrow().engineVersion();
        if (!expectedVersion.equals(actualVersion)) {
            throw QueryFailure.ofSafe(
                    FailureReason.InternalError,
                    "The query began on DuckDB " + expectedVersion + ", but an executor has "
                            + Ascii.truncate(actualVersion, MAX_ERROR_CHARACTERS, "...")
                            + ", which may hash differently. Run it again on an executor image with an immutable tag.");
        }
    }

    private void readShuffleStatistics(TaskAssignment assignment, Stage stage, TaskResult result) {
        TaskAttempt attempt = assignment.getAttempt();
        Location location = context.getDefinition().layout().getMapStatistics(attempt);
        events.executeAsync(
                () -> MapOutputStatistics.read(context.submission().stores(), location, stage.getPartitionCount()),
                statistics -> onAttemptSucceeded(
                        assignment,
                        result,
                        statistics.getStoredBytes(),
                        () -> stageOutputs.addShuffleOutput(stage, attempt, statistics)),
                error -> {
                    QueryFailure failure = FailureClassifier.classify(error);
                    if (failure.getReason() != FailureReason.InternalError) {
                        // The object store failed, so retrying the task would not help.
                        throw failure;
                    }
                    onAttemptFailed(assignment, failure.getReason(), failure.getText());
                    scheduler.requestScheduling();
                });
    }

    private void onAttemptSucceeded(
            TaskAssignment assignment, TaskResult result, long bytesWritten, Runnable registerOutput) {
        // Another attempt of the task may have succeeded while the statistics of this one were being read.
        if (assignment.isCancelled()) {
            return;
        }
        StageExecution stageExecution = getStageExecution(assignment);
        stageExecution.recordSuccess(assignment, result, bytesWritten, events.getCurrentTimeMillis());
        registerOutput.run();
        scheduler.getAllocator().onTaskSucceeded();
        if (stageExecution.isFinished()) {
            finishStage(stageExecution);
        }
    }

    private void onAttemptFailed(TaskAssignment assignment, FailureReason reason, RedactableText message) {
        if (assignment.isCancelled()) {
            return;
        }
        QueryFailure failure = new QueryFailure(reason, message.truncate(MAX_ERROR_CHARACTERS));
        int taskIndex = assignment.getAttempt().taskIndex();
        StageExecution stageExecution = getStageExecution(assignment);
        stageExecution.recordFailure(assignment, failure.getText(), events.getCurrentTimeMillis());
        if (reason == FailureReason.OutOfMemory || reason == FailureReason.OutOfScratch) {
            scheduler.disableColocation();
            ResourceExhaustionPolicy.selectRecoveryAction(
                            context, assignment, stageExecution.describeTask(taskIndex), failure)
                    .ifPresent(this::appendAndReconcile);
        } else if (reason.isRetryable()) {
            assignment.getExecutor().exclude();
            stageExecution.countFailure(taskIndex, failure);
        } else {
            throw failure;
        }
    }

    private void finishStage(StageExecution stageExecution) {
        Stage stage = context.getState().getStage(stageExecution.getStageId()).stage();
        appendAndReconcile(stageOutputs.finishStage(stage, stageExecution.getMetrics()));
    }

    private void appendAndReconcile(LogEntry entry) {
        context.appendEntry(entry, events.getCurrentTimeMillis());
        reconcileStages();
    }

    /** Makes the running stages match the logged state. */
    private void reconcileStages() {
        QueryState state = context.getState();
        stageOutputs.retainStages(state.getRunningStageIds());
        switch (state.getLifecycle()) {
            case QueryLifecycle.Planning planning ->
                scheduler.setRunningStages(
                        List.of(TaskAttempt.PLANNING_STAGE), _ -> stageFactory.createPlanningStage(planning));
            case QueryLifecycle.Running(LogEntry.Planned planned)
            when !context.isExplained() -> {
                if (state.getRunningStageIds().isEmpty()) {
                    throw QueryFailure.ofSafe(
                            FailureReason.InternalError, "The planner launched no stage, but a result is missing.");
                }
                scheduler.setRunningStages(state.getRunningStageIds(), stageId -> launchStage(stageId, planned));
            }
            case QueryLifecycle.Running _, QueryLifecycle.Committing _ -> onComplete.run();
            case QueryLifecycle.Pending _, QueryLifecycle.Ended _ ->
                throw new IllegalStateException("A query cannot execute before its start or after its end");
        }
    }

    private StageExecution launchStage(int stageId, LogEntry.Planned planned) {
        StageExecution stageExecution =
                stageFactory.createStage(context.getState().getStage(stageId).stage(), planned);
        if (stageExecution.isFinished()) {
            // A stage without tasks gets no outcome that would finish it.
            events.post(() -> {
                if (scheduler.isRunning(stageId)) {
                    finishStage(stageExecution);
                }
            });
        }
        return stageExecution;
    }

    private boolean isPlanning() {
        return context.getState().getLifecycle() instanceof QueryLifecycle.Planning;
    }

    private StageExecution getStageExecution(TaskAssignment assignment) {
        return scheduler.getStage(assignment.getAttempt().stageId());
    }
}
