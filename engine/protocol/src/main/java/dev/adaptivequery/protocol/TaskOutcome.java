package dev.adaptivequery.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.RedactableText;

/** An executor's report that a task attempt has ended. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(value = TaskOutcome.Planned.class, name = "Planned"),
    @JsonSubTypes.Type(value = TaskOutcome.Finished.class, name = "Finished"),
    @JsonSubTypes.Type(value = TaskOutcome.Failed.class, name = "Failed")
})
public sealed interface TaskOutcome {
    TaskAttempt attempt();

    record Planned(
            @JsonProperty("attempt") TaskAttempt attempt,
            @JsonProperty("engineVersion") String engineVersion,
            @JsonProperty("result") PlanResult result)
            implements TaskOutcome {}

    record Finished(
            @JsonProperty("attempt") TaskAttempt attempt,
            @JsonProperty("engineVersion") String engineVersion,
            @JsonProperty("result") TaskResult result)
            implements TaskOutcome {}

    record Failed(
            @JsonProperty("attempt") TaskAttempt attempt,
            @JsonProperty("reason") FailureReason reason,
            @JsonProperty("message") RedactableText message)
            implements TaskOutcome {}
}
