package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * Reads a running or finished stage.
 *
 * @param singlePartition whether one task can read all partitions
 * @param readDescription how its partitions were assigned to tasks, for the plan text; empty if no rule changed that
 */
public record StageRead(
        @JsonProperty("stage") int stageId,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("partitioning") Partitioning partitioning,
        @JsonProperty("whole") boolean singlePartition,
        @JsonProperty("reading") String readDescription)
        implements Leaf {
    public StageRead withSinglePartition(boolean newSinglePartition) {
        return new StageRead(stageId, columns, partitioning, newSinglePartition, readDescription);
    }

    public StageRead withReadDescription(String newReadDescription) {
        return new StageRead(stageId, columns, partitioning, singlePartition, newReadDescription);
    }

    @Override
    public Distribution getDistribution() {
        return partitioning.toDistribution(singlePartition);
    }
}
