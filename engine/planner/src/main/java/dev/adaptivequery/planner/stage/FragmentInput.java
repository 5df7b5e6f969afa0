package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * A named relation that a fragment's SQL reads.
 *
 * @param columns in the order of the scan or stage
 * @param replicated whether all tasks read the same rows, so that an executor can cache them
 * @param keyQueries the runtime filters of a scan
 */
public record FragmentInput(
        @JsonProperty("name") String name,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("whole") boolean replicated,
        @JsonProperty("keyQueries") List<KeyQuery> keyQueries) {
    /**
     * Only rows whose value in the table's column {@code column} is among the results of {@code query} are needed. The
     * query reads only replicated inputs.
     */
    public record KeyQuery(
            @JsonProperty("column") String column,
            @JsonProperty("query") String query) {}
}
