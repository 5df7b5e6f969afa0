package dev.adaptivequery.planner;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The settings that affect a plan. Sizes are in bytes, and null means {@code auto}.
 *
 * @param rules the enabled rules; empty when adaptive execution is disabled
 * @param broadcastThreshold negative to disable automatic broadcasts
 */
public record PlannerSettings(
        @JsonProperty("adaptive") boolean adaptive,
        @JsonProperty("rules") Set<AdaptiveRule> rules,
        @JsonProperty("executors") int executorCount,
        @JsonProperty("executorMemory") long executorMemoryBytes,
        @JsonProperty("maxPartitionBytes") long maxPartitionBytes,
        @JsonProperty("shufflePartitions") @Nullable Integer shufflePartitions,
        @JsonProperty("broadcastThreshold") @Nullable Long broadcastThreshold,
        @JsonProperty("advisoryPartitionBytes") long advisoryPartitionBytes,
        @JsonProperty("coalescing") Coalescing coalescing,
        @JsonProperty("skew") Skew skew) {

    public record Coalescing(
            @JsonProperty("parallelismFirst") boolean parallelismFirst,
            @JsonProperty("minPartitionBytes") long minPartitionBytes,
            @JsonProperty("initialPartitions") @Nullable Integer initialPartitions) {}

    public record Skew(
            @JsonProperty("factor") double factor,
            @JsonProperty("thresholdBytes") long thresholdBytes,
            @JsonProperty("force") boolean force) {}

    public boolean isEnabled(AdaptiveRule rule) {
        return adaptive && rules.contains(rule);
    }

    /** The number of partitions that the user set for every shuffle, if any. */
    public @Nullable Integer getFixedPartitionCount() {
        Integer initial = coalescing.initialPartitions;
        return initial != null && isEnabled(AdaptiveRule.CoalescePartitions) ? initial : shufflePartitions;
    }

    /**
     * Whether the partition count and the broadcast threshold are both {@code auto}, so small inputs can run in one
     * task.
     */
    public boolean isAutomatic() {
        return getFixedPartitionCount() == null && broadcastThreshold == null;
    }

    /** Returns the maximum uncompressed size of a relation that every task holds in memory. */
    public long getMaxBroadcastBytes() {
        return executorMemoryBytes / 16;
    }
}
