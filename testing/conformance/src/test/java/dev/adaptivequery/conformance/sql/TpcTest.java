package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.conformance.data.Tpc;
import dev.adaptivequery.conformance.oracle.ExpectedResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TpcTest {
    private static final Path DATA = Path.of(System.getProperty("tpc.data", "target/data"));
    private static final String MULTI_TASK_SETTINGS = """
            maxPartitionBytes: 256Ki
            shufflePartitions: 4
            adaptive: {enabled: %s, autoBroadcastJoinThreshold: 64Ki, coalescePartitions: {minPartitionSize: 1Ki}}
            """;

    private static QueryHarness tpch;
    private static QueryHarness tpcds;

    @BeforeAll
    static void createTables(@TempDir Path first, @TempDir Path second) {
        tpch = new QueryHarness(Tpc.H.getTables(DATA, 0.1), first);
        tpcds = new QueryHarness(Tpc.DS.getTables(DATA, 0.1), second);
    }

    @AfterAll
    static void closeHarnesses() {
        tpch.close();
        tpcds.close();
    }

    static Set<String> tpchQueries() {
        return Tpc.H.getQueries().keySet();
    }

    static Set<String> tpcdsQueries() {
        return Tpc.DS.getQueries().keySet();
    }

    /** {@code -Dqueries=FILE} takes other queries over the TPC-H tables. */
    static Stream<String> everydayQueries() throws IOException {
        return QueryHarness.readStatements(Path.of(System.getProperty("queries", "src/test/resources/everyday.sql")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("tpchQueries")
    void tpchEqualsDuckDbWithAdaptiveOnAndOff(String name) {
        String sql = Tpc.H.getQueries().get(name);
        try (ExpectedResult expected = tpch.getOracle().computeExpectedResult(sql)) {
            tpch.assertMatchesOracle(expected, sql, MULTI_TASK_SETTINGS.formatted(true))
                    .assertDistributed();
            assertThat(tpch.assertMatchesOracle(expected, sql, MULTI_TASK_SETTINGS.formatted(false))
                            .assertDistributed()
                            .history()
                            .decisions())
                    .isEmpty();
            tpch.assertMatchesOracle(expected, sql, "");
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("tpcdsQueries")
    void tpcdsEqualsDuckDb(String name) {
        QueryHarness.QueryRun run = tpcds.assertMatchesOracle(
                Tpc.DS.getQueries().get(name), MULTI_TASK_SETTINGS.formatted(System.getProperty("adaptive", "true")));
        assertThat(run.getPlanText()).doesNotContain("OneTask");
        // At this scale a few queries find a dimension empty before their large tables are touched.
        assertThat(run.getMaxTaskCount() > 1 || run.getPlanText().contains("EmptyRelation"))
                .as(run.getPlanText())
                .isTrue();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("everydayQueries")
    void everydayQueriesEqualDuckDb(String sql) {
        String settings = "maxPartitionBytes: 64Ki\n"
                + QueryHarness.SEVERAL_TASKS.substring(QueryHarness.SEVERAL_TASKS.indexOf('\n') + 1);
        assertThat(tpch.assertMatchesOracle(sql, settings).getPlanText()).doesNotContain("OneTask");
    }
}
