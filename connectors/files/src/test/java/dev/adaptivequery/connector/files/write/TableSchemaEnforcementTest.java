package dev.adaptivequery.connector.files.write;

import static dev.adaptivequery.connector.spi.OutputMode.APPEND;
import static dev.adaptivequery.connector.spi.OutputMode.OVERWRITE;
import static dev.adaptivequery.connector.spi.TableFormat.CSV;
import static dev.adaptivequery.connector.spi.TableFormat.PARQUET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.connector.spi.CommitRequest;
import dev.adaptivequery.connector.spi.OutputCommitter;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WriteRequest;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes to tables that already have files, and reads them back with DuckDB. */
class TableSchemaEnforcementTest {
    private static final StoreRegistry STORES = StoreRegistry.local();

    @TempDir
    static Path root;

    private static Engine engine;
    private static Session session;

    private final Path table = root.resolve(UUID.randomUUID().toString());
    private TableFormat format = PARQUET;
    private Map<String, String> options = Map.of();
    private List<String> partitionBy = List.of();
    private boolean mergeSchema;

    @BeforeAll
    static void openSession() {
        engine = new Engine(new Engine.Settings(root, List.of(), 1, 256 << 20, "UTC", Map.of()));
        session = engine.openSession();
    }

    @AfterAll
    static void closeSession() {
        session.close();
        engine.close();
    }

    private Runnable stageWrite(Path directory, OutputMode mode, String query) {
        return stageWrite(directory, mode, query, session.describe(query));
    }

    /** Plans the write and stages its files. Returns the commit. */
    private Runnable stageWrite(Path directory, OutputMode mode, String query, List<Column> columns) {
        String queryId = UUID.randomUUID().toString();
        OutputTarget target = new OutputTarget(
                queryId,
                Location.local(directory),
                format,
                mode,
                partitionBy,
                options,
                128 << 20,
                null,
                mergeSchema,
                null,
                0);
        OutputCommitter committer =
                new FileCommitterFactory().createCommitter(target, STORES, Location.local(root.resolve("shuffle")));
        FileSink sink = new FileSink(target, STORES, 1 << 20);

        WritePlan plan = sink.planWrite(session, WriteRequest.of(columns, root.resolve("plan-" + queryId)));
        WrittenFiles files = sink.uploadFiles(
                sink.writeLocalFiles(session, query, columns, plan, root.resolve("task-" + queryId)), 0, 0);
        return () -> committer.commit(new CommitRequest(List.of(files), List.of(), plan, Map.of()));
    }

    private void appendRows(String query) {
        stageWrite(table, APPEND, query).run();
    }

    private void putFile(String name, String content) {
        STORES.get(Location.LOCAL_STORE).put(Location.local(table.resolve(name)), content.getBytes(UTF_8));
    }

    private List<String> readRows() {
        return session.query(
                "SELECT rows::VARCHAR FROM read_%1$s(%2$s, union_by_name = true, hive_partitioning = false) AS rows"
                        .formatted(
                                format,
                                Sql.quoteLiteral(
                                        table + "/**/*." + format.name().toLowerCase(Locale.ROOT))),
                row -> row.getString(1));
    }

    private static void assertRejected(ThrowingCallable write, String... expectedFragments) {
        assertThatExceptionOfType(QueryFailure.class)
                .isThrownBy(write)
                .withMessageContainingAll(expectedFragments)
                .matches(failure -> failure.getReason() == FailureReason.OutputRefused);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            10.25::DECIMAL(9,2)            | 7::HUGEINT                         | 7.00
            10.25::DECIMAL(9,2)            | 0.1::DOUBLE                        | 0.10
            1::INTEGER                     | 2::BIGINT                          | 2
            1.5::DOUBLE                    | 9007199254740992                   | 9007199254740992.0
            1.5::DOUBLE                    | NULL::VARCHAR                      | NULL
            DATE '2026-01-01'              | NULL                               | NULL
            DATE '2026-01-01'              | TIMESTAMP '2026-01-02'             | 2026-01-02
            {a: 1, b: [1.5]}               | {B: [2::BIGINT], a: 3.0}           | {'a': 3, 'b': [2.0]}
            MAP {1: 1.5}                   | MAP {2::BIGINT: 2}                 | {2=2.0}
            """)
    void convertsExactValuesToTheTablesType(String existingValue, String newValue, String expectedText) {
        appendRows("SELECT 1 AS id, " + existingValue + " AS v");
        List<Column> schema = session.describe("FROM read_parquet(" + Sql.quoteLiteral(table + "/*.parquet") + ")");

        appendRows("SELECT " + newValue + " AS V, 2 AS id");

        assertThat(readRows()).hasSize(2).contains("{'id': 2, 'v': " + expectedText + "}");
        assertThat(session.describe(
                        "FROM read_parquet(" + Sql.quoteLiteral(table + "/*.parquet") + ", union_by_name = true)"))
                .isEqualTo(schema);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PARQUET | 10.25::DECIMAL(9,2) AS v  | 1.005 AS v
            PARQUET | 10.25::DECIMAL(9,2) AS v  | 10000000 AS v
            PARQUET | 1.5::DOUBLE AS v          | 9007199254740993 AS v
            PARQUET | 1 AS v                    | 'NaN'::DOUBLE AS v
            PARQUET | 1 AS v                    | '12' AS v
            PARQUET | 1 AS v                    | true AS v
            PARQUET | DATE '2026-01-01' AS v    | TIMESTAMP '2026-01-02 03:00:00' AS v
            PARQUET | now() AS v                | TIMESTAMP '2026-01-02' AS v
            PARQUET | [{a: 1}] AS v             | [{a: 1.5}] AS v
            PARQUET | [{a: 1}] AS v             | [{a: 1, b: 2}] AS v
            PARQUET | {a: 1, b: 2} AS v         | {a: 1, c: 2} AS v
            PARQUET | 1 AS v                    | 1 AS renamed
            PARQUET | 1 AS v, 2 AS w            | 1 AS v
            PARQUET | 1 AS v                    | 1 AS v, 2 AS w
            CSV     | 1 AS v                    | 1 AS renamed
            CSV     | 1 AS v                    | 'abc' AS v
            CSV     | DATE '2026-01-01' AS v    | TIMESTAMP '2026-01-02 03:00:00' AS v
            JSON    | 1 AS v                    | 1 AS v, 2 AS w
            JSON    | 1 AS v                    | '12' AS v
            JSON    | {a: 1} AS v               | {b: 1} AS v
            """)
    void rejectsOtherColumnsAndInexactValuesWithBothSchemas(
            TableFormat tableFormat, String existingRow, String newRow) {
        format = tableFormat;
        appendRows("SELECT 1 AS id, " + existingRow);

        assertRejected(
                () -> appendRows("SELECT 2 AS id, " + newRow),
                "The table's schema is (id ",
                "the result's is (id INTEGER, ");
        assertThat(readRows()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void sameQueryCanAlwaysBeAppendedAgain(TableFormat tableFormat) {
        format = tableFormat;
        String query = """
                SELECT 1 AS a, 2 AS a2, 3::HUGEINT AS b, 'x'::ENUM('x') AS c, INTERVAL 1 DAY AS d, uuid() AS e, [1, 2]::INTEGER[2] AS f,
                    union_value(n := 1) AS g, (1, 'x') AS h, NULL AS i, [] AS j, TIMESTAMP_S '2026-01-01' AS k, '101'::BIT AS l,
                    '12' AS m, '{"a": 1}'::JSON AS n, MAP {'k': 1} AS o, now() AS p, 'true' AS q, '2026-01-01' AS r, 12::BIGNUM AS s,
                    {a: [1::BIGNUM], b: DATE '2026-01-01'} AS t, 'nan'::DOUBLE AS u, 'a'::BLOB AS v, TIME '01:02:03' AS w
                """;
        Runnable concurrentCommit = stageWrite(table, APPEND, query);
        appendRows(query);
        appendRows(query);
        concurrentCommit.run();

        assertThat(readRows()).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void mergeSchemaAddsColumnsThatLaterWritesMustHave(TableFormat tableFormat) {
        format = tableFormat;
        appendRows("SELECT 1 AS id, 5 AS amount");
        mergeSchema = true;
        appendRows("SELECT 'new' AS note, 2 AS id");
        mergeSchema = false;

        assertRejected(() -> appendRows("SELECT 3 AS id, 7 AS amount"), "The result has no column note");
        assertThat(readRows())
                .containsExactlyInAnyOrder(
                        "{'id': 1, 'amount': 5, 'note': NULL}", "{'id': 2, 'amount': NULL, 'note': new}");
    }

    @Test
    void mergeSchemaAddsNestedFieldsButNeverRounds() {
        appendRows("SELECT {a: 1} AS v");
        mergeSchema = true;
        appendRows("SELECT {b: 'x', a: 2::BIGINT} AS v");

        assertRejected(() -> appendRows("SELECT {a: 1.5} AS v"), "exactly");
        assertThat(readRows()).containsExactlyInAnyOrder("{'v': {'a': 1, 'b': NULL}}", "{'v': {'a': 2, 'b': x}}");
    }

    @ParameterizedTest
    @CsvSource({"PARQUET,1 AS total", "PARQUET,1.5 AS amount", "CSV,1 AS total", "JSON,chr(65) AS amount"})
    void rejectsTheSecondOfTwoRacingWritersWithDifferentSchemas(TableFormat tableFormat, String otherRow) {
        format = tableFormat;
        Runnable otherCommit = stageWrite(table, APPEND, "SELECT " + otherRow);
        for (int commit = 0; commit < (format == CSV ? 10 : 1); commit++) {
            appendRows("SELECT 1 AS amount");
        }

        assertRejected(otherCommit::run, "While this query ran", "(amount INTEGER)");
        assertThat(readRows()).containsOnly("{'amount': 1}");
    }

    @Test
    void duplicateColumnNamesMatchTheNamesThatTheFilesHave() {
        List<Column> columns = List.of(new Column("a", "INTEGER"), new Column("a", "INTEGER"));
        stageWrite(table, APPEND, "SELECT 1, 2", columns).run();
        stageWrite(table, APPEND, "SELECT 1, 2", columns).run();

        assertThat(readRows()).containsExactly("{'a': 1, 'a_1': 2}", "{'a': 1, 'a_1': 2}");
    }

    @Test
    void integerColumnWithAValueInAnyFileKeepsItsType() {
        partitionBy = List.of("day");
        appendRows("FROM (VALUES (1, NULL), (2, 5)) AS rows(day, v)");

        assertRejected(() -> appendRows("SELECT 3 AS day, DATE '2026-01-01' AS v"), "cannot be converted to INTEGER");
    }

    @Test
    void followsSchemaOfAnotherProgramThatReplacedTheFiles() throws IOException {
        appendRows("SELECT 1 AS old");
        for (Path file : session.query(
                "FROM glob(" + Sql.quoteLiteral(table + "/*.parquet") + ")", row -> Path.of(row.getString(1)))) {
            Files.delete(file);
        }
        session.execute("COPY (SELECT uuid() AS id) TO " + Sql.quoteLiteral(table + "/other.parquet"));

        appendRows("SELECT uuid() AS id");

        assertThat(session.describe(
                        "FROM read_parquet(" + Sql.quoteLiteral(table + "/*.parquet") + ", union_by_name = true)"))
                .containsExactly(new Column("id", "UUID"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PARQUET | 000000_0 | id,amount\\n1,5\\n | header | cannot be read
            PARQUET | data.txt | id,amount\\n1,5\\n | header | cannot be read
            JSON    | 000000_0 | id,amount\\n1,5\\n | header | cannot be read
            CSV     | a.csv    | id;amount\\n1;5\\n | header | delim
            CSV     | a.csv    | 1,5\\n2,6\\n       | header | header
            CSV     | a.csv    | id,amount\\n1,5\\n | none   | have a header
            CSV     | a.csv    | 1,5,6\\n           | none   | same number of columns
            """)
    void rejectsAnotherFormatOrDialect(
            TableFormat outputFormat, String name, String content, String header, String expectedMessage) {
        putFile(name, content.translateEscapes());
        format = outputFormat;
        options = header.equals("none") ? Map.of("header", "false") : Map.of();

        assertRejected(() -> appendRows("SELECT 2 AS id, 7 AS amount"), expectedMessage);
    }

    @Test
    void appendsCsvInTheTablesColumnOrderAndDialect() {
        format = CSV;
        options = Map.of("delim", ";", "nullstr", "NA");
        putFile("a.csv", "id;amount\n1;5\n");
        appendRows("SELECT 7 AS amount, 2 AS id");
        options = Map.of("delim", ";");

        assertRejected(() -> appendRows("SELECT 3 AS id, NULL AS amount"), "nullstr=NA");
        assertThat(session.query(
                        "SELECT content FROM read_text(" + Sql.quoteLiteral(table + "/part*") + ")",
                        row -> row.getString(1)))
                .containsExactly("id;amount\n2;7\n");
    }

    @Test
    void appendsCsvWithoutHeaderByPosition() {
        format = CSV;
        options = Map.of("header", "false");
        appendRows("SELECT 1 AS id, 'a' AS name");
        appendRows("SELECT 2 AS key, 'b' AS label");

        assertThat(session.query(
                        "SELECT content FROM read_text(" + Sql.quoteLiteral(table + "/part*") + ")",
                        row -> row.getString(1)))
                .containsExactlyInAnyOrder("1,a\n", "2,b\n");
    }

    @Test
    void partitionDirectoryHasTheSchemaAndLayoutOfItsTable() {
        partitionBy = List.of("day");
        appendRows("SELECT 1 AS day, 1.25 AS amount");
        assertRejected(
                () -> stageWrite(table.resolve("day=2"), OVERWRITE, "SELECT 2 AS day, 1 AS amount"),
                "partitioned by [day, day]");
        partitionBy = List.of();

        assertRejected(() -> stageWrite(table.resolve("day=2"), OVERWRITE, "SELECT 1 AS total"), "no column total");
        stageWrite(table.resolve("day=2"), OVERWRITE, "SELECT 2 AS day, 3 AS amount")
                .run();
        assertThat(readRows()).containsExactlyInAnyOrder("{'amount': 1.25}", "{'amount': 3.00}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            v=5                          | 5                               | 10
            V=05/part                    | 5                               | NULL::INTEGER
            v=5.4                        | 5.4                             | 5
            v=01                         | '01'                            | '1'
            v=a%2Fb                      | 'a/b'                           | 'A/B' COLLATE nocase
            v=2026-01-01                 | TIMESTAMP '2026-01-01'          | TIMESTAMP '2026-01-01 01:00:00'
            v=__HIVE_DEFAULT_PARTITION__ | NULL::INTEGER                   | 0
            """)
    void rowsMustHaveTheValueThatThePathGivesThem(String path, String equalValue, String otherValue) {
        stageWrite(table.resolve(path), OVERWRITE, "SELECT 1 AS id, " + equalValue + " AS v")
                .run();

        assertRejected(
                () -> stageWrite(table.resolve(path), OVERWRITE, "SELECT 1 AS id, " + otherValue + " AS v"),
                "different value in that column");
    }

    @ParameterizedTest
    @CsvSource({
        "'',sales/summary,true", "'',sales/x=1,true", "**/*.parquet,sales/summary,true",
                "*/*.parquet,sales/summary,true",
        "*.parquet,sales/summary,false", "'',sales/_summary,false", "'',sales,false", "'',sales2,false"
    })
    void rejectsOutputThatAnInputTableWouldRead(String glob, String outputPath, boolean expectedRejection) {
        Location sales = Location.local(table.resolve("sales"));
        WriteRequest request = new WriteRequest(
                List.of(new Column("a", "INTEGER")),
                List.of(TableSource.of("t", sales.resolve(glob))),
                List.of(sales.resolve("a.parquet")),
                List.of(),
                root);
        FileSink sink = new FileSink(
                OutputTarget.ofParquet("q", Location.local(table.resolve(outputPath)), APPEND, 0), STORES, 1 << 20);

        if (expectedRejection) {
            assertRejected(() -> sink.planWrite(session, request), "inside the input table t");
        } else {
            assertThat(sink.planWrite(session, request).mergedColumns()).isEqualTo(request.resultColumns());
        }
    }
}
