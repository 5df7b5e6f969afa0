package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Typical queries over nested event data, all of which must be distributed. {@code -Dqueries=FILE} runs other queries. */
class EventQueriesTest {
    private static QueryHarness harness;

    @BeforeAll
    static void createTables(@TempDir Path directory) {
        harness = new QueryHarness(Map.of(), directory);
        harness.createTable("events", 3, """
                SELECT i AS id, CASE WHEN i % 11 > 0 THEN i % 37 END AS user_id, ['view', 'Click', 'buy', NULL][i % 4 + 1] AS kind,
                    TIMESTAMP '2026-01-01' + to_minutes(i * 17) AS happened, (i % 13 * 1.25)::DECIMAL(9, 2) AS amount,
                    CASE WHEN i % 17 > 0 THEN {'os': ['ios', 'android', 'web'][i % 3 + 1], 'App Version': i % 2,
                        'geo': {'country': ['de', 'fr', 'us', 'jp', NULL][i % 5 + 1], 'zip': i % 7}} END AS device,
                    [{'sku': 'p' || (i + n) % 6, 'quantity': n + 1} FOR n IN range(i % 3)] AS items,
                    MAP {'source': 's' || i % 2} AS tags, json_object('page', '/' || i % 5, 'n', i) AS payload
                FROM range(300) t(i)""");
        harness.createTable("users", 2, """
                SELECT i AS id, ['free', 'pro'][i % 2 + 1] AS plan, {'country': ['de', 'us', 'br'][i % 3 + 1]} AS address
                FROM range(45) t(i)""");
    }

    @AfterAll
    static void closeHarness() {
        harness.close();
    }

    static Stream<String> readQueries() throws IOException {
        return QueryHarness.readStatements(Path.of(System.getProperty("queries", "src/test/resources/events.sql")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("readQueries")
    void runsDistributed(String sql) {
        harness.assertMatchesOracle(sql, QueryHarness.SEVERAL_TASKS).assertDistributed();
    }

    @Test
    void limitAboveUnionAllReadsOnlyTheFirstFileOfEachBranch() {
        QueryHarness.QueryRun run = harness.runQuery(
                "SELECT id + 1 AS n FROM events UNION ALL SELECT id FROM users LIMIT 3", "maxPartitionBytes: 1");

        assertThat(run.status().result().rows()).isEqualTo(3);
        assertThat(run.getPlanText()).doesNotContain("OneTask");
        assertThat(run.getMaxTaskCount()).isLessThanOrEqualTo(2);
    }

    @Test
    void fallbackReadsStructFieldsAndReportsItsCause() {
        QueryHarness.QueryRun run = harness.assertMatchesOracle(
                "SELECT count(*) AS n FROM events WHERE device.os COLLATE nocase = 'IOS'", QueryHarness.SEVERAL_TASKS);

        assertThat(run.status().decisions())
                .filteredOn(decision -> decision.rule().equals("Fallback"))
                .singleElement()
                .satisfies(decision -> assertThat(decision.message()).contains("one task because of a collation"));
    }
}
