package dev.adaptivequery.planner;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * A change to the plan, or a change that could not be made, with the statistics that caused it.
 *
 * @param rule the name of an {@link AdaptiveRule}, or another one-word source such as {@code Hint}
 * @param stageId the stage that was measured or changed
 */
public record Decision(
        @JsonProperty("rule") String rule,
        @JsonProperty("stage") int stageId,
        @JsonProperty("message") String message) {
    public Decision(AdaptiveRule rule, int stageId, String message) {
        this(rule.name(), stageId, message);
    }
}
