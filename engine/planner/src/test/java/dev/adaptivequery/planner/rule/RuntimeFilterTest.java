package dev.adaptivequery.planner.rule;

import static dev.adaptivequery.planner.PlannerSimulation.addFilter;
import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyColumn;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyedTable;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSimulation;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.stage.FragmentInput;
import dev.adaptivequery.types.Column;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** There are 10,000 sales of 1,000 items. The stage that filters the items finishes first. */
class RuntimeFilterTest {
    private static final Scan SALES = createScan(0, "sales");
    private static final Column SALES_KEY = createKeyColumn("sales");

    private static PlannerSimulation runSimulation(JoinType type, PlanNode left, boolean clustered, long itemRowCount) {
        return new PlannerSimulation(
                        createJoin(type, left, addFilter(createScan(1, "items"))),
                        createSettings(2, -1L, AdaptiveRule.RuntimeFilter),
                        createKeyedTable(10_000, 1000, clustered),
                        createKeyedTable(1000, 1000, false))
                .finishStageWithRowCount("items", itemRowCount);
    }

    private static List<RuntimeFilterNode> findFilters(PlannerSimulation simulation) {
        return simulation.getRunningStage("sales").plan().findNodes(RuntimeFilterNode.class);
    }

    @Test
    void filtersRowsBeforeTheShuffle() {
        PlannerSimulation simulation = runSimulation(JoinType.INNER, SALES, false, 100);

        assertThat(findFilters(simulation))
                .map(RuntimeFilterNode::filtersRows, RuntimeFilterNode::prunesSplits)
                .containsExactly(tuple(true, false));
        assertThat(simulation.getDecisionMessages(AdaptiveRule.RuntimeFilter))
                .singleElement()
                .asString()
                .contains("Stage 1 (items) has at most 100 values of items_key", "About 10% of its 10,000 rows");
    }

    @Test
    void prunesSplitsOfClusteredTable() {
        PlannerSimulation simulation = runSimulation(JoinType.INNER, SALES, true, 100);

        assertThat(simulation.formatPlan()).contains("RuntimeFilter on files and rows");
        assertThat(simulation
                        .getRunningStage("sales")
                        .getTask(0)
                        .inputs()
                        .getLast()
                        .keyQueries())
                .map(FragmentInput.KeyQuery::column)
                .containsExactly("key");
    }

    @ParameterizedTest
    @CsvSource({"500, 1", "502, 0"})
    void requiresSelectivityOfAtMostOneHalf(long itemRowCount, int expectedFilterCount) {
        assertThat(findFilters(runSimulation(JoinType.INNER, SALES, false, itemRowCount)))
                .hasSize(expectedFilterCount);
    }

    @ParameterizedTest
    @CsvSource({"INNER, 1", "SEMI, 1", "RIGHT, 1", "LEFT, 0", "FULL, 0", "ANTI, 0", "MARK, 0"})
    void filtersOnlySideWhoseUnmatchedRowsAreDiscarded(JoinType type, int expectedFilterCount) {
        assertThat(findFilters(runSimulation(type, SALES, false, 100))).hasSize(expectedFilterCount);
    }

    @Test
    void pushesFilterBelowAggregateOnGroupingKey() {
        PlanNode groups = Aggregate.of(SALES, SALES.columns(), List.of());

        assertThat(findFilters(runSimulation(JoinType.INNER, groups, false, 100)))
                .map(RuntimeFilterNode::child)
                .containsExactly(SALES);
    }

    @Test
    void doesNotPushFilterBelowLimit() {
        PlanNode limit = new Limit(SALES, List.of(), 5000L, 0, false);

        assertThat(findFilters(runSimulation(JoinType.INNER, limit, true, 100))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"INTEGER, true", "HUGEINT, false", "DOUBLE, false"})
    void pushesFilterOnlyBelowWideningIntegerCast(String storedType, boolean expectedBelowCast) {
        Column stored = new Column("stored#3", storedType);
        Scan scan = new Scan(0, "sales", List.of(stored), List.of("key"), false, false);
        Expression cast = new Expression("CAST(" + stored.toSql() + " AS BIGINT)", List.of(stored), true);
        PlanNode left = new Project(scan, List.of(new Assignment(SALES_KEY, cast)));

        assertThat(findFilters(runSimulation(JoinType.INNER, left, false, 100)))
                .map(filter -> filter.key().left())
                .containsExactly(expectedBelowCast ? stored : SALES_KEY);
    }
}
