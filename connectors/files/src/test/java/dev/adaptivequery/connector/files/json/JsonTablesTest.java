package dev.adaptivequery.connector.files.json;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTablesTest extends AbstractTableTest {
    private static final String EVENTS = """
            SELECT i AS id, 'é' || i AS name, i / 2 AS ratio, i % 2 = 0 AS even, DATE '2026-01-31' AS day,
                TIMESTAMP '2026-01-31 10:00:00' AS seen, {'a b': [{'c': i}], 'date': 'x'} AS nested
            FROM range(3000) r(i)""";
    private static final int LARGE_ROW_COUNT = 9000;

    @ParameterizedTest
    @EnumSource
    void readsPlainAndCompressedLinesWithAnyTaskCount(Access access) {
        fixture.writeQueryResult("t/a.json", EVENTS);
        fixture.writeQueryResult("t/b.json.gz", "SELECT 1 AS added, 7 AS id");
        fixture.writeQueryResult("t/c.json.zst", "SELECT 'z' AS name");
        fixture.writeFile("t/d.json", "\uFEFF{\"id\": 8}\r\n\r\n{\"id\": null}");
        fixture.maxPartitionBytes = 50_000;
        TableFixture.TestScan scan = fixture.planScan(fixture.defineTable(access, "t"), "*", List.of(), List.of());

        assertThat(scan.getSplitCount()).isGreaterThan(8);
        for (int tasks : List.of(1, 3)) {
            assertThat(scan.readRows(tasks)).isEqualTo(fixture.queryExpectedRows("FROM read_json('$/t/*')"));
        }
        assertThat(fixture.planScan(fixture.defineTable(access, "t"), "", List.of(), List.of())
                        .readRows(2))
                .hasSize(1 + 3004);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"a\": 1},\n{\"a\": 2}]", "{\n \"a\": 1\n}\n{\n \"a\": 2\n}\n"})
    void readsMultilineRecordsAsOneSplit(String content) {
        fixture.writeFile("t.json", content);
        fixture.maxPartitionBytes = 4;

        assertThat(fixture.planScan(fixture.defineTable("t.json", Map.of()), "*", List.of(), List.of())
                        .readRows(2))
                .containsExactly("a BIGINT", "(1,)", "(2,)");
    }

    @Test
    void readsRecordsWithVeryManyKeys() {
        fixture.writeFile(
                "t.json",
                IntStream.range(0, 300)
                        .mapToObj(key -> "{\"k" + key + "\": 1}\n")
                        .collect(joining()));

        assertThat(fixture.planScan(fixture.defineTable("t.json", Map.of()), "k299", List.of(), List.of())
                        .readRows(1))
                .startsWith("k299 BIGINT", "(1,)");
    }

    @Test
    void neverChangesOrDropsWhatComesAfterTheSample() {
        String early =
                "{\"n\": 1, \"flag\": true, \"list\": [{\"x\": 1}], \"point\": {\"x\": 1}, \"none\": null, \"ratio\": 0.5, \"pad\": \""
                        + "x".repeat(4000) + "\"}\n";
        fixture.writeFile(
                "t.json",
                early.repeat(LARGE_ROW_COUNT)
                        + "{\"late\": 1}\n{\"n\": 1.5, \"flag\": 2, \"list\": [{\"x\": 1.5}], \"point\": {\"y\": 1}, \"none\": 5, \"ratio\": 99999999999999.99}\n");
        fixture.maxPartitionBytes = 8 << 20;
        Map<String, String> messages = Map.of(
                "*", "line 9001, the key \"late\"",
                "n", "line 9002, the value \"1.5\"",
                "ratio", "line 9002, the value \"99999999999999.99\"",
                "flag", "the value \"2\"",
                "list", "line 9002, the value \"1.5\"",
                "point", "line 9002, the key \"y\"");

        messages.forEach((columns, message) -> assertFails(
                () -> fixture.planScan(fixture.defineTable("t.json", Map.of()), columns, List.of(), List.of())
                        .readRows(2),
                FailureReason.InvalidInput,
                "t.json",
                message));
        assertThat(fixture.planScan(fixture.defineTable("t.json", Map.of()), "\"none\"", List.of(), List.of())
                        .readRows(1))
                .startsWith("none VARCHAR", "(5,)");
    }

    @Test
    void leavesDatesOfUncertainOrderAsText() {
        fixture.writeFile("t.json", "{\"short\": \"26-01-02\", \"within\": {\"day\": \"01-02-2026\"}}\n");

        assertThat(fixture.readTable(fixture.defineTable("t.json", Map.of())))
                .containsExactly("short VARCHAR, within STRUCT(\"day\" VARCHAR)", "(26-01-02, {'day': 01-02-2026})");
    }

    @Test
    void readsDeclaredColumns() {
        fixture.writeFile("t.json", "{\"id\": 1, \"point\": {\"x\": 1, \"y\": 2.5}, \"other\": 1}\n");

        assertThat(fixture.readTable(fixture.defineTable(
                        "t.json", Map.of(), new Column("ID", "SMALLINT"), new Column("point", "STRUCT(x INT)"))))
                .containsExactly("ID SMALLINT, point STRUCT(x INTEGER)", "(1, {'x': 1})");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t.json", Map.of(), new Column("point", "STRUCT(y INT)"))),
                FailureReason.InvalidInput,
                "line 1",
                "2.5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"a": 1}~{"a": ~{"a": 3}~  | line 2 is not valid JSON
            {"a": 1}~~5~               | line 3
            {"a": 1, "A": 2}~          | differs from another key only in case
            """)
    void reportsTheFileAndLineOfInvalidInput(String content, String message) {
        fixture.writeFile("t/good.json", "{\"a\": 1}\n");
        fixture.writeFile("t/wrong.json", content.replace('~', '\n'));

        assertFails(
                () -> fixture.readTable(fixture.defineTable("t", Map.of())),
                FailureReason.InvalidInput,
                "wrong.json",
                message);
    }
}
