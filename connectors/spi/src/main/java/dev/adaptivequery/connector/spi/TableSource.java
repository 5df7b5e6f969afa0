package dev.adaptivequery.connector.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table as the user declared it.
 *
 * @param location a file, a directory or a glob
 * @param format null to detect it from the files' extensions
 * @param options DuckDB's reader options, as the user wrote them; validated when the query is planned
 * @param columns the declared schema, or empty to infer it from the files
 */
public record TableSource(
        @JsonProperty("name") String name,
        @JsonProperty("location") Location location,
        @JsonProperty("format") @Nullable TableFormat format,
        @JsonProperty("options") Map<String, String> options,
        @JsonProperty("columns") List<Column> columns) {

    /** A table whose format and schema come from its files. */
    public static TableSource of(String name, Location location) {
        return new TableSource(name, location, null, Map.of(), List.of());
    }
}
