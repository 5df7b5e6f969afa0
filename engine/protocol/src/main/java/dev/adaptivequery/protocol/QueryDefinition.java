package dev.adaptivequery.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.shuffle.QueryLayout;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a query that is the same for all of its tasks.
 *
 * @param sql with any leading {@code SET} lines blanked, so that error positions match the user's text
 * @param parameters each a string, number, boolean or null, as typed in the manifest
 * @param outputs one for each result; a result index is an index into this list
 */
public record QueryDefinition(
        @JsonProperty("sql") String sql,
        @JsonProperty("parameters") Map<String, @Nullable Object> parameters,
        @JsonProperty("tables") List<TableSource> tables,
        @JsonProperty("outputs") List<OutputTarget> outputs,
        @JsonProperty("timeZone") String timeZone,
        @JsonProperty("maxPartitionBytes") long maxPartitionBytes,
        @JsonProperty("layout") QueryLayout layout) {}
