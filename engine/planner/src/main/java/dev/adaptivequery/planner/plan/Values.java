package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/** The rows of a query without input tables, such as {@code VALUES} or {@code range(10)}. */
public record Values(
        @JsonProperty("query") String query,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("rows") long rowCount,
        @JsonProperty("deterministic") boolean deterministic)
        implements Leaf {
    @Override
    public boolean isDeterministic() {
        return deterministic;
    }
}
