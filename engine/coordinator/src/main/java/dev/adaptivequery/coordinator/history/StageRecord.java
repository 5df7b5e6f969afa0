package dev.adaptivequery.coordinator.history;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.planner.stage.StageStatistics;
import java.util.List;

/**
 * One stage in a query's history.
 *
 * @param inputStageIds the stages whose output it reads
 * @param partitions the statistics of its output, or empty unless it succeeded; a result counts as one partition
 */
public record StageRecord(
        @JsonProperty("id") int id,
        @JsonProperty("inputs") List<Integer> inputStageIds,
        @JsonProperty("taskCount") int taskCount,
        @JsonProperty("phase") StageStatus.State phase,
        @JsonProperty("writesResult") boolean writesResult,
        @JsonProperty("partitions") List<StageStatistics.Partition> partitions) {}
