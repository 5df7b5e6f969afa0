package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests each rule on real files, including the cases in which other systems' rules have given wrong results. */
class AdaptiveRulesTest {
    private static final String SKEW = """
            maxPartitionBytes: 1
            shufflePartitions: 6
            adaptive:
              autoBroadcastJoinThreshold: -1
              advisoryPartitionSizeInBytes: 16Ki
              coalescePartitions: {minPartitionSize: 1}
              skewJoin: {skewedPartitionFactor: 2, skewedPartitionThresholdInBytes: 1Ki}
            """;
    private static final String BROADCAST =
            "{maxPartitionBytes: 1, shufflePartitions: 4, adaptive: {autoBroadcastJoinThreshold: 2Ki, coalescePartitions: {minPartitionSize: 1}}}";
    private static final String EMPTY_RELATION = "(FROM wide WHERE id % 2 = 2)";

    private static QueryHarness harness;

    @BeforeAll
    static void createTables(@TempDir Path directory) {
        harness = new QueryHarness(Map.of(), directory);
        String hot =
                "SELECT i AS id, CASE WHEN i % 5 > 0 THEN -7 ELSE i % 1999 - 500 END::INTEGER AS k, hash(i) % 1000 AS v FROM range(20000) t(i)";
        harness.createTable("hot", 3, hot);
        harness.createTable("single", 1, hot);
        harness.createTable(
                "wide", 3, "SELECT i AS id, i - 300 AS k, md5(i::VARCHAR)[:6] AS name FROM range(2500) t(i)");
        harness.createTable(
                "holes", 3, "SELECT i AS id, CASE WHEN i % 4 = 0 THEN i % 2100 END AS k FROM range(20000) t(i)");
        harness.createTable(
                "floats",
                3,
                "SELECT i AS id, ['0', '-0.0', 'nan', '-nan', '1'][i % 5 + 1]::DOUBLE AS x, ['0', '-0.0', 'nan', '1'][i % 4 + 1]::FLOAT AS y FROM range(40) t(i)");
    }

    @AfterAll
    static void closeHarness() {
        harness.close();
    }

    @ParameterizedTest
    @CsvSource({
        "hot LEFT JOIN wide, true",
        "wide LEFT JOIN hot, false",
        "wide RIGHT JOIN hot, true",
        "hot FULL JOIN wide, false",
        "hot JOIN wide, true",
        "single JOIN wide, true"
    })
    void splitsOnlyAPreservedSideEvenFromOneMapTask(String join, boolean splits) {
        QueryHarness.QueryRun run = harness.assertMatchesOracle("SELECT k, v, name FROM " + join + " USING (k)", SKEW)
                .assertDistributed();
        assertThat(run.getPlanText().contains("skew=true"))
                .as(run.getPlanText())
                .isEqualTo(splits);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT v, n FROM hot JOIN (SELECT k, count(*) AS n FROM wide GROUP BY k) USING (k)",
                "SELECT v, w.name, x.id FROM hot JOIN wide w ON hot.k = w.k LEFT JOIN wide x ON x.id = w.k",
                "SELECT wide.k, count(*) AS n, min(name) AS name, sum(v) AS total FROM hot JOIN wide ON hot.k = wide.k GROUP BY wide.k"
            })
    void splitsBehindAggregatesAndJoinsAndUnderAGroupByOnTheKey(String sql) {
        assertThat(harness.assertMatchesOracle(sql, SKEW).getPlanText()).contains("skew=true");
    }

    @Test
    void splitsUnderAWindowOnTheKeyOnlyWhenForced() {
        String sql =
                "SELECT hot.id, rank() OVER (PARTITION BY wide.k ORDER BY v) AS row_rank FROM hot JOIN wide ON hot.k = wide.k";
        QueryHarness.QueryRun run = harness.assertMatchesOracle(sql, SKEW);
        assertThat(run.getPlanText()).doesNotContain("skew=true");
        assertThat(run.getDecisionMessages("SplitSkewedJoin")).anyMatch(message -> message.contains("not split"));
        assertThat(harness.assertMatchesOracle(sql, SKEW + "  forceOptimizeSkewedJoin: true")
                        .getPlanText())
                .contains("skew=true");
    }

    @Test
    void scattersNullKeysWithoutBreakingAGroupByOnThem() {
        QueryHarness.QueryRun run = harness.assertMatchesOracle(
                "SELECT holes.k, count(*) AS n, median(wide.id) AS m FROM holes FULL JOIN wide ON holes.k = wide.k GROUP BY holes.k",
                SKEW);
        assertThat(run.getPlanText()).contains("NULL keys scattered");
        assertThat(run.getDecisionMessages("SplitSkewedJoin"))
                .anyMatch(message -> message.contains("75% of the rows of holes have a NULL k"));
        assertThat(harness.assertMatchesOracle(
                                "SELECT holes.k, median(holes.id) AS m, count(name) AS n FROM holes LEFT JOIN wide ON holes.k = wide.k GROUP BY holes.k",
                                SKEW)
                        .getPlanText())
                .contains("NULL keys scattered");
    }

    @Test
    void distributesDistinctValuesOfSkewedGroup() {
        assertThat(harness.assertMatchesOracle("SELECT k, count(DISTINCT id) AS n FROM hot GROUP BY k", SKEW)
                        .getDecisionMessages("SpreadDistinct"))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "hot LEFT JOIN few, true",
        "few LEFT JOIN hot, false",
        "hot FULL JOIN few, false",
        "few ANTI JOIN hot, false"
    })
    void neverBroadcastsAPreservedSide(String join, boolean broadcasts) {
        QueryHarness.QueryRun run = harness.assertMatchesOracle(
                        "WITH few AS (FROM wide WHERE id % 100 = 0) SELECT k, name FROM " + join + " USING (k)",
                        BROADCAST.replace("adaptive: {", "adaptive: {optimizer: {excludedRules: [RuntimeFilter]}, "))
                .assertDistributed();
        assertThat(run.getDecisionMessages("BroadcastJoin").size())
                .as(run.getPlanText())
                .isEqualTo(broadcasts ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) AS n, count(DISTINCT v) AS d, sum(v) AS total FROM hot JOIN %s USING (k)",
                "SELECT k, v, count(*) AS n FROM hot JOIN %s USING (k) GROUP BY ROLLUP (k, v)",
                "SELECT k, median(v) AS m FROM hot JOIN %s USING (k) GROUP BY CUBE (k)",
                "SELECT k, name FROM hot FULL JOIN %s USING (k)",
                "SELECT id FROM holes WHERE k NOT IN (SELECT k FROM %s)",
                "SELECT k FROM holes EXCEPT ALL SELECT k FROM %s"
            })
    void anEmptyStageKeepsTheRowsThatNeedNoInput(String sql) {
        assertThat(harness.assertMatchesOracle(sql.formatted(EMPTY_RELATION), SKEW)
                        .getDecisionMessages("PropagateEmptyRelation"))
                .isNotEmpty();
    }

    @Test
    void nullInAnyTaskMakesNotInEmpty() {
        QueryHarness.QueryRun run = harness.assertMatchesOracle(
                        "SELECT count(*) AS n FROM wide WHERE k NOT IN (SELECT nullif(id, 19999) FROM hot)",
                        QueryHarness.SEVERAL_TASKS)
                .assertDistributed();
        assertThat(run.status().result().preview().toString()).isEqualTo("[[0]]");
        assertThat(run.getPlanText()).contains("ShuffledHashJoin");
    }

    @Test
    void coalescedOrLocalReadDoesNotSatisfyPartitioning() {
        QueryHarness.QueryRun run = harness.assertMatchesOracle("""
                SELECT w.k, median(v) AS m, count(x.id) AS n FROM (FROM hot WHERE id % 400 < 1) h
                JOIN (FROM wide WHERE id % 1 = 0) w ON h.k = w.k FULL JOIN holes x ON x.k = w.id GROUP BY w.k""", BROADCAST).assertDistributed();
        assertThat(run.getPlanText()).contains("AQEShuffleRead local", "AQEShuffleRead coalesced");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 17})
    void eachBranchOfAUnionRunsOnce(int partitions) {
        harness.assertMatchesOracle(
                        """
                SELECT k, sum(n) AS n FROM (SELECT k, count(*) AS n FROM hot GROUP BY k UNION ALL SELECT k, 1 FROM wide
                  UNION ALL SELECT 0, count(*) FROM holes UNION ALL SELECT 0, 5) GROUP BY k""",
                        QueryHarness.SEVERAL_TASKS.replace("shufflePartitions: 3", "shufflePartitions: " + partitions))
                .assertDistributed();
    }

    @Test
    void equalFloatsHashToTheSamePartition() {
        harness.assertMatchesOracle(
                        "SELECT a.id, b.id AS other FROM floats a JOIN floats b ON a.x = b.y",
                        QueryHarness.SEVERAL_TASKS)
                .assertDistributed();
        harness.assertMatchesOracle("SELECT count(*) AS n FROM floats GROUP BY x", QueryHarness.SEVERAL_TASKS)
                .assertDistributed();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (SELECT k, count(*) AS v FROM hot GROUP BY k)                   | true
            (FROM hot ORDER BY id LIMIT 5000)                               | false
            (SELECT k, rank() OVER (PARTITION BY v ORDER BY id) AS v FROM hot) | false
            """)
    void runtimeFilterIsNotPushedBelowLimitOrWindow(String side, boolean reachesTheScan) {
        String plan = harness.assertMatchesOracle(
                        "SELECT v, name FROM " + side + " JOIN wide USING (k) WHERE wide.id % 100 = 0", SKEW)
                .getPlanText();
        assertThat(Pattern.compile("RuntimeFilter[^\n]*\n[^\n]*Scan hot")
                        .matcher(plan)
                        .find())
                .as(plan)
                .isEqualTo(reachesTheScan);
    }

    @Test
    void aJoinThatMultipliesRowsGetsSeveralTasks() {
        QueryHarness.QueryRun run = harness.assertMatchesOracle(
                "SELECT count(*) AS n, sum(a.id * b.id % 7) AS total FROM wide a JOIN wide b ON a.name < b.name", "");
        assertThat(run.getDecisionMessages("CoalescePartitions")).anyMatch(message -> message.startsWith("Held back"));
        assertThat(run.getMaxTaskCount()).isGreaterThan(2);
    }

    @Test
    void hintsApplyOrReportWhyTheyAreIgnored() {
        QueryHarness.QueryRun hinted = harness.assertMatchesOracle(
                "SELECT /*+ BROADCAST(w), REBALANCE */ v, name, '/*+ x */' AS t FROM hot JOIN wide w USING (k)", SKEW);
        assertThat(String.join("\n", hinted.history().initialPlan()))
                .contains("BroadcastHashJoin", "RoundRobinPartitioning");
        assertThat(hinted.getDecisionMessages("Hint")).isEmpty();
        assertThat(harness.assertMatchesOracle(
                                "SELECT /*+ BROADCAST(wide, nope) MERGE(hot) REBALANCE */ v, name FROM wide LEFT JOIN hot USING (k) ORDER BY ALL",
                                SKEW)
                        .getDecisionMessages("Hint"))
                .map(message -> message.substring(0, message.indexOf(" is ignored")))
                .containsExactlyInAnyOrder("BROADCAST(wide)", "BROADCAST(nope)", "MERGE(hot)", "REBALANCE");
    }

    @Test
    void aLargeOrderByIsWrittenInRanges() {
        for (boolean adaptive : List.of(true, false)) {
            QueryHarness.QueryRun run = harness.assertMatchesOracle(
                    "SELECT v, k, count(*) AS n FROM hot GROUP BY ALL ORDER BY v DESC, k",
                    SKEW + "  enabled: " + adaptive);
            assertThat(run.getPlanText()).contains("rangepartitioning");
            assertThat(run.status().result().files()).isGreaterThan(1);
        }
    }

    @Test
    void aLimitWithoutAnOrderReadsOnlyWhatItNeeds() {
        QueryHarness.QueryRun run = harness.runQuery("SELECT id + 1 AS n FROM hot LIMIT 3", "maxPartitionBytes: 1");
        assertThat(run.status().result().rows()).isEqualTo(3);
        assertThat(run.getMaxTaskCount()).isEqualTo(1);
    }
}
