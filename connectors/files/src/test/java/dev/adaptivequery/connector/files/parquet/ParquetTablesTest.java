package dev.adaptivequery.connector.files.parquet;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.ScanRequest.Comparison;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ParquetTablesTest extends AbstractTableTest {
    private static final String SMALL_GROUPS = "ROW_GROUP_SIZE 2048";
    private static final String ORDERS = """
            SELECT i AS id, i % 7 AS kind, md5(i::VARCHAR) AS code, DATE '2020-01-01' + (i // 100)::INTEGER AS day,
                (i / 4)::DECIMAL(12, 2) AS price, (i - 5000)::DECIMAL(30, 1) AS wide, printf('k%06d', i) AS name,
                TIMESTAMP '1969-12-31 23:00:00' + to_seconds(i) AS seen, TIMESTAMPTZ '2020-01-01 00:00:00+00' + to_seconds(i) AS sent,
                (18446744073709541375 + i)::UBIGINT AS serial, {'a': i, 'b': [i, NULL]} AS nested
            FROM range(10240) AS r(i)""";

    @ParameterizedTest
    @EnumSource
    void readsEveryRowOnceForAnySplitAssignment(Access access) {
        fixture.writeQueryResult("orders/a.parquet", ORDERS, SMALL_GROUPS);
        fixture.writeQueryResult("orders/b.parquet", ORDERS + " LIMIT 10");
        fixture.writeQueryResult("orders/empty.parquet", ORDERS + " LIMIT 0");
        TableFixture.TestScan scan =
                fixture.planScan(fixture.defineTable(access, "orders"), "nested, name, kind", List.of(), List.of());

        assertThat(scan.getSplitCount()).isEqualTo(6);
        assertThat(scan.statistics.rowCount()).isEqualTo(10250);
        for (int taskCount : List.of(1, 2, 7)) {
            assertThat(scan.readRows(taskCount))
                    .isEqualTo(fixture.queryExpectedRows("SELECT nested, name, kind FROM '$/orders/*.parquet'"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void preservesEveryParquetType(Access access) {
        fixture.writeQueryResult("types.parquet", """
                SELECT * EXCLUDE (interval), INTERVAL 3 DAY AS interval, NULL AS nothing
                FROM (SELECT COLUMNS(lambda name: name NOT IN ('empty_struct')) FROM test_all_types())""");

        assertThat(fixture.readTable(fixture.defineTable(access, "types.parquet")))
                .isEqualTo(fixture.queryExpectedRows("FROM '$/types.parquet'"));
    }

    @ParameterizedTest
    @EnumSource
    void readsTheInt96TimestampsOfSparkAndHive(Access access) {
        fixture.writeQueryResult(
                "t/old.parquet",
                "SELECT TIMESTAMP '1500-01-02 03:04:05.678901' AS seen",
                "write_timestamp_as_int96 true");
        fixture.writeQueryResult("t/new.parquet", "SELECT TIMESTAMP '2026-01-31' AS seen");
        List<Comparison> early = List.of(new Comparison("seen", "<", List.of("TIMESTAMP '1600-01-01'")));

        assertThat(fixture.queryExpectedRows("SELECT type FROM parquet_metadata('$/t/old.parquet')"))
                .endsWith("(INT96,)");
        assertThat(fixture.planScan(fixture.defineTable(access, "t"), "*", List.of(), early)
                        .readRows(1))
                .containsExactly("seen TIMESTAMP", "('1500-01-02 03:04:05.678901',)");
    }

    @Test
    void fetchesOnlyTheNeededChunks() throws IOException {
        Path file = fixture.writeQueryResult(
                "wide.parquet",
                "SELECT i % 3 AS small, sha256(i::VARCHAR) AS large FROM range(40960) r(i)",
                "ROW_GROUP_SIZE 20480");
        TableFixture.TestScan scan =
                fixture.planScan(fixture.defineTable(Access.FETCHED, "wide.parquet"), "small", List.of(), List.of());

        assertThat(scan.fetchSplits(0, 2).getFetchedBytes())
                .isEqualTo(scan.statistics.getStoredBytes())
                .isLessThan(Files.size(file) / 100);
    }

    @ParameterizedTest
    @EnumSource
    void countsRowsWithoutColumns(Access access) {
        fixture.writeQueryResult("orders.parquet", ORDERS, SMALL_GROUPS);
        TableFixture.TestScan scan =
                fixture.planScan(fixture.defineTable(access, "orders.parquet"), "", List.of(), List.of());
        fixture.reads.clear();

        assertThat(scan.readRows(2)).hasSize(1 + 10240);
        assertThat(fixture.reads).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            id     | =  | 2047;8192                               | 2
            id     | <  | 2048                                    | 1
            id     | <= | 2048                                    | 2
            id     | >  | 10239                                   | 0
            id     | >= | 10239                                   | 1
            kind   | =  | 3                                       | 5
            day    | <  | DATE '2020-01-21'                       | 1
            price  | >  | 2047.75                                 | 1
            wide   | <  | -2952                                   | 1
            name   | =  | 'k004096'                               | 1
            seen   | <= | TIMESTAMP '1969-12-31 23:34:08'         | 2
            sent   | <  | TIMESTAMPTZ '2020-01-01 00:34:08+00'    | 1
            serial | >  | 18446744073709549566                    | 1
            """)
    void prunesRowGroupsByTheirStatistics(String column, String operator, String constants, int groups) {
        fixture.writeQueryResult("orders.parquet", ORDERS, SMALL_GROUPS);
        List<String> values = List.of(constants.split(";"));
        TableFixture.TestScan scan = fixture.planScan(
                fixture.defineTable(Access.FETCHED, "orders.parquet"),
                column,
                List.of(),
                List.of(new Comparison(column, operator, values)));
        String filter = values.stream().map(value -> column + operator + value).collect(joining(" OR ", " WHERE ", ""));

        assertThat(scan.getSplitCount()).isEqualTo(groups);
        assertThat(TableFixture.queryRows(
                        scan.session, "FROM (" + scan.fetchSplits(0, groups).getRelationSql() + ")" + filter))
                .isEqualTo(fixture.queryExpectedRows("SELECT " + column + " FROM '$/orders.parquet'" + filter));
    }

    @Test
    void doesNotPruneByUnreliableStatistics() {
        fixture.writeQueryResult(
                "t/a.parquet",
                "SELECT unnest([1, 'NaN'::DOUBLE]) AS ratio, unnest([9, 10, 100]) AS widened, repeat('é', 300) || 'z' AS long");
        fixture.writeQueryResult("t/b.parquet", "SELECT 'text' AS widened");

        for (Comparison comparison : List.of(
                new Comparison("ratio", ">", List.of("5")),
                new Comparison("widened", "=", List.of("'10'")),
                new Comparison("long", ">=", List.of("repeat('é', 300) || 'z'")))) {
            assertThat(fixture.planScan(fixture.defineTable(Access.FETCHED, "t"), "*", List.of(), List.of(comparison))
                            .statistics
                            .rowCount())
                    .isGreaterThanOrEqualTo(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void unifiesAddedReorderedAndWidenedColumnsOnce(Access access) {
        fixture.writeQueryResult(
                "t/1.parquet", "SELECT 1 AS id, 12.34::DECIMAL(4, 2) AS price, {'x': 1} AS point, 1 AS mixed");
        fixture.writeQueryResult(
                "t/2.parquet",
                "SELECT 1234.56::DECIMAL(6, 2) AS price, 5000000000 AS ID, 'new' AS added, 2.5::DOUBLE AS mixed");
        fixture.writeQueryResult("t/3.parquet", "SELECT {'y': 'b', 'x': 5000000000} AS point, 'three' AS mixed");
        TableFixture.TestScan scan = fixture.planScan(fixture.defineTable(access, "t"), "*", List.of(), List.of());

        for (int taskCount : List.of(1, 2, 3)) {
            assertThat(scan.readRows(taskCount))
                    .isEqualTo(fixture.queryExpectedRows("FROM read_parquet('$/t/*', union_by_name = true)"));
        }
        assertThat(fixture.planScan(fixture.defineTable(access, "t"), "added", List.of(), List.of())
                        .readRows(1))
                .containsExactly("added VARCHAR", "(NULL,)", "(NULL,)", "(new,)");
    }

    @ParameterizedTest
    @EnumSource
    void readsColumnsNamedLikeVirtualColumns(Access access) {
        for (String directory : List.of("p=1", "p=2")) {
            fixture.writeQueryResult(
                    "t/" + directory + "/a.parquet",
                    "SELECT -i AS file_row_number, 9 AS file_index, i AS \"a\"\"b\" FROM range(4096) r(i)",
                    SMALL_GROUPS);
        }

        for (String columns : List.of("*", "p, \"a\"\"b\"")) {
            assertThat(fixture.planScan(fixture.defineTable(access, "t"), columns, List.of(), List.of())
                            .readRows(2))
                    .isEqualTo(fixture.queryExpectedRows("SELECT " + columns + " FROM '$/t/*/*.parquet'"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsNoRowTwiceWhenAKeyFilterLeavesGapsBetweenSplits(Access access) {
        fixture.writeQueryResult("orders.parquet", ORDERS, SMALL_GROUPS);
        TableFixture.TestScan scan =
                fixture.planScan(fixture.defineTable(access, "orders.parquet"), "id", List.of(), List.of());
        KeyFilter keys = new KeyFilter("id", "SELECT unnest([1, 4096, 6144, 10239])::BIGINT");

        List<SplitRelation> parts = List.of(scan.fetchSplits(0, 3, keys), scan.fetchSplits(3, 5, keys));
        assertThat(parts).extracting(SplitRelation::getRowCount).containsExactly(4096L, 4096L);
        assertThat(parts.stream()
                        .flatMap(part -> scan.session.query(part.getRelationSql(), row -> row.getLong(1)).stream())
                        .toList())
                .doesNotHaveDuplicates()
                .contains(1L, 4096L, 6144L, 10239L);
    }

    @Test
    void keyFilterPrunesRowGroupsBeforeTheyAreFetched() {
        fixture.writeQueryResult("orders.parquet", ORDERS, SMALL_GROUPS);
        TableFixture.TestScan scan = fixture.planScan(
                fixture.defineTable(Access.FETCHED, "orders.parquet"), "id, name, kind", List.of(), List.of());

        assertThat(scan.fetchSplits(0, 5, new KeyFilter("id", "SELECT unnest([2047, NULL, 8192, 99999])::BIGINT"))
                        .getRowCount())
                .isEqualTo(4096);
        assertThat(scan.fetchSplits(0, 5, new KeyFilter("id", "FROM range(8191, 400000)"))
                        .getRowCount())
                .isEqualTo(4096);
        assertThat(scan.fetchSplits(0, 5, new KeyFilter("name", "SELECT 'k002048'"))
                        .getRowCount())
                .isEqualTo(2048);
        assertThat(scan.fetchSplits(0, 5, new KeyFilter("kind", "SELECT 3::BIGINT"))
                        .getRowCount())
                .isEqualTo(10240);
        assertThat(scan.fetchSplits(0, 5, new KeyFilter("id", "FROM range(0)")).getFetchedBytes())
                .isZero();
    }

    @Test
    void estimatesColumnStatistics() {
        fixture.writeQueryResult("orders.parquet", ORDERS, SMALL_GROUPS);
        Map<String, ColumnStatistics> columns = fixture.planScan(
                        fixture.defineTable(Access.FETCHED, "orders.parquet"), "id, kind, code", List.of(), List.of())
                .statistics
                .columns();

        assertThat(columns.get("id")).isEqualTo(new ColumnStatistics(8, 10240, 0, true));
        assertThat(columns.get("kind")).isEqualTo(new ColumnStatistics(8, 7, 0, false));
        assertThat(columns.get("code").averageWidth()).isBetween(32.0, 37.0);
    }

    @ParameterizedTest
    @EnumSource
    void namesAFileThatChangedOrWasDeleted(Access access) throws IOException {
        fixture.writeQueryResult("t/a.parquet", "SELECT 1 AS id");
        Path second = fixture.writeQueryResult("t/b.parquet", "SELECT 2 AS id");
        TableFixture.TestScan scan = fixture.planScan(fixture.defineTable(access, "t"), "id", List.of(), List.of());
        fixture.writeQueryResult("t/a.parquet", "SELECT 3 AS id");
        Files.delete(second);

        assertFails(() -> scan.fetchSplits(0, 1), FailureReason.InputChanged, "t/a.parquet changed");
        assertFails(() -> scan.fetchSplits(1, 2), FailureReason.InputChanged, "t/b.parquet was deleted");
    }

    @Test
    void detectsAChangeWhileAFileIsReadInPlace() {
        fixture.writeQueryResult("a.parquet", "SELECT 1 AS id");
        SplitRelation fetched = fixture.planScan(
                        fixture.defineTable(Access.IN_PLACE, "a.parquet"), "id", List.of(), List.of())
                .fetchSplits(0, 1);
        fixture.writeQueryResult("a.parquet", "SELECT 3 AS id");

        assertFails(fetched::checkUnchanged, FailureReason.InputChanged, "a.parquet changed");
    }

    @ParameterizedTest
    @EnumSource
    void namesACorruptFile(Access access) throws IOException {
        fixture.writeQueryResult("t/a.parquet", ORDERS);
        byte[] good = Files.readAllBytes(fixture.writeQueryResult("t/b.parquet", ORDERS));
        byte[] badPage = good.clone();
        Arrays.fill(badPage, 4, 400, (byte) 0xff);
        byte[] badFooter = good.clone();
        Arrays.fill(badFooter, good.length - 900, good.length - 8, (byte) 0xff);

        for (byte[] content : List.of(badPage, badFooter, Arrays.copyOf(good, 1000), new byte[3])) {
            fixture.writeFile("t/b.parquet", content);
            assertFails(
                    () -> fixture.readTable(fixture.defineTable(access, "t")),
                    FailureReason.InvalidInput,
                    "Cannot read",
                    "t/b.parquet");
        }
    }
}
