package dev.adaptivequery.shuffle;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Identifies the block index of a finished stage. */
public record StageIndex(
        @JsonProperty("stage") int stage,
        @JsonProperty("epoch") int epoch,
        @JsonProperty("partitions") int partitionCount) {}
