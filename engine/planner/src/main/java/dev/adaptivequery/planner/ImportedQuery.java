package dev.adaptivequery.planner;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics;
import java.util.List;

/**
 * The output of the planning task.
 *
 * @param scans indexed by {@link Scan#id}
 * @param notes decisions of the analyzer, such as a hint that cannot be applied
 */
public record ImportedQuery(
        @JsonProperty("plan") Plan plan,
        @JsonProperty("scans") List<ScanStatistics> scans,
        @JsonProperty("notes") List<Decision> notes) {

    /** Returns the user-visible columns of the result with {@code resultIndex}. */
    public List<Column> getResultColumns(int resultIndex) {
        return plan.roots().stream()
                .filter(root -> root.resultIndex() == resultIndex)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The plan has no result with index " + resultIndex))
                .resultColumns();
    }
}
