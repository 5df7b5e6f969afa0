package dev.adaptivequery.planner.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Groups rows.
 *
 * @param groupingSets distinct sets; empty for a plain GROUP BY
 * @param groupings calls of {@code GROUPING}, which together identify the grouping set of a row
 * @param deduplicates whether it computes the distinct values for a DISTINCT aggregate above it
 */
public record Aggregate(
        @JsonProperty("child") PlanNode child,
        @JsonProperty("keys") List<Column> keys,
        @JsonProperty("calls") List<AggregateCall> calls,
        @JsonProperty("sets") List<List<Column>> groupingSets,
        @JsonProperty("groupings") List<Assignment> groupings,
        @JsonProperty("deduplicates") boolean deduplicates,
        @JsonProperty("phase") Phase phase)
        implements Unary {

    public enum Phase {
        COMPLETE,
        PARTIAL,
        FINAL
    }

    public static Aggregate of(PlanNode child, List<Column> keys, List<AggregateCall> calls) {
        return new Aggregate(child, keys, calls, List.of(), List.of(), false, Phase.COMPLETE);
    }

    public Aggregate withPhase(Phase newPhase, PlanNode newChild) {
        return new Aggregate(newChild, keys, calls, groupingSets, groupings, deduplicates, newPhase);
    }

    /** Returns a final aggregate over an exchange over a partial aggregate. */
    public Aggregate splitIntoPhases(Partitioning partitioning) {
        return withPhase(Phase.FINAL, new Exchange(withPhase(Phase.PARTIAL, child), partitioning));
    }

    public boolean supportsTwoPhases() {
        return phase == Phase.COMPLETE && calls.stream().allMatch(call -> call.phases() != null);
    }

    /** The columns that identify an output row. */
    public List<Column> getGroupColumns() {
        return Assignment.appendColumns(keys, groupings);
    }

    /** Whether this phase evaluates GROUPING SETS. */
    public boolean expandsGroupingSets() {
        return !groupingSets.isEmpty() && phase != Phase.FINAL;
    }

    /** Whether it returns a row even without input. */
    public boolean hasGrandTotal() {
        return expandsGroupingSets()
                ? groupingSets.contains(List.<Column>of())
                : getGroupColumns().isEmpty();
    }

    /** Returns the columns by which the input must be colocated. */
    public List<Column> getColocationKeys() {
        return expandsGroupingSets() ? List.of() : getGroupColumns();
    }

    public List<Assignment> getAssignments() {
        return Stream.of(
                        keys.stream().map(Assignment::identity),
                        groupings.stream()
                                .map(grouping ->
                                        expandsGroupingSets() ? grouping : Assignment.identity(grouping.column())),
                        calls.stream().map(call -> call.toAssignment(phase)))
                .flatMap(Function.identity())
                .toList();
    }

    @Override
    public PlanNode withChild(PlanNode newChild) {
        return withPhase(phase, newChild);
    }

    @Override
    public List<Column> columns() {
        return Assignment.appendColumns(List.of(), getAssignments());
    }

    @Override
    public Distribution getDistribution() {
        return child.getDistribution()
                .afterGrouping(getColocationKeys())
                .renameColumns(column -> Stream.of(column).filter(getGroupColumns()::contains));
    }

    @Override
    public List<Expression> getExpressions() {
        return Assignment.getExpressions(getAssignments());
    }

    @Override
    public boolean requiresColocation() {
        return phase != Phase.PARTIAL;
    }
}
