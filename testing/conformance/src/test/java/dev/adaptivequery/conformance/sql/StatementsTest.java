package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.conformance.oracle.ExpectedResult;
import dev.adaptivequery.conformance.sql.QueryHarness.QueryRun;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** PIVOT without a list of values, DESCRIBE and SUMMARIZE. */
class StatementsTest {
    /** Each step scans in several tasks, and coalescing keeps its other stages small. */
    private static final String SEVERAL_SCAN_TASKS = "maxPartitionBytes: 1";

    private static QueryHarness harness;

    @BeforeAll
    static void createTables(@TempDir Path directory) {
        harness = new QueryHarness(Map.of(), directory);
        harness.createTable("sales", 2, """
                SELECT i % 3 AS region, ['b', 'A', NULL, 'it''s', 'a', '', 'é'][i % 7 + 1] AS item, i % 12 AS month, i AS units,
                    DATE '2026-01-01' + (i % 40)::INTEGER AS day, (i / 4)::DECIMAL(9, 2) AS price
                FROM range(200) t(i)""");
    }

    @AfterAll
    static void closeHarness() {
        harness.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/* é pivot /* on */ */ pivot_wider sales on item, region IN (0, 7), month < 3 using max(price) AS p, count(*) group by day;",
                "PIVOT (SELECT item, region, month FROM sales) ON (item, region)",
                "PIVOT sales ON item || ' on' IN ('a on') USING sum(units) GROUP BY region",
                "PIVOT (FROM sales WHERE item IS NULL) ON item USING sum(units) GROUP BY region",
                "PIVOT sales a JOIN (SELECT 1 AS r, 'x' AS s) b ON a.region = b.r ON s USING sum(units) GROUP BY month",
                "PIVOT sales a JOIN (SELECT 1 AS r) b ON a.region = b.r USING sum(units) GROUP BY month",
                """
                WITH few AS (FROM sales WHERE month < 3), p AS (PIVOT few ON month USING sum(units) GROUP BY region, item)
                SELECT region, "é" FROM (PIVOT (FROM p WHERE "2" > 0) ON item USING max("2") GROUP BY region)""",
                """
                PIVOT sales ON month IN (SELECT nullif(month, 3) FROM sales WHERE month < 5 ORDER BY 1 DESC)
                USING sum(units) GROUP BY region"""
            })
    void pivotHasDuckDbsColumnsAndRows(String sql) {
        harness.assertMatchesOracle(sql, SEVERAL_SCAN_TASKS).assertDistributed();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PIVOT sales ON item, month USING sum(units) + 1 AS s, count(*), list(day ORDER BY day) AS d GROUP BY region",
                "WITH few AS (SELECT day, month, price FROM sales) SELECT * FROM (PIVOT few ON day USING max(price)) p(m) ORDER BY m",
                "PIVOT (SELECT day FROM sales) ON day"
            })
    void widePivotIsPlannedAsTwoAggregations(String sql) {
        assertThat(harness.assertMatchesOracle(sql, SEVERAL_SCAN_TASKS)
                        .assertDistributed()
                        .getPlanText())
                .contains("list_concat");
    }

    @Test
    void pivotSourceTakesParameters() {
        String sql =
                "PIVOT (FROM sales WHERE item <> 'é' AND month < %s) ON month + %<s USING sum(units) GROUP BY region";
        try (ExpectedResult expected = harness.getOracle().computeExpectedResult(sql.formatted("4"))) {
            harness.assertMatchesOracle(expected, sql.formatted("$n"), "parameters: {n: 4}");
        }
    }

    @Test
    void pivotValuesAreNotTruncatedLikeAPreview() {
        harness.assertMatchesOracle("PIVOT (SELECT repeat('x', 30000) || region AS k FROM sales) ON k", "");
    }

    @Test
    void planningStepsShareTheCurrentTime() {
        QueryRun run = harness.runQuery(
                "PIVOT (SELECT concat(now(), current_time, localtimestamp, localtime) AS k FROM sales) ON k", "");

        assertThat(run.status().result().preview()).containsExactly(List.of("200"));
    }

    @Test
    void explainOnlyShowsTheSearchForPivotValues() {
        QueryRun run = harness.runQuery("PIVOT sales ON item", "explainOnly: true");

        assertThat(run.status().phase()).isEqualTo(Phase.Succeeded);
        assertThat(run.getDecisionMessages("Pivot")).singleElement().asString().contains("ON item");
        assertThat(run.history().stages()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DESCRIBE sales",
                "SELECT column_name FROM (DESCRIBE SELECT sum(units), [day] FROM sales GROUP BY day) WHERE column_type <> 'x'",
                "FROM (DESCRIBE PIVOT sales ON region USING avg(price))"
            })
    void describeMatchesDuckDb(String sql) {
        String query = sql.startsWith("DESCRIBE") ? "FROM (" + sql + ")" : sql;
        try (ExpectedResult expected = harness.getOracle().computeExpectedResult(query)) {
            harness.assertMatchesOracle(expected, sql, "");
        }
    }

    @Test
    void summarizeAggregatesInEachTask() {
        QueryRun run = harness.assertMatchesOracle("""
                SELECT * EXCLUDE (std, avg, q25, q50, q75), left(std, 8) AS std, left(avg, 8) AS avg, q25 IS NULL AS no_quantile
                FROM (SUMMARIZE SELECT *, day::TIMESTAMPTZ AS instant, [units] AS list FROM sales)""", SEVERAL_SCAN_TASKS);
        harness.assertMatchesOracle(
                "SELECT q25, q50, q75 FROM (SUMMARIZE SELECT price, day FROM sales WHERE units < 9)",
                SEVERAL_SCAN_TASKS);

        run.assertDistributed();
        assertThat(run.getPlanText()).contains("HashAggregate(partial)");
    }

    @Test
    void tableNameWithADotNeedsQuotes() {
        QueryRun run = harness.runQuery("FROM shop.orders", "tables: [{name: shop.orders, path: /orders/}]");

        assertThat(run.status().message()).contains("write it in double quotes: \"shop.orders\"");
    }

    @Test
    void castErrorNamesTheExpressionAndTheFile() {
        harness.createTable("codes", 5, "SELECT i, if(i = 8, 'eight', i::VARCHAR) AS code FROM range(20) t(i)");

        assertThat(harness.runQuery("SELECT sum(trim(code)::INTEGER) FROM codes", "")
                        .status()
                        .message())
                .contains("'eight'", "in CAST(trim(code) AS INTEGER)", "codes/3.parquet");
        assertThat(harness.runQuery("SELECT code::INTEGER FROM codes JOIN sales ON i = units", "")
                        .status()
                        .message())
                .contains("column code", "codes/3.parquet");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PIVOT sales ON item USING sum(unit)                      | InvalidSql    | line 1, column 31
            PIVOT sales ON itme                                      | InvalidSql    | itme
            PIVOT sales ON item; SELECT 1                            | InvalidSql    | exactly one query
            PIVOT sales ON item IN (FROM read_text('notes.txt'))     | InvalidSql    | column 30: The table function read_text
            PIVOT sales ON item IN (SELECT 1, 2)                     | InvalidSql    | must return one column
            SUMMARIZE 'notes.csv'                                    | InvalidSql    | is not in spec.tables
            PIVOT (FROM range(10001)) ON range                       | LimitExceeded | limit of 10000 values
            PIVOT sales ON units, day, month                         | LimitExceeded | limit of 10000 values
            """)
    void invalidStatementFailsWithItsCause(String sql, String reason, String message) {
        QueryRun run = harness.runQuery(sql, "");

        assertThat(run.status().message()).contains(message);
        assertThat(run.status().reason()).isEqualTo(reason);
    }
}
