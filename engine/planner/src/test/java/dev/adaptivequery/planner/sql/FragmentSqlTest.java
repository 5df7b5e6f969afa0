package dev.adaptivequery.planner.sql;

import static dev.adaptivequery.planner.PlannerSimulation.addFilter;
import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyColumn;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.AggregateCall;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.SortKey;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.stage.FragmentInput;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FragmentSqlTest {
    private static final Scan A = createScan(0, "a");
    private static final Scan B = createScan(1, "b");
    private static final Column A_KEY = createKeyColumn("a");

    private final FragmentSql sql = new FragmentSql(_ -> false);

    /** Omits identifier quotes and column id suffixes, so that the expected SQL is readable. */
    private static String simplifySql(String query) {
        return query.replaceAll("\"|#\\d+", "");
    }

    private String renderQuery(PlanNode node) {
        return simplifySql(sql.renderQuery(node));
    }

    @Test
    void quotesColumnNames() {
        assertThat(sql.renderQuery(A)).isEqualTo("SELECT \"a_key#1\", \"a_value#2\" FROM __input_0");
    }

    @Test
    void mergesFilterAndProjectionIntoOneSelect() {
        assertThat(renderQuery(Project.selectColumns(addFilter(A), List.of(A_KEY))))
                .isEqualTo("SELECT a_key FROM __input_0 WHERE a_value > 0");
    }

    @Test
    void selectsPlaceholderIfNoColumnIsRequired() {
        assertThat(renderQuery(Project.selectColumns(A, List.of()))).isEqualTo("SELECT true AS row FROM __input_0");
    }

    @Test
    void rendersEmptyRelationWithTypedColumns() {
        assertThat(renderQuery(new EmptyRelation(List.of(A_KEY))))
                .isEqualTo("SELECT CAST(NULL AS BIGINT) AS a_key WHERE false");
        assertThat(sql.getSources()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "LEFT, false, __input_0 LEFT JOIN __input_1",
        "LEFT, true, __input_1 RIGHT JOIN __input_0",
        "SEMI, true, __input_1 JOIN BY (TYPE RIGHT_SEMI) __input_0",
        "SINGLE, true, __input_0 JOIN BY (TYPE SINGLE) __input_1"
    })
    void mirrorsJoinToBuildOnTheLeftSide(JoinType type, boolean buildsLeft, String expectedOperands) {
        assertThat(simplifySql(new FragmentSql(_ -> buildsLeft).renderQuery(createJoin(type, A, B))))
                .endsWith(" FROM (" + expectedOperands + " ON a_key = b_key)");
    }

    @Test
    void rendersMarkJoinWithItsMarker() {
        assertThat(renderQuery(createJoin(JoinType.MARK, A, B)))
                .isEqualTo("SELECT a_key, a_value, __mark_join_marker AS mark"
                        + " FROM __input_0 JOIN BY (TYPE MARK) __input_1 ON a_key IS NOT DISTINCT FROM b_key");
    }

    @Test
    void marksBroadcastSideAsReplicated() {
        renderQuery(createJoin(JoinType.INNER, A, B).withStrategy(Join.Strategy.UNPLANNED.withSides(Side.RIGHT, null)));

        assertThat(sql.getSources())
                .map(FragmentSql.Source::leaf, source -> source.input().replicated())
                .containsExactly(tuple(A, false), tuple(B, true));
    }

    @Test
    void rendersEachAggregatePhase() {
        AggregateCall count = new AggregateCall(
                new Column("n#3", "BIGINT"),
                new Expression("count(*)", List.of(), true),
                new AggregateCall.Phases("count(*)", PrimitiveType.BIGINT, "sum(n)"));
        Aggregate aggregate = Aggregate.of(A, List.of(A_KEY), List.of(count));

        assertThat(renderQuery(
                        aggregate.withPhase(Aggregate.Phase.FINAL, aggregate.withPhase(Aggregate.Phase.PARTIAL, A))))
                .isEqualTo(
                        "SELECT a_key, sum(n) AS n FROM (SELECT a_key, count(*) AS n FROM __input_0 GROUP BY a_key) GROUP BY a_key");
    }

    @Test
    void rendersGroupingSets() {
        Aggregate rollup = new Aggregate(
                A,
                List.of(A_KEY),
                List.of(),
                List.of(List.of(A_KEY), List.of()),
                List.of(),
                false,
                Aggregate.Phase.COMPLETE);

        assertThat(renderQuery(rollup)).isEqualTo("SELECT a_key FROM __input_0 GROUP BY GROUPING SETS ((a_key), ())");
    }

    @Test
    void rendersTopN() {
        assertThat(renderQuery(new Limit(A, List.of(new SortKey(A_KEY, true, false)), 10L, 5, false)))
                .isEqualTo("SELECT a_key, a_value FROM __input_0 ORDER BY a_key DESC NULLS LAST LIMIT 10 OFFSET 5");
    }

    @Test
    void selectsUnionColumnsInTheOrderOfTheFirstBranch() {
        assertThat(renderQuery(new Union(
                        List.of(A, Project.selectColumns(A, A.columns().reversed())))))
                .isEqualTo("(SELECT a_key, a_value FROM __input_0) UNION ALL (SELECT a_key, a_value FROM __input_1)");
    }

    @Test
    void rendersRuntimeFilterAsSemiJoinAndKeyQuery() {
        PlanNode filter = new RuntimeFilterNode(A, B, new Join.Key(A_KEY, createKeyColumn("b"), false), true, true);

        assertThat(renderQuery(filter))
                .isEqualTo(
                        "SELECT a_key, a_value FROM (__input_1 SEMI JOIN (SELECT b_key FROM __input_0) ON a_key = b_key)");
        assertThat(sql.getSources().getFirst().input().replicated()).isTrue();
        assertThat(sql.getSources().getLast().input().keyQueries())
                .containsExactly(new FragmentInput.KeyQuery("key", "SELECT \"b_key#1\" FROM __input_0"));
    }

    @Test
    void rejectsExchange() {
        assertThatThrownBy(() -> sql.renderQuery(new Exchange(A, Partitioning.SINGLE)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Exchange");
    }
}
