package dev.adaptivequery.conformance.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.conformance.oracle.Database;
import dev.adaptivequery.conformance.oracle.ExpectedResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregate functions across a shuffle. */
class AggregatesTest {
    private static final String LARGE_DECIMAL = "60000000000000000000::DECIMAL(38, 18)";

    /** Calls of the functions that the generic argument lists do not fit, or whose result depends on the row order. */
    private static final Map<String, String> SPECIAL_CALLS = Map.ofEntries(
            Map.entry("approx_quantile", "approx_quantile(g * 10, 0.5)"),
            Map.entry("approx_top_k", "list_sort(approx_top_k(b, 5))"),
            Map.entry("bitstring_agg", "bitstring_agg(i, -50, 50)"),
            Map.entry("count_star", "count_star()"),
            Map.entry("histogram_exact", "histogram_exact(i, [1, 2, 3])"),
            Map.entry("lttb", "lttb(id::DOUBLE, d, 5 ORDER BY id)"),
            Map.entry("mode", "mode(g)"),
            Map.entry("quantile", "quantile(i, 0.3)"),
            Map.entry("quantile_cont", "quantile_cont(m, [0.3, 0.9])"),
            Map.entry("quantile_disc", "quantile_disc(s, 0.3)"),
            Map.entry("reservoir_quantile", "reservoir_quantile(i, 0.5)"));

    private static final Set<String> ORDER_DEPENDENT = Set.of(
            "any_value", "arbitrary", "array_agg", "first", "group_concat", "last", "list", "listagg", "string_agg");
    /** The function that only DuckDB's optimizer may call, and those whose state or VARIANT runs in one task. */
    private static final Set<String> NOT_DISTRIBUTED =
            Set.of("sum_no_overflow", "combine_aggr", "variant_group_object");

    private static final List<String> ARGUMENT_LISTS =
            List.of("i", "d", "m", "w", "h", "u", "s", "b", "t", "v", "l", "i, id", "s, id", "d, id", "w, id", "l, id");

    private static QueryHarness harness;

    @BeforeAll
    static void createTables(@TempDir Path directory) {
        harness = new QueryHarness(Map.of(), directory);
        harness.createTable("source", 3, """
                SELECT id, id % 4 AS g, CASE WHEN id % 7 > 0 AND g < 3 THEN (id * 7 % 23 - 9)::INTEGER END AS i,
                    (i * 0.25)::DOUBLE + 1 AS d, (i * 0.07)::DECIMAL(9, 2) AS m, (i * 0.07)::DECIMAL(38, 20) AS w,
                    'x' || i AS s, i > 0 AS b, DATE '2026-01-01' + i AS t, [i, 1] AS l
                FROM range(60) t(id)""");
        // Rows alternate between the two files, so each file's sum exceeds DECIMAL(38, 18) and no prefix of the rows
        // does.
        harness.createTable(
                "transfers",
                2,
                "SELECT i AS id, i // 4 AS g, if(i %% 2 = 0, 1, -1) * %s + i AS amount FROM range(4) t(i)"
                        .formatted(LARGE_DECIMAL));
        harness.createTable(
                "visits",
                1,
                "SELECT i // 3 AS user_id, (i * 5 % 19 + 2)::INTEGER AS day, DATE '2026-01-01' + day AS date FROM range(30) t(i)");
        harness.createTable("visit_files", 30, "FROM visits");
    }

    @AfterAll
    static void closeHarness() {
        harness.close();
    }

    static Stream<String> listAggregateFunctions() {
        return harness
                .getOracle()
                .getDatabase()
                .queryRows(
                        "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type = 'aggregate' ORDER BY ALL")
                .stream()
                .map(List::getFirst)
                .filter(function -> !NOT_DISTRIBUTED.contains(function));
    }

    @ParameterizedTest
    @MethodSource("listAggregateFunctions")
    void everyAggregateFunctionMatchesDuckDb(String function) {
        String input = " FROM (SELECT *, i::HUGEINT << 70 AS h, (i + 9)::UBIGINT AS u, to_hours(i) AS v FROM source)";
        List<String> calls = listCalls(function)
                .filter(call -> canRun("SELECT " + call + input + " GROUP BY g"))
                .toList();
        assertThat(calls).as("calls of %s that DuckDB accepts", function).isNotEmpty();
        String items = IntStream.range(0, calls.size())
                .mapToObj(index -> calls.get(index) + " AS c" + index)
                .collect(joining(", "));

        harness.assertMatchesOracle("SELECT g, " + items + input + " GROUP BY g", QueryHarness.SEVERAL_TASKS)
                .assertDistributed();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(amount) AS total, avg(amount) AS mean FROM %s",
                "SELECT g, sum(amount) FILTER (WHERE id < 9) AS total, avg(amount) FILTER (WHERE id < 9) AS mean, sum(amount) FILTER (WHERE id > 9) AS none FROM %s GROUP BY ROLLUP (g)",
                "SELECT count(DISTINCT id %% 2) AS n, sum(amount) AS total FROM %s",
                "SELECT sum(DISTINCT amount) AS total FROM %s",
                "SELECT sum(x) AS total, avg(x) FILTER (WHERE id < 9) AS mean FROM (SELECT id, amount::HUGEINT * 2000000000000000000 AS x FROM %s)"
            })
    void partialSumsDoNotOverflowWhereTheTotalFits(String sql) {
        try (ExpectedResult expected =
                harness.getOracle().computeExpectedResult(sql.formatted("(FROM transfers ORDER BY id LIMIT 4)"))) {
            harness.assertMatchesOracle(expected, sql.formatted("transfers"), QueryHarness.SEVERAL_TASKS)
                    .assertDistributed();
        }
    }

    @Test
    void totalThatOverflowsFailsTheQuery() {
        QueryHarness.QueryRun run =
                harness.runQuery("SELECT sum(amount) FROM transfers WHERE id % 2 = 0", QueryHarness.SEVERAL_TASKS);

        assertThat(run.status().reason()).isEqualTo("QueryError");
        assertThat(run.status().message()).contains("Overflow in SUM");
    }

    /** DuckDB has statistics only for a table of one file, so the oracle always reads {@code visits}. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT user_id, bitstring_agg(day) AS days FROM %s GROUP BY ALL",
                "SELECT bitstring_agg(day) AS days FROM %s WHERE user_id < 2",
                "SELECT user_id, bitstring_agg(day - 1) AS days, bitstring_agg(DISTINCT user_id) AS users FROM %s WHERE day > 5 GROUP BY ALL",
                "SELECT user_id, bitstring_agg(dayofweek(date)) AS days FROM %s GROUP BY ALL",
                "SELECT user_id, bitstring_agg(day) OVER (PARTITION BY user_id) AS days FROM %s",
                "SELECT g, bitstring_agg(day) AS days FROM %s JOIN source ON user_id = id WHERE s <> 'x1' GROUP BY ALL"
            })
    void bitstringBoundsComeFromTheWholeTable(String sql) {
        try (ExpectedResult expected = harness.getOracle().computeExpectedResult(sql.formatted("visits"))) {
            harness.assertMatchesOracle(expected, sql.formatted("visit_files"), QueryHarness.SEVERAL_TASKS)
                    .assertDistributed();
        }
    }

    @Test
    void bitstringWithoutStatisticsRequiresExplicitBounds() {
        QueryHarness.QueryRun run = harness.runQuery("SELECT bitstring_agg(hash(day)) FROM visits", "");

        assertThat(run.status().reason()).isEqualTo("InvalidSql");
        assertThat(run.status().message()).contains("bitstring_agg(value, min, max)");
    }

    @Test
    void bitstringInASingleTaskSubqueryRequiresExplicitBounds() {
        String sql = "SELECT bitstring_agg(%s) AS days FROM visits POSITIONAL JOIN range(3)";
        QueryHarness.QueryRun run = harness.runQuery(sql.formatted("day"), "");

        assertThat(run.status().reason()).isEqualTo("InvalidSql");
        assertThat(run.status().message()).contains("runs in one task", "bitstring_agg(value, min, max)");
        harness.assertMatchesOracle(sql.formatted("day, 0, 100"), "");
    }

    private static Stream<String> listCalls(String function) {
        if (SPECIAL_CALLS.containsKey(function)) {
            return Stream.of(SPECIAL_CALLS.get(function));
        }
        String order = ORDER_DEPENDENT.contains(function) ? " ORDER BY id" : "";
        // A second argument of min or max is a count, which must be constant.
        return ARGUMENT_LISTS.stream()
                .filter(arguments ->
                        !arguments.contains(",") || !Set.of("min", "max").contains(function))
                .map(arguments -> function + "(" + arguments + order + ")");
    }

    private static boolean canRun(String sql) {
        try {
            harness.getOracle().getDatabase().execute(sql);
            return true;
        } catch (Database.Failure _) {
            return false;
        }
    }
}
