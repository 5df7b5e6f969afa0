package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * Reads a table.
 *
 * @param id the index of its statistics, and of its manifest in storage
 * @param sourceNames the name of each column in the table
 * @param singlePartition whether one task reads all splits
 * @param broadcastHint whether a BROADCAST hint names the table
 */
public record Scan(
        @JsonProperty("id") int id,
        @JsonProperty("table") String table,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("sourceNames") List<String> sourceNames,
        @JsonProperty("whole") boolean singlePartition,
        @JsonProperty("hinted") boolean broadcastHint)
        implements Leaf {
    public Scan withSinglePartition(boolean newSinglePartition) {
        return new Scan(id, table, columns, sourceNames, newSinglePartition, broadcastHint);
    }

    public String getSourceName(Column column) {
        return sourceNames.get(columns.indexOf(column));
    }

    @Override
    public Distribution getDistribution() {
        return singlePartition ? Distribution.SINGLE : Distribution.ARBITRARY;
    }
}
