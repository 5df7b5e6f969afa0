package dev.adaptivequery.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.adaptivequery.api.schema.ResourcePart;
import org.jspecify.annotations.Nullable;

@ResourcePart
public record StageStatus(
        @JsonPropertyDescription("The number that identifies the stage in the plans and decisions.")
        int id,

        @JsonPropertyDescription(
                "The lifecycle phase of the stage. A stage is Cancelled if the plan no longer needs it, or if the query has ended.")
        State phase,

        @JsonPropertyDescription("The number of tasks in the stage.")
        int tasks,

        @JsonPropertyDescription("The number of tasks that have completed.")
        int completedTasks,

        @JsonPropertyDescription("The number of task attempts, not counting the first attempt of each task.")
        int retries,

        @JsonPropertyDescription("The number of rows that the stage wrote.")
        long rows,

        @JsonPropertyDescription("The number of bytes that the stage wrote.")
        long bytes,

        @JsonPropertyDescription(
                "The error of the most recent failed task attempt, with any value from a table redacted.")
        @Nullable
        String lastError) {

    public enum State {
        Pending,
        Running,
        Succeeded,
        Failed,
        Cancelled
    }
}
