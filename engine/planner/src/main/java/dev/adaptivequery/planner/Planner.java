package dev.adaptivequery.planner;

import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pure function from a plan and the statistics of finished stages to the stages that run next. It does no I/O. */
public interface Planner {
    static Planner of(ImportedQuery query, PlannerSettings settings) {
        return new AdaptivePlanner(query, settings);
    }

    /** Returns the lines of the plan before any stage has run. */
    List<String> formatInitialPlan();

    /** @param firstStageId the id of the first launched stage; later stages get consecutive ids */
    PlannerStep planFirstStep(int firstStageId);

    /**
     * Plans the step after a shuffle stage has finished. A finished result stage needs no step.
     *
     * @param blockSizes the stored bytes of each block in the ranges of a {@link BlockSizeRequest}; empty in the first
     *     call for a step
     */
    PlannerResponse planNextStep(
            RemainingPlan remaining, QueryProgress progress, Map<BlockRange, List<Long>> blockSizes);

    /**
     * Replaces a running stage that ran out of memory by stages that shuffle the inputs of its broadcast joins.
     *
     * @param blockSizes as in {@link #planNextStep}
     * @return empty if the stage has no broadcast join that can be shuffled
     */
    Optional<PlannerResponse> replanWithoutBroadcasts(
            RemainingPlan remaining, QueryProgress progress, Map<BlockRange, List<Long>> blockSizes, int stageId);

    /** Returns the lines of the current plan, including the plans of launched stages. */
    List<String> formatPlan(RemainingPlan remaining, QueryProgress progress, boolean isFinal);
}
