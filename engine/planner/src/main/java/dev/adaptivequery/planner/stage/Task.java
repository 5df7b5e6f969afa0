package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The definition of one task for an executor. The queries and inputs are those of its {@link Fragment}. */
public record Task(
        @JsonProperty("stage") int stageId,
        @JsonProperty("index") int index,
        @JsonProperty("query") String query,
        @JsonProperty("sample") @Nullable String sampleQuery,
        @JsonProperty("inputs") List<FragmentInput> inputs,
        @JsonProperty("shares") List<TaskInput> taskInputs,
        @JsonProperty("sink") Sink sink) {}
