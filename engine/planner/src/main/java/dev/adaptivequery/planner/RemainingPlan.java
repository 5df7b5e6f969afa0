package dev.adaptivequery.planner;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.planner.plan.Plan;

/** The part of the plan that is not yet a stage, with its exchanges. */
public record RemainingPlan(
        @JsonProperty("plan") Plan plan,
        @JsonProperty("nextStage") int nextStageId) {}
