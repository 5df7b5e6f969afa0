package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The part of one fragment input that one task reads.
 *
 * @param condition a SQL predicate that further filters the rows, or null
 */
public record TaskInput(
        @JsonProperty("slice") PartitionSpec partitionSpec,
        @JsonProperty("condition") @Nullable String condition) {
    public static TaskInput of(PartitionSpec partitionSpec) {
        return new TaskInput(partitionSpec, null);
    }
}
