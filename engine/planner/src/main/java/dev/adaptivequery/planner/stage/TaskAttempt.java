package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Identifies one attempt of one task. It is unique within the query, so no attempt overwrites another's output.
 *
 * @param stageId {@link #PLANNING_STAGE} for the planning task
 * @param taskIndex for a planning task, the index of its planning step
 * @param attemptNumber starts at {@code 1000 * epoch + 1}
 */
public record TaskAttempt(
        @JsonProperty("stage") int stageId,
        @JsonProperty("task") int taskIndex,
        @JsonProperty("number") int attemptNumber) {
    public static final int PLANNING_STAGE = 0;

    /** Returns a name that is valid in an object key and in a file name. */
    public String getName() {
        return "s" + stageId + "-t" + taskIndex + "-a" + attemptNumber;
    }
}
