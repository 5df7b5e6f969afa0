package dev.adaptivequery.coordinator.log;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.IntermediateResult;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.shuffle.StageIndex;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.RedactableText;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One state change of a query. It is stored before the coordinator acts on it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(value = LogEntry.Started.class, name = "Started"),
    @JsonSubTypes.Type(value = LogEntry.Resumed.class, name = "Resumed"),
    @JsonSubTypes.Type(value = LogEntry.Restarted.class, name = "Restarted"),
    @JsonSubTypes.Type(value = LogEntry.Suspended.class, name = "Suspended"),
    @JsonSubTypes.Type(value = LogEntry.Planned.class, name = "Planned"),
    @JsonSubTypes.Type(value = LogEntry.StageFinished.class, name = "StageFinished"),
    @JsonSubTypes.Type(value = LogEntry.Replanned.class, name = "Replanned"),
    @JsonSubTypes.Type(value = LogEntry.ExecutorMemoryIncreased.class, name = "Enlarged"),
    @JsonSubTypes.Type(value = LogEntry.IntermediateResultCollected.class, name = "IntermediateResultCollected"),
    @JsonSubTypes.Type(value = LogEntry.ResultStaged.class, name = "ResultStaged"),
    @JsonSubTypes.Type(value = LogEntry.Ended.class, name = "Ended")
})
public sealed interface LogEntry {
    default List<Decision> getDecisions() {
        return List.of();
    }

    /** @param protocolVersion the version that {@code executorImage} implements */
    record Started(
            @JsonProperty("query") QueryDefinition query,
            @JsonProperty("settings") PlannerSettings settings,
            @JsonProperty("executorImage") String executorImage,
            @JsonProperty("protocolVersion") int protocolVersion,
            @JsonProperty("notes") List<Decision> warnings)
            implements LogEntry {
        @Override
        public List<Decision> getDecisions() {
            return warnings;
        }
    }

    /** Increments the epoch, and fences the previous coordinator by using the next sequence number. */
    record Resumed() implements LogEntry {}

    /** Like {@link Resumed}, but discards all plans and stage outputs, so that another release can run the query. */
    record Restarted(
            @JsonProperty("protocolVersion") int protocolVersion,
            @JsonProperty("executorImage") String executorImage,
            @JsonProperty("decision") Decision decision)
            implements LogEntry {
        @Override
        public List<Decision> getDecisions() {
            return List.of(decision);
        }
    }

    record Suspended() implements LogEntry {}

    /** An entry that updates the remaining plan, and launches or cancels stages. */
    sealed interface PlanUpdate extends LogEntry {
        PlannerStep step();

        @Override
        default List<Decision> getDecisions() {
            return step().decisions();
        }
    }

    /** @param stepIndex the index of the planning step, from 0 */
    record Planned(
            @JsonProperty("stepIndex") int stepIndex,
            @JsonProperty("winner") TaskAttempt successfulAttempt,
            @JsonProperty("engineVersion") String engineVersion,
            @JsonProperty("result") PlanResult result,
            @JsonProperty("initialPlan") List<String> initialPlan,
            @JsonProperty("step") PlannerStep step)
            implements PlanUpdate {}

    /** A shuffle stage has succeeded. Its block index identifies the successful attempts. */
    record StageFinished(
            @JsonProperty("index") StageIndex index,
            @JsonProperty("statistics") StageStatistics statistics,
            @JsonProperty("tally") StageMetrics metrics,
            @JsonProperty("step") PlannerStep step)
            implements PlanUpdate {}

    record Replanned(@JsonProperty("step") PlannerStep step) implements PlanUpdate {}

    record ExecutorMemoryIncreased(
            @JsonProperty("memoryBytes") long memoryBytes,
            @JsonProperty("decision") Decision decision) implements LogEntry {
        @Override
        public List<Decision> getDecisions() {
            return List.of(decision);
        }
    }

    /** The plan of a planning step that is not final has finished, and the next planning step begins. */
    record IntermediateResultCollected(
            @JsonProperty("stage") int stageId,
            @JsonProperty("result") IntermediateResult result,
            @JsonProperty("tally") StageMetrics metrics)
            implements LogEntry {}

    /** The files of one result are staged. Once this holds for every result, the commit begins and cannot be cancelled. */
    record ResultStaged(
            @JsonProperty("stage") int stageId,
            @JsonProperty("resultIndex") int resultIndex,
            @JsonProperty("winners") List<WrittenFiles> writtenFiles,
            @JsonProperty("tally") StageMetrics metrics)
            implements LogEntry {}

    /**
     * @param reason null on success
     * @param commits one for each output that was committed, in the order of the outputs
     * @param unfinishedStages the metrics of the stages that were running, by stage id
     */
    record Ended(
            @JsonProperty("reason") @Nullable FailureReason reason,
            @JsonProperty("message") RedactableText message,
            @JsonProperty("commits") List<CommittedOutput> commits,
            @JsonProperty("unfinished") Map<Integer, StageMetrics> unfinishedStages)
            implements LogEntry {}
}
