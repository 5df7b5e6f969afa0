package dev.adaptivequery.conformance.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.cli.embedded.EmbeddedRunner;
import dev.adaptivequery.conformance.oracle.Oracle;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries of several tasks that write to one directory and read it back. */
class OutputTest {
    @TempDir
    Path directory;

    private Path outputDirectory;
    private Oracle oracle;

    @BeforeEach
    void writeSales() throws IOException {
        outputDirectory = directory.resolve("out");
        Path sales = Files.createDirectory(directory.resolve("sales"));
        try (Oracle writer = new Oracle(Map.of())) {
            for (int file = 0; file < 3; file++) {
                writer.getDatabase().execute("""
                        COPY (SELECT range AS id, range %% 4 AS day, ['NULL', NULL, 'a/b =+%%é'][1 + range // 7 %% 3] AS shop,
                                     9007199254740993 AS cents
                              FROM range(%d, 6000, 3)) TO %s
                        """.formatted(file, Sql.quoteLiteral(sales + "/" + file + ".parquet")));
            }
        }
        oracle = new Oracle(Map.of("sales", sales));
    }

    @AfterEach
    void closeOracle() {
        oracle.close();
    }

    /**
     * The table is {@code written}, which is the output directory, if the SQL references it, and otherwise {@code
     * sales}.
     */
    private AdaptiveQueryStatus runQuery(String sql, String output) {
        String spec = """
                sql: |
                  %s
                tables: [%s]
                output: {%s}
                executors: {max: 2, cpu: 1}
                maxPartitionBytes: 1Ki
                shufflePartitions: 3
                adaptive: {coalescePartitions: {enabled: false}}
                """.formatted(
                sql, sql.contains("written") ? "{name: written, path: out}" : "{name: sales, path: sales}", output);
        return new EmbeddedRunner(Map.of())
                .run(SettingsResolver.resolve(AdaptiveQuerySpec.parse(spec)), directory, QueryListener.NONE)
                .status();
    }

    private AdaptiveQueryStatus runSuccessfully(String sql, String output) {
        AdaptiveQueryStatus status = runQuery(sql, output);
        assertThat(status.phase()).as(status.message()).isEqualTo(Phase.Succeeded);
        return status;
    }

    private void assertOutputIs(String sql) {
        assertThat(oracle.findDifference(sql, outputDirectory)).isEmpty();
        assertThat(listOutputKeys()).contains("_SUCCESS").noneMatch(key -> key.startsWith("_aq/staging"));
    }

    private List<String> listOutputKeys() {
        Location root = Location.local(outputDirectory).asDirectory();
        return new LocalFileStore()
                .list(root)
                .map(object -> root.relativize(object.location()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"parquet,zstd", "csv,gzip", "json,none"})
    void aSortedResultIsInOrderAcrossTasksAndFiles(String format, String compression) {
        String sql = "SELECT id, md5(id::VARCHAR) AS digest FROM sales ORDER BY digest DESC";

        AdaptiveQueryStatus status = runSuccessfully(
                sql,
                "path: out, targetFileSize: 16Ki, format: %s, options: {compression: %s}"
                        .formatted(format, compression));

        assertOutputIs(sql);
        assertThat(status.result().files()).isGreaterThan(3);
        assertThat(runSuccessfully("SELECT count(DISTINCT digest) FROM written", "previewRows: 1")
                        .result()
                        .preview()
                        .toString())
                .contains("6000");
    }

    @Test
    void partitionValuesAndIntegerSumsRoundTrip() {
        String sql = "SELECT shop, day, sum(cents) AS cents FROM sales GROUP BY ALL";
        String summary = "SELECT shop, count(*) AS days, sum(cents)::VARCHAR AS cents FROM %s GROUP BY ALL";
        runSuccessfully(sql, "path: out, partitionBy: [shop, day]");

        runSuccessfully(summary.formatted("written"), "path: again");

        assertThat(oracle.findDifference(summary.formatted("(" + sql + ")"), directory.resolve("again")))
                .isEmpty();
    }

    @Test
    void backfillsOfDifferentDaysRunConcurrently() {
        runSuccessfully("SELECT -id AS id, day FROM sales", "path: out, partitionBy: [day]");

        Transfers.runInParallel(
                List.of(0, 1, 2),
                day -> runSuccessfully(
                        "SELECT id, day FROM sales WHERE day = " + day,
                        "path: out, partitionBy: [day], mode: OverwritePartitions"));

        assertOutputIs("SELECT if(day = 3, -id, id) AS id, day FROM sales");
    }

    @Test
    void aRerunWithTheSameKeyAddsNothing() {
        runSuccessfully("FROM sales", "path: out, mode: Append, idempotencyKey: monday");

        assertThat(runSuccessfully("FROM sales", "path: out, mode: Append, idempotencyKey: monday")
                        .message())
                .contains("Nothing was committed", "monday");
        assertOutputIs("FROM sales");
    }

    @ParameterizedTest
    @CsvSource({"parquet", "csv"})
    void emptyInputTableReplacesRowsOnlyIfMinRowsIsZero(String format) throws IOException {
        runSuccessfully("SELECT 1 AS id", "path: out");
        runSuccessfully("FROM sales WHERE id < 0", "path: empty, format: " + format);
        Files.move(directory.resolve("sales"), directory.resolve("previous"));
        Files.move(directory.resolve("empty"), directory.resolve("sales"));

        assertThat(runQuery("SELECT id FROM sales", "path: out, mode: Overwrite")
                        .message())
                .contains("no rows in the input table sales");
        assertOutputIs("SELECT 1 AS id");

        runSuccessfully("SELECT id FROM sales", "path: out, mode: Overwrite, minRows: 0");
        assertThat(runSuccessfully("SELECT id FROM sales", "path: out, mode: Overwrite")
                        .result()
                        .rows())
                .isZero();
    }

    @Test
    void outputInsideAnInputTableIsRejected() {
        AdaptiveQueryStatus status = runQuery("SELECT count(*) AS id FROM sales", "path: sales/summary");

        assertThat(status.message()).contains("inside the input table sales");
        assertThat(directory.resolve("sales/summary")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"parquet", "csv"})
    void columnThatIsEmptyInOneLoadTakesTheTypeOfTheOthers(String format) throws IOException {
        Files.move(directory.resolve("sales"), directory.resolve("previous"));
        Path input = Files.createDirectory(directory.resolve("sales")).resolve("night.csv");
        for (String row : List.of("1,,1.5", "2,2026-01-31,", "3,,2.5")) {
            Files.writeString(input, "id,shipped,fee\n" + row + "\n");
            runSuccessfully("FROM sales", "path: out, mode: Append, format: " + format);
        }

        assertThat(runSuccessfully(
                                "SELECT concat_ws(' ', count(*), max(shipped) + 1, sum(fee)::INTEGER) FROM written",
                                "previewRows: 1")
                        .result()
                        .preview()
                        .toString())
                .contains("3 2026-02-01 4");
    }

    @Test
    void emptyResultCanBeReadAndAppendedTo() {
        runSuccessfully("SELECT id, day FROM sales WHERE id < 0", "path: out, partitionBy: [day]");
        assertThat(runSuccessfully("SELECT id, day FROM written", "previewRows: 1")
                        .result()
                        .rows())
                .isZero();

        runSuccessfully("SELECT id, day FROM sales", "path: out, partitionBy: [day], mode: Append");

        assertOutputIs("SELECT id, day FROM sales");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            FROM sales                  | mode: ErrorIfExists                      | OutputRefused | already exists
            FROM written                | mode: Overwrite                          | OutputRefused | which the query reads
            FROM sales WHERE id < 0     | mode: Overwrite, minRows: 1              | OutputRefused | minRows
            FROM sales                  | mode: Overwrite, format: csv             | OutputRefused | not csv data
            SELECT id AS renamed FROM sales | mode: Append                         | OutputRefused | no column renamed
            SELECT id / 2 AS old FROM sales | mode: Append                         | OutputRefused | exactly
            FROM sales                  | mode: OverwriteAll, partitionBy: [dya]   | InvalidSpec   | no column named dya
            FROM sales                  | mode: Overwrite, options: {append: true} | InvalidSpec   | not an option
            SELECT if(id = 5999, error('late'), id) FROM sales | mode: Overwrite   | QueryError    | late
            """)
    void failedQueryLeavesOutputDirectoryUnchanged(String sql, String output, String reason, String expectedMessage) {
        runSuccessfully("SELECT 1 AS old", "path: out");
        List<String> before = listOutputKeys();

        AdaptiveQueryStatus status = runQuery(sql, "path: out, " + output);

        assertThat(status.reason()).as(status.message()).isEqualTo(reason);
        assertThat(status.message()).contains(expectedMessage);
        assertThat(listOutputKeys()).isEqualTo(before);
    }
}
