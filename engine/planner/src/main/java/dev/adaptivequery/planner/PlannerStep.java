package dev.adaptivequery.planner;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.planner.stage.Stage;
import java.util.List;

/**
 * The result of one planner call. A plan is complete when the stage of each of its results has finished.
 *
 * @param launchedStages the stages to start, in descending priority
 * @param cancelledStageIds the running stages that are no longer needed
 */
public record PlannerStep(
        @JsonProperty("remaining") RemainingPlan remainingPlan,
        @JsonProperty("launched") List<Stage> launchedStages,
        @JsonProperty("cancelled") List<Integer> cancelledStageIds,
        @JsonProperty("decisions") List<Decision> decisions)
        implements PlannerResponse {}
