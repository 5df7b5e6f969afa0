package dev.adaptivequery.planner.rule;

import static dev.adaptivequery.planner.PlannerSimulation.addFilter;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyColumn;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyedTable;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.SingleStageProgress;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.types.ScanStatistics;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The plan joins sales to 1,000 stores, and then to a finished stage that was expected to keep 500 of 1,000 items. Each
 * table has 16 bytes per row.
 */
class ReorderJoinsTest {
    private static final Scan SALES = createScan(0, "sales");
    private static final Scan STORES = createScan(1, "stores");
    private static final Scan ITEMS = createScan(2, "items");
    private static final Expression STORE_CONDITION = new Expression(
            "store condition",
            List.of(SALES.columns().getLast(), STORES.columns().getLast()),
            true);

    private record Result(Plan before, Plan after, List<Decision> decisions) {}

    private static Result applyRule(
            JoinType storeJoinType, long salesRowCount, long itemRowCount, Expression... conditions) {
        List<ScanStatistics> scans = List.of(
                createKeyedTable(salesRowCount, 1000, false),
                createKeyedTable(1000, 1000, false),
                createKeyedTable(1000, 1000, false));
        SingleStageProgress progress =
                SingleStageProgress.of(addFilter(ITEMS), scans).finishStage(itemRowCount, 16);
        Join.Key storeKey = new Join.Key(createKeyColumn("sales"), createKeyColumn("stores"), false);
        Join.Key itemKey = new Join.Key(SALES.columns().getLast(), createKeyColumn("items"), false);
        Join storeJoin = new Join(
                1, storeJoinType, SALES, STORES, List.of(storeKey), List.of(conditions), null, Join.Strategy.UNPLANNED);
        Join itemJoin = new Join(
                2,
                JoinType.INNER,
                storeJoin,
                progress.createRead(),
                List.of(itemKey),
                List.of(),
                null,
                Join.Strategy.UNPLANNED);
        Plan plan = Plan.of(itemJoin, itemJoin.columns());
        RuleContext context =
                new RuleContext(createSettings(2, -1L, AdaptiveRule.ReorderJoins), scans, progress, Map.of(), plan);
        return new Result(plan, new ReorderJoins().apply(plan, context), context.getDecisions());
    }

    private static void assertUnchanged(Result result) {
        assertThat(result.after()).isEqualTo(result.before());
        assertThat(result.decisions()).isEmpty();
    }

    @Test
    void movesSelectiveJoinFirst() {
        Result result = applyRule(JoinType.INNER, 10_000_000, 10);

        assertThat(result.after().findNodes(Join.class))
                .map(Descriptions::formatJoinKeys)
                .containsExactly("sales_key = stores_key", "sales_value = items_key");
        // The intermediate result shrinks from 10,000,000 to 100,000 rows of 32 bytes.
        assertThat(result.decisions())
                .singleElement()
                .extracting(Decision::message)
                .asString()
                .contains("Stage 1 (items) wrote 10 rows where 500 rows were expected", "3.1 MiB", "305.2 MiB");
    }

    @Test
    void preservesColumnOrderAndConditions() {
        Result result = applyRule(JoinType.INNER, 10_000_000, 10, STORE_CONDITION);

        assertThat(result.after().roots().getFirst().columns())
                .isEqualTo(result.before().roots().getFirst().columns());
        assertThat(result.after().findNodes(Join.class))
                .map(Join::conditions)
                .containsExactly(List.of(STORE_CONDITION), List.of());
    }

    @Test
    void requiresEstimationErrorAboveFactorThree() {
        assertUnchanged(applyRule(JoinType.INNER, 10_000_000, 167));
        assertThat(applyRule(JoinType.INNER, 10_000_000, 166).decisions()).hasSize(1);
    }

    @Test
    void requiresSavingsAboveQuarterOfAdvisorySize() {
        // 500,000 rows of 32 bytes are 15.3 MiB, and a quarter of the advisory size is 16 MiB.
        assertUnchanged(applyRule(JoinType.INNER, 500_000, 10));
        assertThat(applyRule(JoinType.INNER, 600_000, 10).decisions()).hasSize(1);
    }

    @Test
    void keepsOrderIfStageIsLargerThanExpected() {
        assertUnchanged(applyRule(JoinType.INNER, 10_000_000, 2000));
    }

    @Test
    void doesNotMoveOuterJoin() {
        assertUnchanged(applyRule(JoinType.LEFT, 10_000_000, 10));
    }

    @Test
    void doesNotMoveJoinWithNondeterministicCondition() {
        assertUnchanged(applyRule(JoinType.INNER, 10_000_000, 10, new Expression("random() < 0.5", List.of(), false)));
    }
}
