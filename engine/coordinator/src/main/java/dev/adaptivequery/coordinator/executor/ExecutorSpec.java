package dev.adaptivequery.coordinator.executor;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * An executor to start. The operator stores this record as JSON in a pod annotation.
 *
 * @param id unique within the query, short, and valid in a DNS name
 * @param stageId the only stage that it serves, where 0 is planning; null if it serves all stages
 * @param scratchFactor the multiplier for the configured scratch space
 */
public record ExecutorSpec(
        @JsonProperty("id") String id,
        @JsonProperty("stage") @Nullable Integer stageId,
        @JsonProperty("memoryBytes") long memoryBytes,
        @JsonProperty("scratchFactor") int scratchFactor,
        @JsonProperty("image") String image) {}
