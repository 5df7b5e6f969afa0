package dev.adaptivequery.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a planning step that is not final, such as the distinct values of a {@code PIVOT} column.
 *
 * @param rows each value cast to text
 * @param snapshot from the step's {@link PlanResult}
 */
public record IntermediateResult(
        @JsonProperty("rows") List<List<@Nullable String>> rows,
        @JsonProperty("snapshot") @Nullable InputSnapshot snapshot) {}
