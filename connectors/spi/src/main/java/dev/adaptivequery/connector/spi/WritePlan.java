package dev.adaptivequery.connector.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * What planning determined about one write. Every result task and the committer get the same plan, so they agree on the
 * table's schema even if the table changes while the query runs.
 *
 * @param resultColumns the result's columns, with the names and types under which the output format stores them
 * @param tableColumns the columns of the table's existing files; empty if the write need not match any
 * @param mergedColumns the columns of the table's files after the write
 * @param tableVersions the committer's versions of the table at the time that {@code tableColumns} was read; empty if
 *     the write does not depend on the table's schema
 * @param emptyTableNames as in {@link WriteRequest}
 */
public record WritePlan(
        @JsonProperty("resultColumns") List<Column> resultColumns,
        @JsonProperty("tableColumns") List<Column> tableColumns,
        @JsonProperty("mergedColumns") List<Column> mergedColumns,
        @JsonProperty("tableVersions") List<Long> tableVersions,
        @JsonProperty("emptyTableNames") List<String> emptyTableNames) {

    /** The plan of an output without a path, and of a query that release 0.1.0 planned. */
    public static final WritePlan NONE = new WritePlan(List.of(), List.of(), List.of(), List.of(), List.of());
}
