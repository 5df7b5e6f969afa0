package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One query and the tasks that run it. A stage has one fragment for each branch of its unions.
 *
 * @param sampleQuery selects the sort keys from which a range partitioning computes its bounds
 * @param tasks for each task, one element for each of {@code inputs}
 */
public record Fragment(
        @JsonProperty("query") String query,
        @JsonProperty("sample") @Nullable String sampleQuery,
        @JsonProperty("inputs") List<FragmentInput> inputs,
        @JsonProperty("tasks") List<List<TaskInput>> tasks) {}
