package dev.adaptivequery.coordinator.log;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.RedactableText;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a stage's tasks.
 *
 * @param retryCount the attempts after the first of each task
 */
public record StageMetrics(
        @JsonProperty("completedTasks") int completedTaskCount,
        @JsonProperty("retries") int retryCount,
        @JsonProperty("rows") long rowCount,
        @JsonProperty("bytes") long byteCount,
        @JsonProperty("lastError") @Nullable RedactableText lastError) {
    public static final StageMetrics EMPTY = new StageMetrics(0, 0, 0, 0, null);
}
