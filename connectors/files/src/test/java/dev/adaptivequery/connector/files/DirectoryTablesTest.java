package dev.adaptivequery.connector.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.committer.CommitManifest;
import dev.adaptivequery.connector.committer.CommitResult;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.ScanRequest.Condition;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class DirectoryTablesTest extends AbstractTableTest {
    private static final String ROW = "SELECT 1 AS id";

    private static List<Condition> createConditions(String sql, String... columns) {
        return List.of(new Condition(sql, List.of(columns)));
    }

    @Test
    void skipsHiddenAndTemporaryFiles() {
        fixture.writeQueryResult("t/000000_0", ROW);
        fixture.writeQueryResult("t/sub/part-1.snappy.parquet", ROW);
        for (String other : List.of(
                "t/_temporary/0/a.parquet", "t/.hive-staging/a.parquet", "t/a.parquet._COPYING_", "t2/a.parquet")) {
            fixture.writeFile(other, "not data");
        }
        for (String other : List.of("t/_SUCCESS", "t/.part-1.crc", "t/_common_metadata", "t/sub_$folder$")) {
            fixture.writeFile(other, "not data");
        }
        fixture.writeFile("t/empty.parquet", "");

        assertThat(fixture.readTable(fixture.defineTable(Access.IN_PLACE, "t")))
                .containsExactly("id INTEGER", "(1,)", "(1,)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t/*.parquet        | 1 2
            t/**/*.parquet     | 1 2 3 4
            t/**               | 1 2 3 4
            t/?.parquet        | 1
            t/[!a]*.parquet    | 2
            t/[a-b]*.parquet   | 1 2
            t/{x,y}/c.parquet  | 3
            t/x*/              | 3 4
            t/x*               | 3 4
            t/*                | 1 2
            """)
    void expandsGlobs(String glob, String ids) {
        List<String> paths = List.of("t/a.parquet", "t/bb.parquet", "t/x/c.parquet", "t/x/y/d.parquet");
        paths.forEach(path -> fixture.writeQueryResult(path, "SELECT " + (paths.indexOf(path) + 1) + " AS id"));

        assertThat(String.join(" ", fixture.readTable(fixture.defineTable(Access.IN_PLACE, glob)))
                        .replaceAll("id INTEGER |[(,)]", ""))
                .isEqualTo(ids);
    }

    @ParameterizedTest
    @EnumSource
    void treatsSpecialCharactersInKeysLiterally(Access access) {
        List<String> names =
                List.of("a b+c", "100%", "%20", "a[1]", "a1", "it's \"q\"", "what?", "*", "back\\slash", "{x,y}");
        names.forEach(name -> fixture.writeQueryResult(
                "t [x]/" + name + ".parquet", "SELECT " + Sql.quoteLiteral(name) + " AS name"));
        names.forEach(name -> fixture.writeFile("text/" + name + ".csv", "id,name\n" + names.indexOf(name) + ",x\n"));

        assertThat(fixture.readTable(fixture.defineTable(access, "t [x]")))
                .hasSize(1 + names.size())
                .doesNotHaveDuplicates();
        assertThat(fixture.readTable(fixture.defineTable(access, "text")))
                .hasSize(1 + names.size())
                .doesNotHaveDuplicates();
        assertThat(fixture.readTable(fixture.defineTable(access, "text/a[1].csv")))
                .endsWith("(3, x)");
    }

    @Test
    void followsSymbolicLinksOutOfTheTable() throws IOException {
        fixture.writeQueryResult("real/a.parquet", ROW);
        Files.createSymbolicLink(
                fixture.dataDirectory.resolve("real/b.parquet"), fixture.writeQueryResult("elsewhere/b.parquet", ROW));
        Files.createSymbolicLink(fixture.dataDirectory.resolve("link"), fixture.dataDirectory.resolve("real"));

        assertThat(fixture.readTable(fixture.defineTable(Access.IN_PLACE, "link")))
                .hasSize(1 + 2);
    }

    @ParameterizedTest
    @EnumSource
    void readsPartitionDirectoriesAsDuckDbDoes(Access access) {
        List<String> directories = List.of(
                "z=01/n=5/day=2026-01-31/s=a+b%20%2F%27/id=7/t=2026-01-31 10:00:00",
                "z=2/n=__HIVE_DEFAULT_PARTITION__/day=NULL/s=NULL/id=8/t=2026-01-31 11:00:00",
                "z=2/n=-3/day=2026-2-1/s=__HIVE_DEFAULT_PARTITION__/id=9/t=2026-01-31 11:00:00",
                "z=2/n=-3/day=2026-2-1/s=/id=9/t=2026-01-31 11:00:00");
        directories.forEach(directory ->
                fixture.writeQueryResult("t/" + directory + "/a.parquet", "SELECT 1 AS id, 'x' AS stored"));

        for (String columns : List.of("*", "n, s")) {
            for (int taskCount : List.of(1, 4)) {
                assertThat(fixture.planScan(fixture.defineTable(access, "t"), columns, List.of(), List.of())
                                .readRows(taskCount))
                        .isEqualTo(fixture.queryExpectedRows("SELECT " + columns + " FROM '$/t/**/*.parquet'"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void prunesPartitionsBeforeReadingTheirFiles(String format) {
        IntStream.rangeClosed(1, 9)
                .forEach(day -> fixture.writeQueryResult(
                        "t/day=2026-01-0" + day + "/a." + format, "SELECT " + day + "::BIGINT AS id"));
        fixture.writeFile("t/day=2026-01-01/a." + format, new byte[100]);
        TableFixture.TestScan scan = fixture.planScan(
                fixture.defineTable("t", Map.of()),
                "id, day",
                createConditions("dayofmonth(\"day\") IN (4, 5)", "day"),
                List.of());

        assertThat(fixture.reads)
                .filteredOn(file -> file.key().contains("day=2026-01-07"))
                .hasSize(1);
        fixture.reads.clear();
        assertThat(scan.readRows(1)).containsExactly("id BIGINT, day DATE", "(4, 2026-01-04)", "(5, 2026-01-05)");
        assertThat(scan.planned.inputFiles()).hasSize(2);
        assertThat(fixture.reads).noneMatch(file -> file.key().matches(".*day=2026-01-0[23678].*"));
        assertThat(scan.statistics.columns().get("day")).isEqualTo(new ColumnStatistics(4, 2, 0, true));
        assertThat(scan.fetchSplits(0, 2, new KeyFilter("day", "SELECT DATE '2026-01-05'"))
                        .getRelationSql())
                .contains("2026-01-05")
                .doesNotContain("2026-01-04");
        assertThat(fixture.planScan(
                                fixture.defineTable("t", Map.of()),
                                "id",
                                createConditions("\"day\" IS NULL", "day"),
                                List.of())
                        .readRows(1))
                .containsExactly("id BIGINT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void infersTheSameSchemaForEveryFilter(String format) {
        fixture.writeQueryResult("t/p=1/a." + format, "SELECT 1::BIGINT AS id, 1 AS amount");
        fixture.writeQueryResult("t/p=2/a." + format, "SELECT 2::BIGINT AS id, 'n/a' AS amount, 'x' AS coupon");
        fixture.writeQueryResult("t/p=3/a." + format, "SELECT 3::BIGINT AS id, 3 AS amount");
        fixture.writeFile("t/p=4/a." + format, new byte[] {(byte) 0xff, 0, (byte) 0xfe});
        TableSource table = fixture.defineTable("t", Map.of());

        assertThat(fixture.planScan(table, "*", createConditions("p = 3", "p"), List.of())
                        .readRows(1))
                .containsExactly("id BIGINT, amount VARCHAR, coupon VARCHAR, p BIGINT", "(3, 3, NULL, 3)");
        assertFails(() -> fixture.readTable(table), FailureReason.InvalidInput, "p=4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void opensNoPrunedPartitionIfTheColumnsAreDeclared(String format) {
        List.of(1, 2, 3).forEach(value -> fixture.writeQueryResult("t/p=" + value + "/a." + format, ROW));
        TableSource table = fixture.defineTable("t", Map.of(), new Column("id", "BIGINT"));

        assertThat(fixture.planScan(table, "*", createConditions("p = 2", "p"), List.of())
                        .readRows(1))
                .containsExactly("id BIGINT, p BIGINT", "(1, 2)");
        assertThat(fixture.reads).allMatch(file -> file.key().contains("p=2"));
    }

    @Test
    void keepsAPartitionOnWhichAConditionFails() {
        List.of("1", "2", "x").forEach(value -> fixture.writeQueryResult("t/p=" + value + "/a.parquet", ROW));

        assertThat(fixture.planScan(
                                fixture.defineTable("t", Map.of()),
                                "p",
                                createConditions("CAST(p AS INTEGER) = 1", "p"),
                                List.of())
                        .readRows(1))
                .containsExactly("p VARCHAR", "(1,)", "(x,)");
    }

    @Test
    void findsColumnsAndTypesThatOnlySomePartitionsHave() {
        fixture.writeQueryResult("t/p=1/a.parquet", ROW);
        fixture.writeQueryResult("t/p=2/a.parquet", "SELECT 5000000000 AS id, 'x' AS rare");
        fixture.writeQueryResult("t/p=3/a.parquet", ROW);
        TableSource table = fixture.defineTable("t", Map.of());

        assertThat(fixture.readTable(table))
                .isEqualTo(fixture.queryExpectedRows("FROM read_parquet('$/t/*/*', union_by_name = true)"));
        assertThat(fixture.planScan(table, "id, rare", createConditions("p = 3", "p"), List.of())
                        .readRows(1))
                .containsExactly("id BIGINT, rare VARCHAR", "(1, NULL)");
        assertFails(() -> fixture.planScan(table, "absent", List.of(), List.of()), FailureReason.InvalidSql, "absent");
    }

    @Test
    void rejectsInconsistentPartitionsAndFormats() {
        fixture.writeQueryResult("t/p=1/a.parquet", ROW);
        fixture.writeQueryResult("t/b.parquet", ROW);
        fixture.writeQueryResult("mixed/a.parquet", ROW);
        fixture.writeQueryResult("mixed/b.csv", ROW);

        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of())),
                FailureReason.InvalidInput,
                "t/b.parquet",
                "t/p=1/a.parquet");
        assertThat(fixture.readTable(fixture.defineTable("t", Map.of("hive_partitioning", "false"))))
                .containsExactly("id INTEGER", "(1,)", "(1,)");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("mixed", Map.of())),
                FailureReason.InvalidInput,
                "a.parquet",
                "b.csv");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("absent", Map.of())),
                FailureReason.InvalidInput,
                "table t",
                "absent",
                "no files");
    }

    @ParameterizedTest
    @CsvSource({
        "_delta_log/00000000000000000000.json, Delta Lake",
        "metadata/v1.metadata.json, Iceberg",
        ".hoodie/hoodie.properties, Hudi"
    })
    void rejectsTablesWithATransactionLog(String metadata, String format) {
        fixture.writeQueryResult("lake/t/data/p=1/part-1.parquet", ROW);
        fixture.writeQueryResult("lake/plain/a.parquet", ROW);
        fixture.writeFile("lake/t/" + metadata, "{}");

        for (String path :
                List.of("lake/t", "lake/t/data/p=1", "lake/t/**/*.parquet", "lake/t/d*/*/*", "lake/*/data/**")) {
            assertFails(
                    () -> fixture.readTable(fixture.defineTable(path, Map.of())), FailureReason.InvalidInput, format);
        }
        assertThat(fixture.readTable(fixture.defineTable("lake/*/a.parquet", Map.of())))
                .hasSize(1 + 1);
    }

    @Test
    void neverListsAPartialCommit() {
        fixture.writeQueryResult("t/old.parquet", "SELECT 0 AS id");
        fixture.writeQueryResult("t/new-1.parquet", ROW);
        Path staged = fixture.writeQueryResult("t/_aq/staging/query/second", "SELECT 2 AS id");
        List<CommitManifest.FileMove> files = List.of(
                new CommitManifest.FileMove("first", "new-1.parquet"),
                new CommitManifest.FileMove(staged.getFileName().toString(), "new-2.parquet"));
        CommitResult commitResult = new CommitResult(CommitResult.VERSION, "query", 2, 2, 0);
        fixture.writeFile(
                "t/_aq/log/1",
                Json.write(
                        new CommitManifest(1, commitResult, null, files, List.of("old.parquet"), false, null, null)));

        assertThat(fixture.readTable(fixture.defineTable(Access.IN_PLACE, "t/*.parquet")))
                .containsExactly("id INTEGER", "(1,)", "(2,)");
    }

    @Test
    void appliesDeclaredColumns() {
        fixture.writeQueryResult("t/month=01/a.parquet", "SELECT 1 AS id, 1.5::DOUBLE AS ratio");
        fixture.writeFile("empty/_SUCCESS", "");
        Column id = new Column("id", "hugeint");

        assertThat(fixture.readTable(fixture.defineTable(
                        "t",
                        Map.of(),
                        new Column("month", "int"),
                        new Column("ratio", "string"),
                        id,
                        new Column("later", "date"))))
                .containsExactly("month INTEGER, ratio VARCHAR, id HUGEINT, later DATE", "(1, 1.5, 1, NULL)");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("empty/_SUCCESS", Map.of())),
                FailureReason.InvalidInput,
                "is an empty file");
        assertThat(fixture.readTable(fixture.defineTable("empty", Map.of(), id)))
                .containsExactly("id HUGEINT");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of(), new Column("ratio", "int"))),
                FailureReason.InvalidInput,
                "ratio",
                "could change values");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of(), id, new Column("month", "date"))),
                FailureReason.InvalidInput,
                "month=01");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of(), new Column("ratoi", "double"))),
                FailureReason.InvalidSpec,
                "ratoi",
                "ratio");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of(), new Column("id", "int) FROM x; --"))),
                FailureReason.InvalidSpec,
                "does not know");
    }

    @Test
    void readsManyFilesInOneTask() throws IOException {
        byte[] content = Files.readAllBytes(fixture.writeQueryResult("one.parquet", ROW));
        byte[] other = Files.readAllBytes(fixture.writeQueryResult("other.parquet", "SELECT 'x' AS added, 2 AS ID"));
        IntStream.range(0, 700)
                .forEach(file -> fixture.writeFile(
                        "t/p=" + file % 100 + "/" + file + ".parquet", file % 7 == 0 ? other : content));

        assertThat(fixture.planScan(fixture.defineTable(Access.IN_PLACE, "t"), "id, p", List.of(), List.of())
                        .readRows(1))
                .isEqualTo(fixture.queryExpectedRows("SELECT id, p FROM '$/t/*/*.parquet'"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void readsOnlyTheFilesThatALimitNeeds(String format) {
        List.of("a", "b", "c")
                .forEach(name ->
                        fixture.writeQueryResult("t/" + name + "." + format, "SELECT i, i AS j FROM range(100) r(i)"));

        fixture.limit = 50L;
        assertThat(fixture.readTable(fixture.defineTable("t", Map.of()))).hasSize(1 + 100);
        fixture.limit = 101L;
        assertThat(fixture.readTable(fixture.defineTable("t", Map.of()))).hasSizeGreaterThan(1 + 101);
    }
}
