package dev.adaptivequery.connector.files.listing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.ScanRequest.Condition;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTypesTest extends AbstractTableTest {
    private static List<String> splitValues(String values) {
        return Splitter.on(';').trimResults().splitToList(values);
    }

    private void writePartitions(String values) throws IOException {
        byte[] content = Files.readAllBytes(fixture.writeQueryResult("row.parquet", "SELECT 1 AS id"));
        splitValues(values).forEach(value -> fixture.writeFile("t/p=" + value + "/a.parquet", content));
    }

    @Test
    void keepsTextThatATypeWouldMergeOrChange() {
        List.of(
                        "1.10; 1.1",
                        "1.10; 1.9",
                        "1; 1.0",
                        "1.0E2; 100",
                        "12E3; 1.5",
                        "1E5",
                        "01.5",
                        "+1.5",
                        "1.",
                        "0x1F",
                        "1.5f",
                        "NaN",
                        "NaN; 1.50",
                        "1.0E999",
                        "1.0E-999",
                        "1" + "0".repeat(38),
                        "true; TRUE",
                        "t; f",
                        "2026-01-31 24:00:00",
                        "2026-01-31 10:00:00.1234567891",
                        "2026-01-31 10:00:00.123456789Z",
                        "2026-01-31 10:00:00; 2026-01-31 11:00:00+02",
                        "2026-01-31; 2026-01-31 00:00:00")
                .forEach(values -> assertThat(PartitionTypes.inferType(splitValues(values)))
                        .as(values)
                        .isEqualTo(PrimitiveType.VARCHAR));
    }

    /** The last of {@code expectedValues} is the greatest. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FETCHED  | -1.5; 2; 1.0E-7; 1e+20; -Infinity; NaN | DOUBLE        | -1.5; 2; 0.0000001; 1e20; -inf; nan
            IN_PLACE | 9.75; 0.1; 10.25                       | DOUBLE        | 9.75; 0.1; 10.25
            FETCHED  | 0E-8; 1.0E-7; -2; 1.50000000           | DECIMAL(38,8) | 0; 0.0000001; -2; 1.5
            IN_PLACE | 0.5; 9007199254740992; 9007199254740993 | DECIMAL(38,1) | 0.5; 9007199254740992; 9007199254740993
            FETCHED  | 9; 10000000000000000001                | DECIMAL(38,0) | 9; 10000000000000000001
            FETCHED  | false; true                            | BOOLEAN       | false; true
            FETCHED  | 2026-02-28; 2026-02-30                 | VARCHAR       | 2026-02-28; 2026-02-30
            FETCHED  | 2026-01-31 10%3A00%3A00; 2026-01-31T10%3A00%3A00.250000000 | TIMESTAMP | \
                       2026-01-31 10:00:00; 2026-01-31 10:00:00.25
            IN_PLACE | 2026-01-31 10:00:00.000000001; 2026-01-31 10:00:00.000000002 | TIMESTAMP_NS | \
                       2026-01-31 10:00:00.000000001; 2026-01-31 10:00:00.000000002
            FETCHED  | 2026-01-31 12%3A00%3A00%2B05%3A30; 2026-01-31 08:00:00+0100; 2026-01-31T09:00:00.5Z | TIMESTAMPTZ | \
                       2026-01-31 06:30:00+00; 2026-01-31 07:00:00+00; 2026-01-31 09:00:00.5+00
            """)
    void readsAndPrunesByValue(Access access, String directoryValues, String type, String expectedValues)
            throws IOException {
        writePartitions(directoryValues + "; __HIVE_DEFAULT_PARTITION__");
        List<String> constants = splitValues(expectedValues).stream()
                .map(value -> Sql.quoteLiteral(value) + "::" + type)
                .toList();
        TableSource table = fixture.defineTable(access, "t");
        TableFixture.TestScan scan = fixture.planScan(table, "p", List.of(), List.of());
        List<String> expectedMaxRow = fixture.queryExpectedRows("SELECT " + constants.getLast() + " AS p");

        assertThat(scan.readRows(1))
                .isEqualTo(fixture.queryExpectedRows(
                        constants.stream().collect(joining(", ", "SELECT unnest([", ", NULL]) AS p"))));
        String keyFilteredSql = scan.fetchSplits(
                        0, scan.getSplitCount(), new KeyFilter("p", "SELECT " + constants.getLast()))
                .getRelationSql();
        // A runtime filter keeps the partition of NULL.
        assertThat(TableFixture.queryRows(scan.session, "FROM (" + keyFilteredSql + ") WHERE p IS NOT NULL"))
                .isEqualTo(expectedMaxRow);
        Condition condition = new Condition("p >= " + constants.getLast(), List.of("p"));
        assertThat(fixture.planScan(table, "p", List.of(condition), List.of()).readRows(1))
                .isEqualTo(expectedMaxRow);
    }

    @Test
    void convertsToADeclaredTypeOnlyExactly() throws IOException {
        writePartitions("1.0E-7; 2.5");
        Column id = new Column("id", "INTEGER");

        assertThat(fixture.readTable(fixture.defineTable("t", Map.of(), id, new Column("p", "DECIMAL(8,7)"))))
                .endsWith("(1, 0.0000001)", "(1, 2.5000000)");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of(), id, new Column("p", "DECIMAL(8,2)"))),
                FailureReason.InvalidInput,
                "p=1.0E-7");
    }
}
