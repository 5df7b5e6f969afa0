package dev.adaptivequery.connector.files.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Columns whose types differ between files, or from the declared type. */
class ParquetWideningTest extends AbstractTableTest {
    @ParameterizedTest
    @EnumSource
    void widensAtAnyDepthWithoutChangingValues(Access access) {
        String row =
                "SELECT %1$s AS amount, {'x': [MAP {1: %1$s}], %2$s} AS nested, %3$s AS id, %4$s AS bytes, %5$s AS day";
        fixture.writeQueryResult(
                "t/a.parquet", row.formatted("12::DECIMAL(38, 0)", "'a': 1", "16777217", "'\\x41é'", "NULL::INTEGER"));
        fixture.writeQueryResult(
                "t/b.parquet",
                row.formatted("19.99::DECIMAL(10, 2)", "'b': 2", "0.5::FLOAT", "'b'::BLOB", "DATE '2026-01-01'"));

        assertThat(fixture.readTable(fixture.defineTable(access, "t")))
                .isEqualTo(fixture.queryExpectedRows(row.formatted(
                                "12::DECIMAL(38, 2)",
                                "'a': 1, 'b': NULL",
                                "16777217::DOUBLE",
                                "encode('\\x41é')",
                                "NULL::DATE")
                        + " UNION ALL "
                        + row.formatted(
                                "19.99::DECIMAL(38, 2)",
                                "'a': NULL, 'b': 2",
                                "0.5",
                                "'b'::BLOB",
                                "DATE '2026-01-01'")));
    }

    @Test
    void failsOnlyForAColumnWithAValueThatWouldChange() {
        fixture.writeQueryResult("t/a.parquet", """
                SELECT 9007199254740992 AS exact, [{'id': 9007199254740993}] AS nested, 1e37::DECIMAL(38, 0) AS amount,
                    0.12345678901234567891::DECIMAL(38, 20) AS rate, 19.99::DECIMAL(38, 18) AS price,
                    TIMESTAMP '2026-01-01' AS seen, 1 AS shape""");
        fixture.writeQueryResult("t/b.parquet", """
                SELECT 0.5::DOUBLE AS exact, [{'id': 0.5::DOUBLE}] AS nested, 0.49 AS amount, 0.5::DOUBLE AS rate,
                    0.5::DOUBLE AS price, TIMESTAMPTZ '2026-01-01' AS seen, {'x': 1} AS shape""");

        assertThat(readColumns("exact, price"))
                .containsExactly("exact DOUBLE, price DOUBLE", "(0.5, 0.5)", "(9007199254740992.0, 19.99)");
        for (String column : List.of("nested", "amount", "rate", "seen", "shape")) {
            assertFails(
                    () -> readColumns(column), FailureReason.InvalidInput, "a.parquet", "column " + column, "Declare");
        }
    }

    @Test
    void readsInPlaceBesideColumnsWithUnrelatedTypes() {
        fixture.writeQueryResult(
                "t/a.parquet", "SELECT 1 AS id, [1] AS first, {'x': [1]} AS second, 1::VARIANT AS third");
        fixture.writeQueryResult(
                "t/b.parquet", "SELECT 2 AS id, {'x': 1} AS first, {'x': MAP {1: 1}} AS second, [uuid()] AS third");

        assertThat(fixture.planScan(fixture.defineTable(Access.IN_PLACE, "t"), "id", List.of(), List.of())
                        .readRows(1))
                .containsExactly("id INTEGER", "(1,)", "(2,)");
    }

    private List<String> readColumns(String columns) {
        return fixture.planScan(fixture.defineTable(Access.FETCHED, "t"), columns, List.of(), List.of())
                .readRows(1);
    }

    @Test
    void convertsToDeclaredTypesWhereThatIsExact() {
        fixture.writeQueryResult(
                "t/a.parquet", "SELECT 9007199254740993 AS id, TIMESTAMP '2026-01-01' AS seen, encode('é') AS name");
        fixture.writeQueryResult("t/b.parquet", "SELECT 17::DOUBLE AS id");
        Column[] columns = {new Column("id", "BIGINT"), new Column("seen", "TIMESTAMPTZ"), new Column("name", "VARCHAR")
        };

        assertThat(fixture.readTable(fixture.defineTable("t", Map.of(), columns)))
                .endsWith("(17, NULL, NULL)", "(9007199254740993, '2026-01-01 00:00:00+01', é)");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of(), new Column("id", "DOUBLE"))),
                FailureReason.InvalidInput,
                "column id");
    }
}
