package dev.adaptivequery.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.planner.ImportedQuery;
import dev.adaptivequery.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a planning task.
 *
 * @param inputFiles the files that the query reads, which an overwrite must not delete
 * @param finalStep true if the plan computes the query's outputs; false if it computes one {@link IntermediateResult},
 *     which the next planning task needs
 * @param writePlans one for each output, or none
 * @param snapshot is passed on with the intermediate result; null in the final step
 */
public record PlanResult(
        @JsonProperty("query") ImportedQuery query,
        @JsonProperty("inputFiles") List<Location> inputFiles,
        @JsonProperty("finalStep") boolean finalStep,
        @JsonProperty("writePlans") List<WritePlan> writePlans,
        @JsonProperty("snapshot") @Nullable InputSnapshot snapshot) {

    /** A plan that writes no output. */
    public PlanResult(ImportedQuery query, List<Location> inputFiles, boolean finalStep) {
        this(query, inputFiles, finalStep, List.of(), null);
    }

    public WritePlan getWritePlan(int resultIndex) {
        return writePlans.isEmpty() ? WritePlan.NONE : writePlans.get(resultIndex);
    }

    public PlanResult withInputFiles(List<Location> newInputFiles) {
        return new PlanResult(query, newInputFiles, finalStep, writePlans, snapshot);
    }
}
