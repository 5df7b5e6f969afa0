package dev.adaptivequery.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.planner.stage.Task;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.shuffle.StageIndex;
import dev.adaptivequery.storage.Location;
import java.util.List;

/** A message from a coordinator to an executor. Each {@link Plan} and {@link Run} gets one {@link TaskOutcome}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(value = Instruction.Open.class, name = "Open"),
    @JsonSubTypes.Type(value = Instruction.Plan.class, name = "Plan"),
    @JsonSubTypes.Type(value = Instruction.Run.class, name = "Run"),
    @JsonSubTypes.Type(value = Instruction.Cancel.class, name = "Cancel")
})
public sealed interface Instruction {
    /** The first message on each connection. The executor cancels any task that it is still running. */
    record Open(@JsonProperty("query") QueryDefinition query) implements Instruction {}

    /**
     * Runs the planning task of one planning step.
     *
     * @param scanManifestDirectory where to store the manifest of each scan, named by the scan's id
     * @param previousResults the result of each earlier planning step
     */
    record Plan(
            @JsonProperty("attempt") TaskAttempt attempt,
            @JsonProperty("scans") Location scanManifestDirectory,
            @JsonProperty("previousResults") List<IntermediateResult> previousResults)
            implements Instruction {}

    /**
     * @param scanManifestDirectory that of the successful attempt of the task's planning step
     * @param inputStages the finished stages that the task may read
     * @param finalStep false if a result task writes no files, and returns all its rows as the preview
     * @param writePlan that of the output that the task writes, or {@link WritePlan#NONE}
     */
    record Run(
            @JsonProperty("attempt") TaskAttempt attempt,
            @JsonProperty("task") Task task,
            @JsonProperty("scans") Location scanManifestDirectory,
            @JsonProperty("inputs") List<StageIndex> inputStages,
            @JsonProperty("writePlan") WritePlan writePlan,
            @JsonProperty("finalStep") boolean finalStep)
            implements Instruction {}

    record Cancel(@JsonProperty("attempt") TaskAttempt attempt) implements Instruction {}
}
