package dev.adaptivequery.conformance.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.types.Sql;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OracleTest {
    private static Oracle oracle;

    @TempDir
    Path directory;

    @BeforeAll
    static void openOracle() {
        oracle = new Oracle(Map.of());
        oracle.getDatabase()
                .execute(
                        "CREATE TABLE t AS FROM (VALUES (1, 'a'), (2, 'b'), (2, 'c'), (2, 'd'), (3, 'e'), (4, NULL)) t(k, v)");
    }

    @AfterAll
    static void closeOracle() {
        oracle.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT v FROM t WHERE k < 3                  | ['d', 'a', 'c', 'b']      | true
            SELECT v FROM t WHERE k < 3                  | ['d', 'a', 'c']           | false
            SELECT v FROM t WHERE k < 3                  | ['d', 'a', 'c', 'c']      | false
            SELECT v FROM t WHERE k < 3                  | ['d', 'a', 'c', 'b', 'b'] | false
            SELECT v FROM t WHERE k > 2                  | ['e', 'NULL']             | false
            SELECT v FROM t WHERE k < 3 ORDER BY k       | ['a', 'd', 'b', 'c']      | true
            SELECT v FROM t WHERE k < 3 ORDER BY k       | ['b', 'a', 'c', 'd']      | false
            SELECT v FROM t ORDER BY k LIMIT 2           | ['a', 'd']                | true
            SELECT v FROM t ORDER BY k LIMIT 2           | ['a', 'c']                | true
            SELECT v FROM t ORDER BY k LIMIT 2           | ['a', 'e']                | false
            SELECT v FROM t ORDER BY k LIMIT 2           | ['b', 'c']                | false
            SELECT v FROM t ORDER BY k LIMIT 3           | ['a', 'd', 'd']           | false
            SELECT v FROM t ORDER BY k LIMIT 3           | ['a', 'd']                | false
            SELECT v FROM t ORDER BY k LIMIT 2 OFFSET 3  | ['c', 'e']                | true
            SELECT v FROM t ORDER BY k LIMIT 2 OFFSET 3  | ['a', 'b']                | false
            SELECT v FROM t ORDER BY ALL LIMIT 2         | ['a', 'c']                | false
            SELECT v FROM t LIMIT 2                      | [NULL, 'c']               | true
            SELECT v FROM t LIMIT 2                      | ['c', 'x']                | false
            SELECT v FROM t WHERE k > 9                  | []::VARCHAR[]             | true
            SELECT 0.12345678905::DOUBLE AS v            | [0.123456789049999::DOUBLE] | true
            SELECT 0.123456789::DOUBLE AS v              | [0.12345679::DOUBLE]      | false
            SELECT 'inf'::DOUBLE AS v                    | [1e308]                   | false
            SELECT unnest(['nan', NULL, 1e0]::DOUBLE[]) v | ['nan', NULL, '1.000000000001']::DOUBLE[] | true
            SELECT sum(k) AS v FROM t                    | [14::DECIMAL(38,0)]       | true
            SELECT sum(k) AS v FROM t                    | [14::DOUBLE]              | false
            SELECT [sum(k)] AS v FROM t                  | [[14::DECIMAL(38,0)]]     | true
            SELECT 1::BIGINT AS v                        | [1::INTEGER]              | false
            SELECT 1 AS w                                | [1]                       | false
            SELECT INTERVAL 1 MONTH AS v                 | ['30 days']               | false
            SELECT NULL AS v                             | [NULL::INTEGER]           | true
            """)
    void acceptsOnlyResultsThatSqlAllows(String sql, String values, boolean accepted) {
        writeResult("SELECT unnest(" + values + ") AS v", "part-0.parquet", "");
        Optional<String> difference = oracle.findDifference(sql, directory);
        assertThat(difference.isEmpty()).as(difference.toString()).isEqualTo(accepted);
        assertThat(difference.orElse("")).doesNotContain("cannot be compared");
    }

    @Test
    void readsFilesInNameOrderAndReportsDifferences() {
        writeResult("SELECT 1 AS k", "part-1.parquet", "");
        writeResult("SELECT 2 AS k", "part-0.parquet", "");
        writeResult("SELECT 3 AS k", "_staged.parquet", "");
        String sql = "SELECT DISTINCT k FROM t WHERE k < 3 ORDER BY k";
        assertThat(oracle.findDifference(sql, directory, Strictness.ANY_ORDER)).isEmpty();
        assertThat(oracle.findDifference(sql, directory).orElseThrow())
                .contains("unexpected at row 1: [2]", "missing at row 1: [1]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            part.csv  | (HEADER)
            part.json | (FORMAT json)
            ''        | (FORMAT parquet, PARTITION_BY k)
            """)
    void readsEveryKindOfOutput(String file, String options) {
        writeResult("FROM t", file, options);
        assertThat(oracle.findDifference("FROM t", directory)).isEmpty();
        assertThat(oracle.findDifference("SELECT k + 1 AS k, v FROM t", directory))
                .isPresent();
    }

    @Test
    void allowsOtherEngineNamesAndPrecision() {
        writeResult("SELECT 2.3333::DECIMAL(10,4) AS mean", "part.parquet", "");
        assertThat(oracle.findDifference("SELECT avg(k) FROM t", directory, Strictness.OTHER_ENGINE))
                .isEmpty();
        assertThat(oracle.findDifference("SELECT avg(k) + 0.001 FROM t", directory, Strictness.OTHER_ENGINE))
                .isPresent();
    }

    @Test
    void emptyResultRequiresAFile() {
        assertThat(oracle.findDifference("FROM t WHERE false", directory).orElseThrow())
                .contains("no result file");
    }

    private void writeResult(String query, String file, String options) {
        oracle.getDatabase()
                .execute("COPY (%s) TO %s %s"
                        .formatted(
                                query, Sql.quoteLiteral(directory.resolve(file).toString()), options));
    }
}
