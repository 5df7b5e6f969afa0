package dev.adaptivequery.planner.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate function. Its expression is deterministic only if the order of rows cannot change the value.
 *
 * @param phases null if it cannot be computed in two phases
 */
public record AggregateCall(
        @JsonProperty("column") Column column,
        @JsonProperty("expression") Expression expression,
        @JsonProperty("phases") @Nullable Phases phases) {

    /**
     * The SQL of the two phases. The partial value has the name of the call's column, and {@code merge} refers to it.
     */
    public record Phases(
            @JsonProperty("partial") String partial,
            @JsonProperty("partialType") Type partialType,
            @JsonProperty("merge") String merge) {}

    /** Returns the output column and the expression of this call in {@code phase}. */
    public Assignment toAssignment(Aggregate.Phase phase) {
        if (phase == Aggregate.Phase.COMPLETE) {
            return new Assignment(column, expression);
        }
        Phases forms = requireNonNull(phases);
        Column partial = new Column(column.name(), forms.partialType);
        return phase == Aggregate.Phase.PARTIAL
                ? new Assignment(
                        partial, new Expression(forms.partial, expression.columns(), expression.deterministic()))
                : new Assignment(column, new Expression(forms.merge, List.of(partial), expression.deterministic()));
    }
}
