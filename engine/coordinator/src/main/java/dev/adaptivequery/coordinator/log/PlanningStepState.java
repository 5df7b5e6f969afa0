package dev.adaptivequery.coordinator.log;

import dev.adaptivequery.planner.RemainingPlan;
import dev.adaptivequery.protocol.IntermediateResult;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.PVector;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/**
 * The current planning step: one planning task, and the stages that compute its plan.
 *
 * @param previousResults the result of each earlier step
 * @param nextStageId the first unused stage id; ids continue across planning steps and restarts
 * @param planned null until the planning task has succeeded
 * @param remainingPlan null until the planning task has succeeded
 * @param stagedResults by result index
 */
record PlanningStepState(
        PVector<IntermediateResult> previousResults,
        int nextStageId,
        LogEntry.@Nullable Planned planned,
        @Nullable RemainingPlan remainingPlan,
        PSortedMap<Integer, LogEntry.ResultStaged> stagedResults) {

    static final PlanningStepState INITIAL = createUnplanned(TreePVector.empty(), 1);

    private static PlanningStepState createUnplanned(PVector<IntermediateResult> previousResults, int nextStageId) {
        return new PlanningStepState(previousResults, nextStageId, null, null, TreePMap.empty());
    }

    PlanningStepState withPlanned(LogEntry.Planned entry) {
        return new PlanningStepState(previousResults, nextStageId, entry, remainingPlan, stagedResults)
                .withRemainingPlan(entry.step().remainingPlan());
    }

    PlanningStepState withRemainingPlan(RemainingPlan plan) {
        return new PlanningStepState(previousResults, plan.nextStageId(), planned, plan, stagedResults);
    }

    PlanningStepState withStagedResult(LogEntry.ResultStaged entry) {
        return new PlanningStepState(
                previousResults, nextStageId, planned, remainingPlan, stagedResults.plus(entry.resultIndex(), entry));
    }

    PlanningStepState startNextStep(IntermediateResult result) {
        return createUnplanned(previousResults.plus(result), nextStageId);
    }

    PlanningStepState restartFromFirstStep() {
        return createUnplanned(TreePVector.empty(), nextStageId);
    }
}
