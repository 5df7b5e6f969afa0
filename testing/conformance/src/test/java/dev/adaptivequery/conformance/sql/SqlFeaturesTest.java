package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.conformance.oracle.ExpectedResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFeaturesTest {
    private static QueryHarness harness;

    @BeforeAll
    static void createTables(@TempDir Path directory) {
        harness = new QueryHarness(Map.of(), directory);
        harness.createTable("a", 3, """
                SELECT i AS id, CASE WHEN i % 11 > 0 THEN (i % 23 - 9)::INTEGER END AS k, i % 4 AS g,
                  CASE WHEN i % 13 > 0 THEN ['ab', 'AB', 'c', 'é', ''][i % 5 + 1] END AS s,
                  (i % 17 * 0.07)::DECIMAL(9, 2) AS v, range(i % 3) AS l, DATE '2026-01-01' + (i % 50)::INTEGER AS day
                FROM range(240) t(i)""");
        harness.createTable(
                "b",
                3,
                "SELECT i AS id, CASE WHEN i % 7 > 0 THEN i % 31 - 4 END AS k, i % 3 AS g, (i % 9)::DOUBLE AS w FROM range(90) t(i)");
        harness.createTable("drawn", 2, "SELECT i, (hash(i) % 4 + 1)::INTEGER AS pick FROM range(20000) t(i)");
    }

    @AfterAll
    static void closeHarness() {
        harness.close();
    }

    static Stream<String> distributed() throws IOException {
        return QueryHarness.readStatements(Path.of("src/test/resources/distributed.sql"));
    }

    static Stream<String> oneTask() throws IOException {
        return QueryHarness.readStatements(Path.of("src/test/resources/one-task.sql"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("distributed")
    void runsDistributed(String sql) {
        try (ExpectedResult expected = harness.getOracle().computeExpectedResult(sql)) {
            harness.assertMatchesOracle(expected, sql, QueryHarness.SEVERAL_TASKS)
                    .assertDistributed();
            harness.assertMatchesOracle(expected, sql, "{maxPartitionBytes: 1, adaptive: {enabled: false}}")
                    .assertDistributed();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("oneTask")
    void runsInOneTaskAboveDistributedScans(String sql) {
        QueryHarness.QueryRun run = harness.assertMatchesOracle(sql, QueryHarness.SEVERAL_TASKS);
        assertThat(run.getPlanText()).contains("OneTask: not distributed because of");
        assertThat(run.getDecisionMessages("Fallback")).isNotEmpty();
        assertThat(run.getMaxTaskCount()).isGreaterThan(1);
    }

    /** DuckDB can lose unmatched right rows of these joins, so the oracle runs an equivalent query. */
    @ParameterizedTest
    @CsvSource({"RIGHT, ''", "FULL, LEFT"})
    void asOfJoinsKeepUnmatchedRightRows(String type, String matching) {
        String join = "SELECT a.id, b.id AS other FROM a ASOF %s JOIN b ON a.k = b.k AND a.id >= b.id";
        String equivalentSql = "WITH matched AS (" + join.formatted(matching)
                + ") FROM matched UNION ALL SELECT NULL, b.id FROM b ANTI JOIN matched ON b.id = other";
        try (ExpectedResult expected = harness.getOracle().computeExpectedResult(equivalentSql)) {
            harness.assertMatchesOracle(expected, join.formatted(type), QueryHarness.SEVERAL_TASKS)
                    .assertDistributed();
            String oneThread = QueryHarness.SEVERAL_TASKS + "executors: {cpu: 1}";
            for (String fallback :
                    List.of(" LIMIT 100%", " USING SAMPLE 1000 ROWS", " WHERE coalesce(s, '') COLLATE nocase <> 'X'")) {
                assertThat(harness.assertMatchesOracle(expected, join.formatted(type) + fallback, oneThread)
                                .getPlanText())
                        .contains("OneTask");
            }
        }
    }

    @Test
    void onlyTheRecursionRunsInOneTask() {
        QueryHarness.QueryRun run = harness.assertMatchesOracle("""
                WITH RECURSIVE r(n) AS (SELECT min(k) FROM b UNION ALL SELECT n + 1 FROM r WHERE n < 9)
                SELECT g, count(*) AS n FROM r JOIN a ON n = k GROUP BY g""", QueryHarness.SEVERAL_TASKS);
        assertThat(run.getPlanText())
                .containsSubsequence(
                        "ShuffledHashJoin",
                        "OneTask: not distributed because of a recursive CTE",
                        "HashAggregate(partial)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "i::HUGEINT * -1000000000000000000000000000001",
                "'-170141183460469231731687303715884105728'::HUGEINT + (i - 1)",
                "i::UHUGEINT + 18446744073709551617",
                "to_hours(i * 13) - to_microseconds(i * 7) - to_months(i::INTEGER)",
                "('10:00:0' || i % 10 || '+05:30')::TIMETZ",
                "['x', 'y'][i % 2 + 1]::ENUM('y', 'x')",
                "i::BIT",
                "i::BIGNUM + 99999999999999999999999999999999999999999::BIGNUM",
                "make_timestamp(i * 1000000)::TIMESTAMP_S",
                "make_timestamp(i * 1000)::TIMESTAMP_MS",
                "make_timestamp_ns(i)",
                "to_timestamp(i)",
                "array_value(i, NULL)",
                "(i, 'x')",
                "CASE WHEN i % 2 = 0 THEN union_value(n := i::HUGEINT << 80)::UNION(n HUGEINT, t VARCHAR) ELSE 'x' END",
                "{'h': [i::HUGEINT << 90, NULL], 'INTERVAL': map([to_microseconds(-i)], [{'u': i::UHUGEINT << 100}]), 'a \"b\"': NULL}",
                "[-0.0::DOUBLE, 'nan'::DOUBLE, '-inf'::DOUBLE, 1e-320][i % 4 + 1]",
                "md5(i::VARCHAR)::UUID",
                "unhex(md5(i::VARCHAR))",
                "json_object('i', i)",
                "chr((i % 2)::INTEGER) || i",
                "(i / 3)::DECIMAL(38, 30)",
                "['infinity'::DATE, '0001-01-01'::DATE - 5][i % 2 + 1]",
                "'24:00:00'::TIME - to_microseconds(i)",
                "(i + 18446744073709551000)::UBIGINT",
                "CASE WHEN i > 0 THEN struct_pack() END",
                "'POINT(1 2)'::GEOMETRY"
            })
    void everyTypeCrossesAShuffleExactly(String value) {
        QueryHarness.QueryRun run = harness.assertMatchesOracle("""
                WITH typed AS MATERIALIZED (SELECT i, CASE WHEN i %% 10 > 0 THEN %s END AS x FROM (SELECT id AS i, row_number() OVER (PARTITION BY g) AS n FROM a) WHERE n > 0)
                SELECT p.i, p.x::VARCHAR AS text, typeof(p.x) AS type, p.x IS NOT DISTINCT FROM q.x AS same FROM typed p JOIN typed q ON p.i = q.i + 1""".formatted(value), QueryHarness.SEVERAL_TASKS);
        run.assertDistributed();
    }

    /** Blocks use delta encoding, and the differences between these values overflow. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "[-2147483648, 2147483647, 0, NULL][pick]::INTEGER",
                "[4294967295, 0, 2147483648, NULL][pick]::UINTEGER",
                "[-9223372036854775808, 9223372036854775807, -1, NULL][pick]::BIGINT",
                "[18446744073709551615, 0, 9223372036854775808, NULL][pick]::UBIGINT",
                "(hash(i) >> (i // 300 % 64)::UBIGINT)",
                "[-128, 127, 0, NULL][pick]::TINYINT",
                "['-99999999999999.9999', '99999999999999.9999', '0', NULL][pick]::DECIMAL(18, 4)",
                "['-infinity', 'infinity', '1970-01-01', NULL][pick]::DATE",
                "['-infinity', 'infinity', '1970-01-01', NULL][pick]::TIMESTAMP",
                "['-0.0', 'nan', '1e-320', NULL][pick]::DOUBLE",
                "['-inf', '3.4e38', '0.1', NULL][pick]::FLOAT",
                "['', repeat('é', 300), 'a', NULL][pick]",
                "[[], [NULL, -2147483648], [2147483647], NULL][pick]::INTEGER[]",
                "CASE WHEN i = 7777 THEN -2147483648 END::INTEGER"
            })
    void extremeAdjacentValuesCrossAShuffleExactly(String value) {
        harness.assertMatchesOracle("""
                SELECT i, x::VARCHAR AS text, count(x) OVER (PARTITION BY i // 2) AS n
                FROM (SELECT i, %s AS x FROM drawn)""".formatted(value), QueryHarness.SEVERAL_TASKS)
                .assertDistributed();
    }

    /**
     * If the first key has many values, it alone defines the ranges. Its type decides whether it is compared as a
     * number or as bytes.
     */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "(spread - 5000)::SMALLINT",
                "((spread - 5000) * 429496)::INTEGER",
                "(spread - 5000) * 1000000000000000",
                "DATE '1970-01-01' + (spread - 5000)::INTEGER",
                "((spread - 5000) / 7)::FLOAT",
                "chr((spread % 300)::INTEGER) || chr(39) || chr(92) || 'x' || spread",
                "[spread % 50, NULL, -spread]",
                "spread % 3 = 0"
            })
    void rangesKeepTheOrderOfEveryKindOfKey(String key) {
        for (String direction : List.of("ASC NULLS LAST", "DESC NULLS FIRST")) {
            QueryHarness.QueryRun run =
                    harness.assertMatchesOracle("""
                    SELECT CASE WHEN i %% 500 > 0 THEN %s END AS x, i
                    FROM (SELECT i, (hash(i) %% 10000)::BIGINT AS spread FROM drawn)
                    ORDER BY x %s, i DESC""".formatted(key, direction), QueryHarness.SEVERAL_TASKS);
            assertThat(run.getPlanText()).contains("rangepartitioning");
            assertThat(run.history().tasks())
                    .filteredOn(task -> task.stageId() == run.history().stages().size())
                    .hasSize(3)
                    .allMatch(task -> task.rowsWritten() > 4000);
        }
    }

    @Test
    void volatileValuesAreTheSameForEveryReader() {
        QueryHarness.QueryRun run = harness.runQuery("""
                WITH drawn AS (SELECT id, random() AS r, uuid() AS u, now() AS t FROM a)
                SELECT count(*), count(DISTINCT p.u), count(DISTINCT p.t) FROM drawn p JOIN drawn q USING (id, r, u, t)""", QueryHarness.SEVERAL_TASKS);
        assertThat(run.assertDistributed().status().result().preview().toString())
                .containsSubsequence("240", "240", "1");
    }

    @Test
    void everyTaskUsesTheQuerysTimeZone() {
        QueryHarness.QueryRun run = harness.runQuery(
                "SELECT DISTINCT hour(day::TIMESTAMP AT TIME ZONE 'UTC') FROM a",
                QueryHarness.SEVERAL_TASKS + "timeZone: Asia/Tokyo");
        assertThat(run.assertDistributed().status().result().preview().toString())
                .isEqualTo("[[9]]");
    }

    @Test
    void aQueryThatDuckDbCannotExportStillGetsItsParameters() {
        String sql = "SELECT id FROM a WHERE k + random() > %s AND k + random() < 9 AND s <> %s";
        try (ExpectedResult expected = harness.getOracle().computeExpectedResult(sql.formatted("-1", "'c'"))) {
            assertThat(harness.assertMatchesOracle(expected, sql.formatted("$n", "$s"), "parameters: {n: -1, s: c}")
                            .getPlanText())
                    .contains("cannot export");
        }
    }

    @Test
    void parametersAreValues() {
        String sql = "SELECT id, $Text AS t FROM a WHERE s <> $text AND day >= $day AND k < $n ORDER BY id LIMIT $n";
        String literal =
                "SELECT id, 'x''); --é' AS t FROM a WHERE s <> 'x''); --é' AND day >= '2026-02-01' AND k < 7 ORDER BY id LIMIT 7";
        try (ExpectedResult expected = harness.getOracle().computeExpectedResult(literal)) {
            harness.assertMatchesOracle(
                            expected,
                            sql,
                            QueryHarness.SEVERAL_TASKS + "parameters: {text: \"x'); --é\", day: \"2026-02-01\", n: 7}")
                    .assertDistributed();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 'é', nope FROM a                     | InvalidSql | line 1, column 13: Referenced column "nope" not found
            SELECT $p + $p,\\n  $p, nope FROM a          | InvalidSql | line 2, column 7: Referenced column "nope"
            SELECT id\\nFROM a WHERE WHERE               | InvalidSql | line 2, column 14: syntax error
            SELECT * FROM nowhere                       | InvalidSql | line 1, column 15: Table nowhere is not in spec.tables
            SELECT $missing                             | InvalidSql | Parameter $missing has no value
            SELECT 1; SELECT 2                          | InvalidSql | exactly one query
            SELECT 1; CREATE TABLE t AS SELECT 1        | InvalidSql | exactly one query
            COPY a TO 'x.csv'                           | InvalidSql | exactly one query
            SHOW TABLES                                 | InvalidSql | no catalog to list
            FROM read_text('notes.txt')                 | InvalidSql | read_text is not allowed
            FROM 'notes.csv'                            | InvalidSql | is not in spec.tables
            FROM query('SELECT 1')                      | InvalidSql | query is not allowed
            FROM information_schema.tables              | InvalidSql | is not in spec.tables
            SELECT s::INTEGER FROM a                    | QueryError | Could not convert string
            SELECT (SELECT w FROM b) FROM a             | QueryError | More than one row
            SELECT (SELECT w FROM b WHERE b.k = a.k) FROM a | QueryError | More than one row
            """)
    void userErrorsFailWithTheirCauseAndNoRetry(String sql, String reason, String message) {
        QueryHarness.QueryRun run =
                harness.runQuery(sql.replace("\\n", "\n"), QueryHarness.SEVERAL_TASKS + "parameters: {p: 1}");
        assertThat(run.status().reason()).as(run.status().message()).isEqualTo(reason);
        assertThat(run.status().message()).contains(message);
        assertThat(run.status().stages()).allMatch(stage -> stage.retries() == 0);
        assertThat(run.output())
                .satisfiesAnyOf(
                        directory -> assertThat(directory).doesNotExist(),
                        directory -> assertThat(directory).isEmptyDirectory());
    }
}
