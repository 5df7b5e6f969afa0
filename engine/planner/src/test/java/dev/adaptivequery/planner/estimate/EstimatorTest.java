package dev.adaptivequery.planner.estimate;

import static dev.adaptivequery.planner.PlannerSimulation.addFilter;
import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyColumn;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyedTable;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.QueryProgress;
import dev.adaptivequery.planner.SingleStageProgress;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.AggregateCall;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** There are 1,000 orders of 100 customers. Each table has two columns of 8 bytes. */
class EstimatorTest {
    private static final Scan ORDERS = createScan(0, "orders");
    private static final Scan CUSTOMERS = createScan(1, "customers");
    private static final Column ORDER_KEY = createKeyColumn("orders");
    private static final List<ScanStatistics> SCANS =
            List.of(createKeyedTable(1000, 100, false), createKeyedTable(100, 100, false));
    private static final SingleStageProgress RUNNING = SingleStageProgress.of(addFilter(ORDERS), SCANS);

    private static Estimate estimateNode(PlanNode node) {
        return estimateNode(node, RUNNING);
    }

    private static Estimate estimateNode(PlanNode node, QueryProgress progress) {
        return new Estimator(SCANS, progress, Plan.of(node, node.columns())).getEstimate(node);
    }

    private static void assertRowCounts(Estimate estimate, double expectedRowCount, double expectedMaxRowCount) {
        assertThat(estimate.rowCount()).as("rowCount").isEqualTo(expectedRowCount);
        assertThat(estimate.maxRowCount()).as("maxRowCount").isEqualTo(expectedMaxRowCount);
    }

    @Test
    void scanUsesTableStatistics() {
        Estimate estimate = estimateNode(ORDERS);

        assertRowCounts(estimate, 1000, 1000);
        assertThat(estimate.getBytes()).isEqualTo(16_000);
        assertThat(estimate.getColumn(ORDER_KEY).distinctCount()).isEqualTo(100);
    }

    @Test
    void filterReducesRowCountButNotUpperBound() {
        assertRowCounts(estimateNode(addFilter(ORDERS)), 500, 1000);
    }

    @ParameterizedTest
    @CsvSource({
        "INNER, 500, 100000",
        "LEFT, 1000, 101000",
        "RIGHT, 500, 100100",
        "FULL, 1000, 101100",
        "SEMI, 500, 1000",
        "ANTI, 1000, 1000",
        "MARK, 1000, 1000",
        "SINGLE, 1000, 1000"
    })
    void estimatesJoinWithHalfOfTheCustomers(JoinType type, double expectedRowCount, double expectedMaxRowCount) {
        assertRowCounts(
                estimateNode(createJoin(type, ORDERS, addFilter(CUSTOMERS))), expectedRowCount, expectedMaxRowCount);
    }

    @Test
    void innerJoinBoundsDistinctKeysByTheOtherSide() {
        Estimate estimate = estimateNode(createJoin(JoinType.INNER, ORDERS, addFilter(CUSTOMERS)));

        assertThat(estimate.getColumn(ORDER_KEY).distinctCount()).isEqualTo(50);
    }

    @Test
    void crossJoinMultipliesRowCounts() {
        Join join = new Join(1, JoinType.INNER, ORDERS, CUSTOMERS, List.of(), List.of(), null, Join.Strategy.UNPLANNED);

        assertRowCounts(estimateNode(join), 100_000, 100_000);
    }

    @Test
    void runtimeFilterKeepsTheFractionOfMatchingKeys() {
        PlanNode tenCustomers = new Limit(CUSTOMERS, List.of(), 10L, 0, false);
        Join.Key key = new Join.Key(ORDER_KEY, createKeyColumn("customers"), false);

        assertRowCounts(estimateNode(new RuntimeFilterNode(ORDERS, tenCustomers, key, true, false)), 100, 1000);
    }

    @Test
    void aggregateReturnsOneRowPerGroup() {
        assertRowCounts(estimateNode(Aggregate.of(ORDERS, List.of(ORDER_KEY), List.of())), 100, 1000);
        assertRowCounts(estimateNode(Aggregate.of(ORDERS, List.of(), List.of())), 1, 1);
    }

    @Test
    void collectingAggregateIsAsWideAsItsGroup() {
        Column list = new Column("keys#3", "BIGINT[]");
        AggregateCall call = new AggregateCall(list, new Expression("list(key)", List.of(ORDER_KEY), false), null);

        Estimate estimate = estimateNode(Aggregate.of(ORDERS, List.of(ORDER_KEY), List.of(call)));

        assertThat(estimate.getColumn(list).width()).as("10 values of 8 bytes").isEqualTo(80);
    }

    @Test
    void onlyFinalLimitLowersUpperBound() {
        assertRowCounts(estimateNode(new Limit(ORDERS, List.of(), 10L, 0, false)), 10, 10);
        assertRowCounts(estimateNode(new Limit(ORDERS, List.of(), 10L, 0, true)), 10, 1000);
    }

    @Test
    void unionSumsItsBranches() {
        assertRowCounts(estimateNode(new Union(List.of(ORDERS, addFilter(ORDERS)))), 1500, 2000);
    }

    @Test
    void stageStatisticsReplaceTheEstimate() {
        StageRead read = RUNNING.createRead();
        assertRowCounts(estimateNode(read, RUNNING), 500, 1000);

        Estimate measured = estimateNode(read, RUNNING.finishStage(20, 32));

        assertRowCounts(measured, 20, 20);
        assertThat(measured.getRowBytes()).isEqualTo(32);
        assertThat(measured.getColumn(ORDER_KEY).distinctCount()).isEqualTo(20);
    }
}
