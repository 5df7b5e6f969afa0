package dev.adaptivequery.coordinator.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A task attempt that has ended. Its times are measured by the coordinator, from sending the task to receiving its
 * outcome.
 *
 * @param stageId 0 for a planning task
 * @param attemptNumber starts at {@code 1000 * epoch + 1}
 * @param bytesWritten to shuffle storage or to the output
 */
public record TaskRecord(
        @JsonProperty("stage") int stageId,
        @JsonProperty("task") int taskIndex,
        @JsonProperty("attempt") int attemptNumber,
        @JsonProperty("executor") String executorId,
        @JsonProperty("startMillis") long startMillis,
        @JsonProperty("endMillis") long endMillis,
        @JsonProperty("ending") EndState endState,
        @JsonProperty("error") @Nullable String error,
        @JsonProperty("rowsRead") long rowsRead,
        @JsonProperty("tableBytes") long tableBytesRead,
        @JsonProperty("shuffleBytesRead") long shuffleBytesRead,
        @JsonProperty("rowsWritten") long rowsWritten,
        @JsonProperty("bytesWritten") long bytesWritten) {
    public enum EndState {
        Won,
        Failed,
        Cancelled
    }

    public TaskRecord withError(String newError) {
        return new TaskRecord(
                stageId,
                taskIndex,
                attemptNumber,
                executorId,
                startMillis,
                endMillis,
                endState,
                newError,
                rowsRead,
                tableBytesRead,
                shuffleBytesRead,
                rowsWritten,
                bytesWritten);
    }
}
