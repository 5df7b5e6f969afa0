package dev.adaptivequery.coordinator.log;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.RemainingPlan;
import dev.adaptivequery.protocol.IntermediateResult;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/** The immutable result of applying a query's log entries in order, both while the query runs and in recovery. */
public final class QueryState {
    public static final QueryState EMPTY = new QueryState(
            LogTimeline.EMPTY,
            null,
            null,
            PlanningStepState.INITIAL,
            StageTable.EMPTY,
            TreePVector.empty(),
            false,
            null);

    private final LogTimeline timeline;
    private final LogEntry.@Nullable Started started;
    private final @Nullable ExecutorTemplate executorTemplate;
    private final PlanningStepState planningStep;
    private final StageTable stages;
    private final PVector<Decision> decisions;
    private final boolean hasIntermediateResult;
    private final LogEntry.@Nullable Ended ended;

    private QueryState(
            LogTimeline timeline,
            LogEntry.@Nullable Started started,
            @Nullable ExecutorTemplate executorTemplate,
            PlanningStepState planningStep,
            StageTable stages,
            PVector<Decision> decisions,
            boolean hasIntermediateResult,
            LogEntry.@Nullable Ended ended) {
        this.timeline = timeline;
        this.started = started;
        this.executorTemplate = executorTemplate;
        this.planningStep = planningStep;
        this.stages = stages;
        this.decisions = decisions;
        this.hasIntermediateResult = hasIntermediateResult;
        this.ended = ended;
    }

    /** Returns the state after {@code entry}. It shares its collections with this state, which is unchanged. */
    public QueryState apply(LogEntry entry, long timestampMillis) {
        return new QueryState(
                timeline.apply(entry, timestampMillis),
                entry instanceof LogEntry.Started start ? start : started,
                applyToExecutorTemplate(entry),
                applyToPlanningStep(entry),
                applyToStages(entry),
                decisions.plusAll(entry.getDecisions()),
                hasIntermediateResult || entry instanceof LogEntry.IntermediateResultCollected,
                entry instanceof LogEntry.Ended end ? end : ended);
    }

    private @Nullable ExecutorTemplate applyToExecutorTemplate(LogEntry entry) {
        return switch (entry) {
            case LogEntry.Started start ->
                new ExecutorTemplate(
                        start.executorImage(),
                        start.protocolVersion(),
                        start.settings().executorMemoryBytes());
            case LogEntry.Restarted(int protocolVersion, String image, Decision _) ->
                new ExecutorTemplate(
                        image, protocolVersion, getExecutorTemplate().memoryBytes());
            case LogEntry.ExecutorMemoryIncreased(long memoryBytes, Decision _) ->
                new ExecutorTemplate(
                        getExecutorTemplate().image(), getExecutorTemplate().protocolVersion(), memoryBytes);
            case LogEntry.Resumed _,
                    LogEntry.Suspended _,
                    LogEntry.PlanUpdate _,
                    LogEntry.IntermediateResultCollected _,
                    LogEntry.ResultStaged _,
                    LogEntry.Ended _ -> executorTemplate;
        };
    }

    private PlanningStepState applyToPlanningStep(LogEntry entry) {
        return switch (entry) {
            case LogEntry.Planned planned -> planningStep.withPlanned(planned);
            case LogEntry.PlanUpdate update ->
                planningStep.withRemainingPlan(update.step().remainingPlan());
            case LogEntry.IntermediateResultCollected collected -> planningStep.startNextStep(collected.result());
            case LogEntry.ResultStaged staged -> planningStep.withStagedResult(staged);
            case LogEntry.Restarted _ -> planningStep.restartFromFirstStep();
            case LogEntry.Started _,
                    LogEntry.Resumed _,
                    LogEntry.Suspended _,
                    LogEntry.ExecutorMemoryIncreased _,
                    LogEntry.Ended _ -> planningStep;
        };
    }

    private StageTable applyToStages(LogEntry entry) {
        return switch (entry) {
            case LogEntry.StageFinished finished ->
                stages.finishShuffleStage(finished).applyStep(finished.step());
            case LogEntry.PlanUpdate update -> stages.applyStep(update.step());
            case LogEntry.IntermediateResultCollected(int stageId, IntermediateResult _, StageMetrics metrics) ->
                stages.finishResultStage(stageId, metrics).cancelRunningStages();
            case LogEntry.ResultStaged staged -> stages.finishResultStage(staged.stageId(), staged.metrics());
            case LogEntry.Restarted _ -> stages.cancelRunningStages();
            case LogEntry.Ended end -> stages.stopRunningStages(end.unfinishedStages(), end.reason() != null);
            case LogEntry.Started _, LogEntry.Resumed _, LogEntry.Suspended _, LogEntry.ExecutorMemoryIncreased _ ->
                stages;
        };
    }

    public QueryLifecycle getLifecycle() {
        if (ended != null) {
            return new QueryLifecycle.Ended(ended);
        }
        if (started == null) {
            return new QueryLifecycle.Pending();
        }
        LogEntry.Planned planned = planningStep.planned();
        if (planned == null) {
            return new QueryLifecycle.Planning(planningStep.previousResults());
        }
        return areAllResultsStaged()
                ? new QueryLifecycle.Committing(
                        planned, List.copyOf(planningStep.stagedResults().values()))
                : new QueryLifecycle.Running(planned);
    }

    public boolean areAllResultsStaged() {
        return started != null
                && planningStep.stagedResults().size()
                        == started.query().outputs().size();
    }

    /** Returns whether values from tables have been collected for planning, even if the query restarted since. */
    public boolean hasIntermediateResult() {
        return hasIntermediateResult;
    }

    public LogTimeline getTimeline() {
        return timeline;
    }

    public Optional<LogEntry.Started> getStarted() {
        return Optional.ofNullable(started);
    }

    /** Returns the plan of the current planning step. */
    public Optional<LogEntry.Planned> getPlanned() {
        return Optional.ofNullable(planningStep.planned());
    }

    public Optional<LogEntry.Ended> getEnded() {
        return Optional.ofNullable(ended);
    }

    public ExecutorTemplate getExecutorTemplate() {
        return requireNonNull(executorTemplate, "The query has not started");
    }

    public RemainingPlan getRemainingPlan() {
        return requireNonNull(planningStep.remainingPlan(), "The query has not been planned");
    }

    public int getNextStageId() {
        return planningStep.nextStageId();
    }

    public StageState getStage(int stageId) {
        return stages.getStage(stageId);
    }

    /** Returns the stages of all planning steps, in launch order. */
    public Collection<StageState> getStages() {
        return stages.stagesById().values();
    }

    /** Returns the ids in descending priority. */
    public List<Integer> getRunningStageIds() {
        return stages.runningStageIds();
    }

    public List<Decision> getDecisions() {
        return decisions;
    }
}
