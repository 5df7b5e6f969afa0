package dev.adaptivequery.connector.committer;

import static dev.adaptivequery.connector.committer.TestQuery.assertRejected;
import static dev.adaptivequery.connector.committer.TestQuery.putFile;
import static dev.adaptivequery.connector.committer.TestQuery.readRows;
import static dev.adaptivequery.connector.spi.OutputMode.APPEND;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE_PARTITIONS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.spi.OutputMode;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionMatchingTest {
    @TempDir
    Path table;

    private int queryCount;

    /** @param values separated by semicolons; each partition holds its value as a row */
    private void createPartitions(String values) {
        Splitter.on(';').split(values).forEach(value -> putFile(table.resolve("K=" + value + "/a.parquet"), value));
    }

    private TestQuery createQuery(OutputMode mode, String type, String value) {
        return new TestQuery("q" + ++queryCount, table, mode)
                .partitionBy("k")
                .partitionType(type)
                .stageFile(new PartitionDirectory("k", value).formatName() + "/", "new");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            01;10                        | INTEGER                  | 1                      | 01                          | 10
            01;10                        | INTEGER                  | 2                      | 02                          | 01;10
            1;2                          | DOUBLE                   | 1.0                    | 1                           | 2
            1.50                         | DOUBLE                   | 1.5                    | 1.50                        |
            True;False                   | BOOLEAN                  | true                   | True                        | False
            2026-1-5                     | DATE                     | 2026-01-05             | 2026-1-5                    |
            2026-01-01                   | TIMESTAMP                | 2026-01-01 00:00:00    | 2026-01-01                  |
            2026-01-01                   | TIMESTAMP                | 2026-01-02 00:00:00    | 2026-01-02                  | 2026-01-01
            2026-01-01                   | TIMESTAMP WITH TIME ZONE | 2026-01-01 00:00:00+01 | 2026-01-01                  |
            2026-01-01 00%3A00%3A00.0    | DATE                     | 2026-01-01             | 2026-01-01 00%3A00%3A00.0   |
            2026-01-01 01%3A00%3A00+01   | TIMESTAMP WITH TIME ZONE | 2026-01-01 00:00:00+00 | 2026-01-01 01%3A00%3A00+01  |
            NULL;1                       | INTEGER                  |                        | NULL                        | 1
            NULL;a                       | VARCHAR                  |                        | __HIVE_DEFAULT_PARTITION__  | NULL;a
            01;1                         | VARCHAR                  | 01                     | 01                          | 1
            1;A                          | VARCHAR                  | 01                     | 01                          | 1;A
            A                            | VARCHAR                  | a                      | a                           | A
            """)
    void replacesThePartitionOfTheSameValue(
            String existingValues, String type, String value, String expectedDirectory, String retainedValues) {
        createPartitions(existingValues);

        createQuery(OVERWRITE_PARTITIONS, type, value).commitAndCleanUp();

        assertThat(readRows(table.resolve("K=" + expectedDirectory))).containsExactly("new");
        assertThat(readRows(table))
                .containsExactlyInAnyOrderElementsOf(
                        Splitter.on(';').split(retainedValues == null ? "new" : retainedValues + ";new"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1;01                     | INTEGER   | 1
            007;A                    | INTEGER   | 7
            1                        | DOUBLE    | 1.5
            1                        | VARCHAR   | 01
            01                       | VARCHAR   | 1
            2026-01-01               | VARCHAR   | 2026/01/01
            2026-01-01               | INTEGER   | 20260101
            2026-01-01               | TIMESTAMP | 2026-01-01 10:00:00
            2026-01-01 10%3A00%3A00  | DATE      | 2026-01-01
            """)
    void rejectsValueThatMayDuplicateOrMergePartitions(String existingValues, String type, String value) {
        createPartitions(existingValues);

        assertRejected(
                createQuery(OVERWRITE_PARTITIONS, type, value)::commitAndCleanUp, "K=" + value, "Cast the column");
        assertThat(readRows(table))
                .containsExactlyInAnyOrderElementsOf(Splitter.on(';').split(existingValues));
    }

    @Test
    void textValuesStayDistinctOnceTheColumnIsKnownToBeText() {
        createPartitions("1");

        createQuery(OVERWRITE_PARTITIONS, "VARCHAR", "01").mergeSchema().commitAndCleanUp();
        createQuery(OVERWRITE_PARTITIONS, "VARCHAR", "001").commitAndCleanUp();

        assertThat(readRows(table)).containsExactly("new", "new", "1");
    }

    @Test
    void appendUsesTheExistingDirectoryAtEveryLevel() {
        putFile(table.resolve("year=2025/month=1/a.parquet"), "last year");
        putFile(table.resolve("year=2026/month=01/a.parquet"), "old");

        new TestQuery("q", table, APPEND)
                .partitionBy("year", "month")
                .partitionType("DOUBLE")
                .stageFile("year=2026.0/month=1.0/", "new")
                .commitAndCleanUp();

        assertThat(readRows(table.resolve("year=2026/month=01"))).containsExactly("old", "new");
    }
}
