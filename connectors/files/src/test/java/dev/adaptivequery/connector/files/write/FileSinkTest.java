package dev.adaptivequery.connector.files.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.adaptivequery.connector.spi.LocalResult;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.Preview;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WriteRequest;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSinkTest {
    @TempDir
    Path scratchDirectory;

    private Engine engine;
    private Session session;
    private TableFormat format = TableFormat.PARQUET;
    private List<String> partitionBy = List.of();
    private Map<String, String> options = Map.of();
    private long fileSize = 256 << 20;
    private int previewRows;
    private int taskCount;

    @BeforeEach
    void openSession() {
        openSession(4, 512 << 20);
    }

    private void openSession(int threads, long memoryBytes) {
        engine = new Engine(new Engine.Settings(scratchDirectory, List.of(), threads, memoryBytes, "UTC", Map.of()));
        session = engine.openSession();
    }

    @AfterEach
    void closeSession() {
        session.close();
        engine.close();
    }

    private OutputTarget createTarget() {
        return new OutputTarget(
                "q",
                Location.local(scratchDirectory.resolve("out")),
                format,
                OutputMode.APPEND,
                partitionBy,
                options,
                fileSize,
                null,
                false,
                null,
                previewRows);
    }

    private FileSink createSink() {
        return new FileSink(createTarget(), StoreRegistry.local(), 1 << 27);
    }

    private LocalResult writeQuery(String query) {
        return writeQuery(query, session.describe(query));
    }

    private LocalResult writeQuery(String query, List<Column> columns) {
        return createSink()
                .writeLocalFiles(
                        session, query, columns, planWrite(columns), scratchDirectory.resolve("task" + taskCount++));
    }

    private WritePlan planWrite(List<Column> columns) {
        return createSink().planWrite(session, WriteRequest.of(columns, scratchDirectory.resolve("plan" + taskCount)));
    }

    private String buildReadSql(List<LocalResult.LocalFile> files) {
        String codec = format == TableFormat.PARQUET
                ? ""
                : ", compression = "
                        + Sql.quoteLiteral(
                                options.getOrDefault("compression", "none").replace("none", "uncompressed"));
        return "read_" + format + "("
                + Sql.quoteLiteralList(
                        files.stream().map(LocalResult.LocalFile::path).toList()) + codec + ")";
    }

    private List<String> queryStrings(String query) {
        return session.query(query, row -> row.getString(1));
    }

    private static void assertRejected(ThrowingCallable call, String expectedMessage) {
        assertThatExceptionOfType(QueryFailure.class).isThrownBy(call).withMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @EnumSource
    void filesOfTheTargetSizeHoldTheRowsInOrder(TableFormat outputFormat) {
        format = outputFormat;
        fileSize = 300_000;

        LocalResult result = writeQuery("SELECT range AS n FROM range(400000) ORDER BY n DESC");

        assertThat(result.files())
                .hasSizeGreaterThan(3)
                .allSatisfy(file -> assertThat(file.sizeBytes()).isBetween(150_000L, 375_000L));
        assertThat(session.query("FROM " + buildReadSql(result.files()), row -> row.getLong(1)))
                .isEqualTo(LongStream.range(0, 400_000)
                        .map(n -> 399_999 - n)
                        .boxed()
                        .toList());
    }

    @Test
    void skewedPartitionIsSplitAndEveryPartitionKeepsRowOrder() {
        partitionBy = List.of("KEY");
        fileSize = 300_000;
        previewRows = 2;

        LocalResult result = writeQuery(
                "SELECT if(range % 100 = 0, 'cold', 'hot') AS key, range AS n FROM range(400000) ORDER BY hash(n)");

        for (String key : List.of("cold", "hot")) {
            List<LocalResult.LocalFile> files = result.files().stream()
                    .filter(file -> file.partitionPath().equals("key=" + key + "/"))
                    .toList();
            assertThat(files.size() > 3).isEqualTo(key.equals("hot"));
            assertThat(queryStrings("FROM " + buildReadSql(files)))
                    .isEqualTo(queryStrings("FROM range(400000) WHERE (range % 100 = 0) = " + key.equals("cold")
                            + " ORDER BY hash(range)"));
        }
        assertThat(result.preview().stream().map(row -> row.get(1)))
                .isEqualTo(queryStrings("FROM range(400000) ORDER BY hash(range) LIMIT 2"));
    }

    @Test
    void manyPartitionsNeedLittleMemory() {
        closeSession();
        openSession(1, 64 << 20);
        partitionBy = List.of("key");

        LocalResult result = writeQuery("SELECT range % 300 AS key, md5(range::VARCHAR) AS text FROM range(300000)");

        assertThat(result.files()).hasSize(300);
        assertThat(queryStrings("SELECT count(DISTINCT text) FROM " + buildReadSql(result.files())))
                .containsExactly("300000");
    }

    @ParameterizedTest
    @CsvSource({"PARQUET,zstd", "CSV,none", "CSV,gzip", "JSON,none", "JSON,gzip", "JSON,zstd"})
    void oneThreadStreamsItsRowsInOrderAndAlwaysLeavesAFile(TableFormat outputFormat, String compression) {
        options = Map.of("compression", compression);
        closeSession();
        openSession(1, 512 << 20);
        format = outputFormat;
        String ordered = "SELECT range::HUGEINT AS n FROM range(5000) ORDER BY hash(n)";

        assertThat(queryStrings("FROM " + buildReadSql(writeQuery(ordered).files())))
                .isEqualTo(queryStrings(ordered));
        assertThat(writeQuery(ordered + " LIMIT 0").files()).hasSize(1);
    }

    @Test
    void largeStreamedResultIsSplit() {
        closeSession();
        openSession(1, 512 << 20);
        format = TableFormat.CSV;
        fileSize = 64 << 20;

        LocalResult result = writeQuery("SELECT range AS n, repeat('x', 1000) AS text FROM range(90000)");

        assertThat(result.files()).hasSize(2);
        assertThat(queryStrings("SELECT n FROM " + buildReadSql(result.files())))
                .isEqualTo(queryStrings("FROM range(90000)"));
    }

    @Test
    void aVolatileQueryRunsOnce() {
        previewRows = 3;

        LocalResult result = writeQuery("SELECT uuid() FROM range(3)");

        assertThat(result.preview().stream().map(row -> row.getFirst()))
                .isEqualTo(queryStrings("FROM " + buildReadSql(result.files())));
    }

    @Test
    void partitionValuesAreEscapedAsHiveDoes() {
        partitionBy = List.of("a=b");

        LocalResult result = writeQuery("""
                SELECT 1, unnest([NULL, 'NULL', '__HIVE_DEFAULT_PARTITION__', '../x', 'A', 'a', 'é +%:']) COLLATE nocase AS "a=b"
                """);

        assertThat(result.files())
                .extracting(LocalResult.LocalFile::partitionPath)
                .containsExactlyInAnyOrder(
                        "a%3Db=__HIVE_DEFAULT_PARTITION__/",
                        "a%3Db=%4EULL/",
                        "a%3Db=%5F_HIVE_DEFAULT_PARTITION__/",
                        "a%3Db=..%2Fx/",
                        "a%3Db=A/",
                        "a%3Db=a/",
                        "a%3Db=é +%25%3A/");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1 AS a, 2 AS b                 | no column named key
            SELECT 1 AS key                       | every column
            SELECT 1, [1] AS key                  | INTEGER[]
            SELECT 1, 'a'::BLOB AS key            | BLOB
            SELECT 1, {'a': 1} AS key             | STRUCT(a INTEGER)
            SELECT 1, '' AS key                   | nullif(key, '')
            SELECT 1, repeat('/', 90) AS key      | more than 255 bytes
            SELECT 1, range AS key FROM range(20001) | more than 20000 files
            """)
    void rejectsInvalidPartitions(String query, String expectedMessage) {
        partitionBy = List.of("key");

        assertRejected(() -> writeQuery(query), expectedMessage);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sum(9007199254740993)",
                "99999999999999999999999999999999999999::UHUGEINT",
                "{'HUGEINT': [9007199254740993::HUGEINT], 'a UUID)': MAP {9007199254740993::HUGEINT: [NULL, 9007199254740995::HUGEINT]}}",
                "[9007199254740993, 1]::HUGEINT[2]",
                "'HUGEINT)'::ENUM('HUGEINT)', 'it''s')",
                "123456789012345678901234567890123456789012345::BIGNUM",
                "INTERVAL '-25 hours 1 microsecond'",
                "'01:02:03+05:30'::TIMETZ",
                "'2026-01-01 00:00:00.123456789'::TIMESTAMP_NS",
                "'00000000-0000-0000-0000-000000000001'::UUID",
                "struct_pack()",
                "[NULL]",
                "NULL"
            })
    void parquetKeepsEveryValue(String value) {
        LocalResult result = writeQuery("SELECT " + value + " AS v");

        assertThat(queryStrings("SELECT replace(v::VARCHAR, '''', '') FROM " + buildReadSql(result.files())))
                .isEqualTo(queryStrings("SELECT replace((" + value + ")::VARCHAR, '''', '')"));
    }

    @Test
    void wideIntegersAreExactInTuplesAndUnions() {
        LocalResult result = writeQuery(
                "SELECT (1, 9007199254740993::HUGEINT) AS t, union_value(n := 9007199254740995::HUGEINT) AS u");

        assertThat(queryStrings("SELECT file::VARCHAR FROM " + buildReadSql(result.files()) + " AS file")
                        .getFirst())
                .contains("9007199254740993", "9007199254740995");
    }

    @Test
    void anIntegerTooWideForParquetFailsRatherThanRounds() {
        assertRejected(
                () -> writeQuery("SELECT [170141183460469231731687303715884105727::HUGEINT]"), "more than 38 digits");
    }

    @ParameterizedTest
    @EnumSource
    void duplicateAndReservedColumnNamesKeepTheirValues(TableFormat outputFormat) {
        format = outputFormat;
        List<Column> columns = List.of("a", "A", "a", "rowid", "c0", "x\"y").stream()
                .map(name -> new Column(name, "INTEGER"))
                .toList();

        LocalResult result = writeQuery("SELECT 1 AS p, 2 AS q, 3 AS r, 4 AS s, 5 AS t, 6 AS u", columns);

        assertThat(queryStrings("SELECT file::VARCHAR FROM " + buildReadSql(result.files()) + " AS file"))
                .containsExactly("{'a': 1, 'A_1': 2, 'a_2': 3, 'rowid': 4, 'c0': 5, 'x\"y': 6}");
    }

    @Test
    void anEmptyResultHasAFileWithItsSchema() {
        partitionBy = List.of("day");

        LocalResult result = writeQuery("SELECT 1 AS day, 'x' AS name WHERE false");

        assertThat(result.files())
                .extracting(LocalResult.LocalFile::partitionPath)
                .containsExactly("day=__HIVE_DEFAULT_PARTITION__/");
        assertThat(session.describe("FROM " + buildReadSql(result.files())))
                .containsExactly(new Column("name", "VARCHAR"));
    }

    @Test
    void writerOptionsAreApplied() throws IOException {
        format = TableFormat.CSV;
        options = Map.of("SEP", ";", "header", "false", "nullstr", "it's null", "dateformat", "%d.%m.%Y");

        LocalResult result = writeQuery("SELECT 'a;b', NULL, DATE '2026-01-31'");

        assertThat(Files.readString(result.files().getFirst().path())).isEqualTo("\"a;b\";it's null;31.01.2026\n");
    }

    @ParameterizedTest
    @CsvSource({
        "PARQUET,partition_by,a,not an option",
        "JSON,array,true,not an option",
        "CSV,compression,snappy,not available",
        "CSV,header,maybe,maybe",
        "PARQUET,row_group_size,many,many"
    })
    void rejectsInvalidOptionsBeforeWriting(
            TableFormat outputFormat, String name, String value, String expectedMessage) {
        format = outputFormat;
        options = Map.of(name, value);

        assertRejected(() -> planWrite(List.of(new Column("a", "INTEGER"))), expectedMessage);
    }

    @Test
    void previewOnlyOutputIsBoundedAndWritesNoFiles() {
        FileSink writer = new FileSink(
                OutputTarget.ofParquet("q", null, OutputMode.APPEND, 100), StoreRegistry.of(Map.of()), 1 << 27);
        String query = "SELECT range, NULL, [1.50], repeat('x', 5000) FROM range(1000)";

        WrittenFiles written = writer.uploadFiles(
                writer.writeLocalFiles(session, query, session.describe(query), WritePlan.NONE, scratchDirectory),
                0,
                0);

        assertThat(written.rowCount()).isEqualTo(1000);
        assertThat(written.files()).isEmpty();
        assertThat(written.preview()).hasSizeBetween(50, 99);
        assertThat(written.preview().get(1))
                .isEqualTo(Arrays.asList("1", null, "[1.50]", "x".repeat(Preview.MAX_VALUE_CHARACTERS) + "…"));
    }

    @Test
    void twoAttemptsStageUnderTheirOwnNames() {
        FileSink writer = createSink();

        writer.uploadFiles(writeQuery("SELECT 'first'"), 3, 0);
        writer.uploadFiles(writeQuery("SELECT 'second'"), 3, 1);

        Path staging = scratchDirectory.resolve("out/_aq/staging/q");
        assertThat(queryStrings("FROM read_parquet(" + Sql.quoteLiteral(staging + "/3-0-0") + ")"))
                .containsExactly("first");
        assertThat(queryStrings("FROM read_parquet(" + Sql.quoteLiteral(staging + "/3-1-0") + ")"))
                .containsExactly("second");
    }
}
