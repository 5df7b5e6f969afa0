package dev.adaptivequery.conformance.sql;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wide rows that compress well, on executors that may not grow. The benchmark {@code memory} does so at full size. */
class SmallExecutorsTest {
    private static QueryHarness harness;

    @BeforeAll
    static void createTables(@TempDir Path directory) {
        harness = new QueryHarness(Map.of(), directory);
        harness.createTable(
                "notes",
                40,
                "SELECT i AS id, hash(i) % 400000 AS parent, repeat(md5(i::VARCHAR), 32) AS body FROM range(400000) t(i)");
    }

    @AfterAll
    static void closeHarness() {
        harness.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT n, count(*) AS bodies FROM (SELECT body, count(*) AS n FROM notes GROUP BY body) GROUP BY n",
                "SELECT id, body FROM notes ORDER BY parent, id"
            })
    void writersStayWithinMemoryLimit(String sql) {
        harness.assertMatchesOracle(sql, "executors: {memory: 256Mi, maxMemory: 256Mi}")
                .assertDistributed();
    }
}
