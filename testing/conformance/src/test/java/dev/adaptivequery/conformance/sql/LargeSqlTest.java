package dev.adaptivequery.conformance.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.conformance.oracle.ExpectedResult;
import dev.adaptivequery.conformance.sql.QueryHarness.QueryRun;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Deeply nested SQL, and constants whose values are far larger than their text. */
class LargeSqlTest {
    private static QueryHarness harness;

    @BeforeAll
    static void createTables(@TempDir Path directory) {
        harness = new QueryHarness(Map.of(), directory);
        harness.createTable("t", 2, "SELECT i AS v, 'x' || i AS s FROM range(20) t(i)");
    }

    @AfterAll
    static void closeHarness() {
        harness.close();
    }

    @Test
    void rowHashOver170ColumnsIsDistributed() {
        String hash = IntStream.range(0, 170)
                .mapToObj(index -> "coalesce((v + " + index + ")::VARCHAR, '')")
                .collect(joining(" || '|' || ", "md5(", ")"));
        String flatHash = hash.replace(" || '|' || ", ", ").replace("md5(", "md5(concat_ws('|', ") + ")";

        try (ExpectedResult expected =
                harness.getOracle().computeExpectedResult("SELECT " + flatHash + " AS h FROM t")) {
            harness.assertMatchesOracle(expected, "SELECT " + hash + " AS h FROM t", "maxPartitionBytes: 1")
                    .assertDistributed();
        }
    }

    @Test
    void longInListsKeepTheirValues() {
        String numbers = IntStream.range(-1_100, 7).mapToObj(Integer::toString).collect(joining(", "));
        String texts =
                IntStream.range(3, 1_100).mapToObj(index -> "'x" + index + "'").collect(joining(", "));

        harness.assertMatchesOracle(
                        "SELECT v, s NOT IN (%s, 'it''s) IN (', NULL) AS absent FROM t WHERE v IN (%s)"
                                .formatted(texts, numbers),
                        "maxPartitionBytes: 1")
                .assertDistributed();
    }

    @Test
    void sqlPastTheDepthLimitNamesTheLimit() {
        QueryRun run = harness.runQuery("SELECT v" + " + v".repeat(1_001) + " FROM t", "");

        assertThat(run.status().reason()).isEqualTo("LimitExceeded");
        assertThat(run.status().message()).contains("limit of 1000 levels").doesNotContain("max_expression_depth");
    }

    @Test
    void cteChainPastTheDepthLimitNamesTheLimit() {
        String ctes = IntStream.range(0, 1_500)
                .mapToObj(index -> "c%d AS (SELECT v + 1 AS v FROM c%d)".formatted(index + 1, index))
                .collect(joining(", "));
        QueryRun run = harness.runQuery("WITH c0 AS (FROM t), " + ctes + " FROM c1500", "");

        assertThat(run.status().reason()).isEqualTo("LimitExceeded");
        assertThat(run.status().message()).contains("limit of 1000 levels", "CTE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            450 | CASE WHEN v < %d THEN 'k%<d' ELSE | NULL
            40  | CASE WHEN v < %d THEN %<d ELSE    | 0
            40  | CASE v %% 7 WHEN %d THEN %<d ELSE | 0
            40  | CASE WHEN v < %d THEN %<d ELSE    | v / 3
            """)
    void nestedCaseKeepsItsValuesAndOrder(int depth, String branch, String defaultValue) {
        String expression =
                IntStream.range(0, depth).mapToObj(branch::formatted).collect(joining(" ")) + " " + defaultValue
                        + " END".repeat(depth);

        harness.assertMatchesOracle("SELECT v, " + expression + " AS k FROM t ORDER BY v DESC", "maxPartitionBytes: 1")
                .assertDistributed();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT max(m) FROM (SELECT unnest(generate_series(TIMESTAMP '2026-01-01', TIMESTAMP '2026-01-09', '1 minute')) AS m)",
                "SELECT sum(x * n) FROM t, unnest(range(9000)) WITH ORDINALITY u(x, n) WHERE x = v",
                "SELECT md5(printf('%090000d', 7) || s), md5(format('{:x>{}}{}', 'a', 90000, 1.5) || s), printf('%d', v) FROM t",
                "SELECT md5(replace(replace(printf('%99s', ''), ' ', printf('%99s', '')), ' ', 'xx') || s) FROM t",
                "SELECT md5(a || s), b[v + 1] FROM t, repeat(repeat('x', 90000), 2) r(a), main.repeat(range(9000), (1))q(b)",
                "SELECT len(a), n FROM repeat(lpad('', 3, 'y'), 2) WITH ORDINALITY r(a, n)",
                "SELECT count(*) FROM json_each(to_json(range(9000)), '$')",
                "SELECT md5(repeat('x', 90000) || s), 90000 AS n, length(lpad('', n, 'y') || s) FROM t",
                "SELECT v FROM t WHERE v IN list_transform(range(9000), lambda x: x * 2) AND s <> repeat('x', 2)"
            })
    void largeConstantStaysAnExpression(String sql) {
        QueryRun run = harness.assertMatchesOracle(sql, "");

        assertThat(run.getPlanText())
                .doesNotContain("OneTask", "random", "xxxxx", "000000", "yyyyy", "list_value", "[0,1,");
    }

    @Test
    void currentTimeInALargeConstantIsFixedOnce() {
        harness.assertMatchesOracle("""
                SELECT count(DISTINCT generate_series(now(), now() + INTERVAL 1 DAY, INTERVAL 1 MINUTE)[v // 100 + 1]) AS n
                FROM t""", "maxPartitionBytes: 1").assertDistributed();
    }

    @Test
    void filterOnAConstantPrunesBesideALargeConstant() {
        QueryRun run = harness.assertMatchesOracle(
                "SELECT s FROM t WHERE v = len(lpad('', 19, '0')) AND s <> repeat('x', 90000)", "maxPartitionBytes: 1");

        assertThat(run.getMaxTaskCount()).isEqualTo(1);
    }
}
