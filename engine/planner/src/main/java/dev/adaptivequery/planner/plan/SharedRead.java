package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** Reads a subplan that has several readers and is not yet a stage. */
public record SharedRead(
        @JsonProperty("id") int id,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("whole") boolean singlePartition)
        implements Leaf {
    @Override
    public Distribution getDistribution() {
        return singlePartition ? Distribution.SINGLE : Distribution.ARBITRARY;
    }
}
