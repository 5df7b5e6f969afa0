package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;

/**
 * The root of one result of a plan: writes the child's rows to that result's output. After the result stage has been
 * launched, the child is the {@link StageRead} of that stage.
 *
 * @param resultIndex identifies the result among those of the query
 * @param resultColumns the user-visible name and type of each column of the child, in order
 */
public record TableWrite(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("resultIndex") int resultIndex,
        @JsonProperty("resultColumns") List<Column> resultColumns)
        implements Unary {
    @Override
    public TableWrite withChild(PlanNode newChild) {
        return new TableWrite(newChild, resultIndex, resultColumns);
    }
}
