package dev.adaptivequery.connector.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** Tests that values and keys are read as they were written. In the JSON, {@code '} stands for a double quote. */
class JsonValuesTest extends AbstractTableTest {
    /** More records of {@link #PADDING} than are sampled of a table with declared columns. */
    private static final int UNSAMPLED_INDEX = 1100;

    private static final String PADDING = "x".repeat(4000);

    private List<String> read(String json, String columns, Column... declared) {
        fixture.writeFile("t.json", json.replace('\'', '"'));
        return fixture.planScan(fixture.defineTable("t.json", Map.of(), declared), columns, List.of(), List.of())
                .readRows(1);
    }

    @Test
    void keepsEveryDigitAtAnyDepth() {
        String json =
                "{'id': 12345678901234567891, 'price': 0.1234567890123456789, 'rate': 1E-7, 'items': [{'n': 9007199254740993}, {'n': 0.5}]}";

        assertThat(read(json, "*"))
                .containsExactly(
                        "id DECIMAL(38,0), price DECIMAL(38,19), rate DOUBLE, items STRUCT(n DECIMAL(38,1))[]",
                        "(12345678901234567891, 0.1234567890123456789, 1e-07, [{'n': 9007199254740993.0}, {'n': 0.5}])");
        assertThat(read(
                        json,
                        "*",
                        new Column("price", "VARCHAR"),
                        new Column("rate", "DECIMAL(20,8)"),
                        new Column("items", "MAP(VARCHAR, DECIMAL(20,1))[]")))
                .endsWith("(0.1234567890123456789, 0.00000010, [{n=9007199254740993.0}, {n=0.5}])");
    }

    @Test
    void readsMixedScalarsAsTheirText() {
        assertThat(read("{'v': 1.10, 'list': [7, 'x'], 'any': 1}\n{'v': 'B2', 'any': [2]}\n{'v': true}", "*"))
                .containsExactly(
                        "v VARCHAR, list VARCHAR[], any JSON",
                        "(1.10, [7, x], 1)",
                        "(B2, NULL, '[2]')",
                        "(true, NULL, NULL)");
        assertThat(read("{'v': 1.5}\n{'v': 'NaN'}", "*")).containsExactly("v DOUBLE", "(1.5,)", "(nan,)");
    }

    @Test
    void mergesKeysThatDifferInCaseAcrossRecords() {
        String json =
                "{'orderId': 1, 'by': [{'Name': 'a', 'n': 0.1234567890123456789}], '': 5}\n{'orderid': null}\n{'ORDERID': 2, 'by': [{'name': 'b'}]}";

        assertThat(read(json, "*"))
                .containsExactly(
                        "orderId BIGINT, by STRUCT(\"Name\" VARCHAR, n DECIMAL(38,19))[], C0 BIGINT",
                        "(1, [{'Name': a, 'n': 0.1234567890123456789}], 5)",
                        "(2, [{'Name': b, 'n': NULL}], NULL)",
                        "(NULL, NULL, NULL)");
    }

    @Test
    void rejectsConflictingKeysOnlyIfTheyAreRead() {
        String json = "{'id': 1, 't': 2, 'T': 3, 'twice': 4, 'twice': 5}";

        assertThat(read(json, "id")).endsWith("(1,)");
        assertThat(read(json, "*", new Column("T", "INTEGER"))).endsWith("(3,)");
        assertFails(() -> read(json, "t"), FailureReason.InvalidInput, "line 1", "\"T\"");
        assertFails(() -> read(json, "twice"), FailureReason.InvalidInput, "line 1", "repeated");
    }

    @Test
    void readsObjectsWhoseKeysAreDataAsMaps() {
        String json = IntStream.range(0, 2500)
                .mapToObj(index -> "{'hits': {'u" + index + "': " + (index == 2499 ? "0.5" : "1") + "}}\n")
                .collect(joining());

        assertThat(read(json, "*")).hasSize(1 + 2500).contains("hits MAP(VARCHAR, DOUBLE)", "({u2499=0.5},)");
    }

    @Test
    void readsConcatenatedObjectsFromFilesWithoutAnExtension() throws IOException {
        fixture.writeFile("t/01/stream-1-a", "{\"n\":1}{\"n\":2}\n{\"n\":3} {\"n\":4}");
        try (OutputStream compressed =
                new GZIPOutputStream(Files.newOutputStream(fixture.writeFile("t/00/stream-1-b.gz", "")))) {
            compressed.write("{\"n\":5}{\"n\":6}".getBytes(UTF_8));
        }

        assertThat(fixture.readTable(fixture.defineTable("t", Map.of())))
                .containsExactly("n BIGINT", "(1,)", "(2,)", "(3,)", "(4,)", "(5,)", "(6,)");
    }

    @Test
    void rejectsMisspelledDeclaredColumnsAndFields() {
        String json = ("{'point': {'lat': 1}, 'note': '" + PADDING + "'}\n").repeat(UNSAMPLED_INDEX) + "{'rare': 7}";

        assertFails(
                () -> read(json, "*", new Column("noet", "VARCHAR")), FailureReason.InvalidSpec, "\"noet\"", "note");
        assertFails(
                () -> read(json, "*", new Column("point", "STRUCT(latt INTEGER)")),
                FailureReason.InvalidSpec,
                "\"latt\"",
                "They have lat");
        assertThat(read(json, "*", new Column("rare", "INTEGER"))).contains("(7,)");
    }

    @Test
    void rejectsAnotherSpellingOrStructureAfterTheSample() {
        String json = ("{'userId': 1, 'tags': [1], 'note': '" + PADDING + "'}\n").repeat(UNSAMPLED_INDEX)
                + "{'userid': 2, 'tags': 3}";

        assertFails(
                () -> read(json, "*", new Column("userId", "INTEGER"), new Column("tags", "INTEGER[]")),
                FailureReason.InvalidInput,
                "line 1101",
                "\"userid\"");
        assertFails(
                () -> read(json, "*", new Column("tags", "INTEGER[]")),
                FailureReason.InvalidInput,
                "line 1101",
                "is not an array");
    }

    @Test
    void keepsTheDigitsOfNumbersAfterTheSample() {
        String json = ("{'v': 0.5, 'note': '" + PADDING + "'}\n").repeat(UNSAMPLED_INDEX)
                + "{'v': 1.000000000000000001, 'raw': [2.000000000000000001, 'a:1.5']}";

        assertThat(read(json, "*", new Column("v", "DECIMAL(38,18)"), new Column("raw", "JSON")))
                .endsWith("(1.000000000000000001, '[2.000000000000000001,\"a:1.5\"]')");
        assertFails(
                () -> read(json, "*", new Column("v", "DECIMAL(9,2)")),
                FailureReason.InvalidInput,
                "line 1101",
                "1.000000000000000001");
    }

    @Test
    void checksScalarColumnsAfterTheSample() {
        String sampled = ("{'userId': 1, 'code': 'A', 'note': '" + PADDING + "'}\n").repeat(UNSAMPLED_INDEX);
        Column userId = new Column("userId", "BIGINT");
        Column code = new Column("code", "VARCHAR");

        assertThat(read(sampled + "{'code': 1.10}\n{'code': 0.12345678901234567891}", "*", code))
                .contains("(1.10,)", "(0.12345678901234567891,)");
        assertFails(
                () -> read(sampled + "{'USERID': 2}", "*", userId),
                FailureReason.InvalidInput,
                "line 1101",
                "\"USERID\"");
        assertFails(
                () -> read(sampled + "{'code': 1.10, 'code': 2}", "*", code),
                FailureReason.InvalidInput,
                "line 1101",
                "repeated");
    }

    @Test
    void keepsTheTextOfEachNumberInATextColumn() {
        for (String number : List.of(
                "1.5", "100.0", "-0.0", "-0", "0.0001", "0.00001", "1e3", "123456789012345.0", "10000000000000000.0")) {
            assertThat(read("{'v': " + number + "}", "*", new Column("v", "VARCHAR")))
                    .endsWith("(" + number + ",)");
        }
    }

    @Test
    void appliesDateFormatsToNestedValues() {
        fixture.writeFile("t.json", "{\"days\": [\"3 Feb 2026\"], \"at\": \"2026-02-03T10:00:00\"}");

        assertThat(fixture.readTable(fixture.defineTable("t.json", Map.of("dateformat", "%-d %b %Y"))))
                .containsExactly("days DATE[], at TIMESTAMP", "([2026-02-03], '2026-02-03 10:00:00')");
    }
}
