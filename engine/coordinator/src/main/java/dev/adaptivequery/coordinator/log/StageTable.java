package dev.adaptivequery.coordinator.log;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.pcollections.OrderedPMap;

/**
 * Every stage that a query has launched. The map is persistent, so replaying a log does not copy it for each entry.
 *
 * @param stagesById in launch order
 * @param runningStageIds in descending priority
 */
record StageTable(OrderedPMap<Integer, StageState> stagesById, List<Integer> runningStageIds) {
    static final StageTable EMPTY = new StageTable(OrderedPMap.empty(), List.of());

    StageState getStage(int stageId) {
        return requireNonNull(stagesById.get(stageId), () -> "Stage " + stageId + " has not been launched");
    }

    StageTable applyStep(PlannerStep step) {
        StageTable table = this;
        for (int stageId : step.cancelledStageIds()) {
            table = table.stopStage(stageId, State.Cancelled, StageMetrics.EMPTY);
        }
        return table.launchStages(step.launchedStages());
    }

    private StageTable launchStages(List<Stage> launchedStages) {
        OrderedPMap<Integer, StageState> stages = stagesById;
        for (Stage stage : launchedStages) {
            stages = stages.plus(stage.id(), new StageState(stage, State.Running, StageMetrics.EMPTY, null, null));
        }
        // New stages get priority: they lead to the next decision, which may make an older stage unnecessary.
        return new StageTable(
                stages,
                Stream.concat(launchedStages.stream().map(Stage::id), runningStageIds.stream())
                        .toList());
    }

    StageTable finishShuffleStage(LogEntry.StageFinished entry) {
        Stage stage = getStage(entry.index().stage()).stage();
        return withFinalState(
                new StageState(stage, State.Succeeded, entry.metrics(), entry.statistics(), entry.index()));
    }

    /** A result has no shuffle statistics, so it counts as a single partition. */
    StageTable finishResultStage(int stageId, StageMetrics metrics) {
        StageStatistics.Partition partition =
                new StageStatistics.Partition(metrics.rowCount(), metrics.byteCount(), metrics.byteCount(), 0);
        StageStatistics statistics = new StageStatistics(metrics.completedTaskCount(), List.of(partition), List.of());
        return withFinalState(new StageState(getStage(stageId).stage(), State.Succeeded, metrics, statistics, null));
    }

    StageTable cancelRunningStages() {
        return stopRunningStages(Map.of(), false);
    }

    /** If {@code queryFailed}, the stages that recorded an error count as failed. All others count as cancelled. */
    StageTable stopRunningStages(Map<Integer, StageMetrics> metricsByStageId, boolean queryFailed) {
        StageTable table = this;
        for (int stageId : runningStageIds) {
            StageMetrics metrics = metricsByStageId.getOrDefault(stageId, StageMetrics.EMPTY);
            State phase = queryFailed && metrics.lastError() != null ? State.Failed : State.Cancelled;
            table = table.stopStage(stageId, phase, metrics);
        }
        return table;
    }

    private StageTable stopStage(int stageId, State phase, StageMetrics metrics) {
        return runningStageIds.contains(stageId)
                ? withFinalState(new StageState(getStage(stageId).stage(), phase, metrics, null, null))
                : this;
    }

    private StageTable withFinalState(StageState state) {
        int stageId = state.stage().id();
        return new StageTable(
                stagesById.plus(stageId, state),
                runningStageIds.stream().filter(id -> id != stageId).toList());
    }
}
