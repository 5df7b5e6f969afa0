package dev.adaptivequery.planner.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

public record SortKey(
        @JsonProperty("column") Column column,
        @JsonProperty("descending") boolean descending,
        @JsonProperty("nullsFirst") boolean nullsFirst) {
    public String getDirectionSql() {
        return (descending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    public static String toSql(List<SortKey> order) {
        return order.stream()
                .map(key -> key.column.toSql() + " " + key.getDirectionSql())
                .collect(joining(", "));
    }

    public static List<Column> getColumns(List<SortKey> order) {
        return order.stream().map(SortKey::column).toList();
    }
}
