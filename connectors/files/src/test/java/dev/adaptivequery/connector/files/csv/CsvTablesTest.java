package dev.adaptivequery.connector.files.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTablesTest extends AbstractTableTest {
    private static final String CLEAN =
            "id,name,price,day\n1,Ann,1.5,2026-01-31\n2,\"B, \"\"b\"\"\",2,2026-02-01\n3,,3,\n";

    /** More than is sampled of a table that is too large to be read whole. */
    private static final int LARGE_ROW_COUNT = 9000;

    private static final String PADDING = "x".repeat(4000);

    private List<String> read(String path) {
        return fixture.readTable(fixture.defineTable(Access.IN_PLACE, path));
    }

    static Stream<String> provideFileVariants() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.strip(),
                "\n\n" + CLEAN.replace("\n2", "\n\n2") + "\n\n",
                "Prices\n" + CLEAN,
                "\"Prices\nof 2026\"\n" + CLEAN,
                "Prices, as of 2026\nby \"sales\"\n\n" + CLEAN,
                "Prices,,,\nExported by,Ann,,\n,,,\n" + CLEAN,
                CLEAN.replace("\"\"b\"\"", "\\\"b\\\""),
                CLEAN.replace(",", ";").replace("B;", "B,"),
                "sep=|\n" + CLEAN.replace(",", "|").replace("B|", "B,"),
                CLEAN.replace(",", "\t").replace("B\t", "B,"));
    }

    @ParameterizedTest
    @MethodSource("provideFileVariants")
    void readsFileVariantsLikeTheCleanFile(String content) {
        fixture.writeFile("clean.csv", CLEAN);
        fixture.writeFile("saved.csv", content);

        assertThat(read("saved.csv")).isEqualTo(fixture.queryExpectedRows("FROM '$/clean.csv'"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a,b~1,2~3~4,5~                    | line 3 has fewer values
            a,b~1,"x~y"~~3~4,5~               | line 5 has fewer values
            a,b~1,2~3,4,5~6,7~                | line 3 has more values
            a,b~1,2~3,"x~4,5~                 | line 3 has a quote
            a,b~1,2~5,6,7~8,9,10~11,12,13~    | line 1 has fewer values than line 3
            "Sales" 2026~a,b~1,"x"~2,y~       | line 1 has a quote that is misplaced
            names~Lee, Ann~Ray, Bob~          | line 1 has fewer values than line 2
            a,b~1,01/02/2026~                 | could be written as %d/%m/%Y or as %m/%d/%Y
            """)
    void rejectsMalformedOrAmbiguousFiles(String content, String message) {
        fixture.writeFile("bad.csv", content.replace('~', '\n'));

        assertFails(() -> read("bad.csv"), FailureReason.InvalidInput, "bad.csv", message);
    }

    @Test
    void namesTheLineWhereLineEndingsChange() {
        fixture.writeFile("mixed.csv", "a,b\r\n1,2\r\n3,4\n5,6\r\n");

        assertFails(() -> read("mixed.csv"), FailureReason.InvalidInput, "mixed.csv", "line 3");
    }

    @Test
    void keepsRowsThatLookLikeCommentsAndCodesWithZeros() {
        fixture.writeFile("t.csv", "tag,zip\n#one,01234\n'two',2\n");

        assertThat(read("t.csv")).containsExactly("tag VARCHAR, zip VARCHAR", "(#one, 01234)", "('\\'two\\'', 2)");
    }

    @Test
    void infersTypesFromAllOfASmallTable() {
        fixture.writeFile("t.csv", "n,m\n" + "1,1\n".repeat(50_000) + "1.5,\"q\"\n");

        assertThat(read("t.csv")).startsWith("n DOUBLE, m VARCHAR").endsWith("(1.5, q)");
    }

    @Test
    void neverChangesAValueThatComesAfterTheSample() {
        fixture.writeFile(
                "t.csv",
                "n,zip,day,seen,ratio,pad\n"
                        + ("1,1,2026-01-31,2026-01-31 10:00:00,0.5," + PADDING + "\n").repeat(LARGE_ROW_COUNT)
                        + "1.5,007,2026-01-31 10:00:00,2026-01-31 10:00:00+02,none,x\n");
        fixture.maxPartitionBytes = 8 << 20;

        for (String column : List.of("n", "zip", "day", "seen", "ratio")) {
            TableFixture.TestScan scan =
                    fixture.planScan(fixture.defineTable(Access.FETCHED, "t.csv"), column, List.of(), List.of());
            assertFails(
                    () -> scan.readRows(5),
                    FailureReason.InvalidInput,
                    "t.csv",
                    "line " + (LARGE_ROW_COUNT + 2),
                    "column \"" + column + "\"",
                    "Declare");
        }
        assertThat(fixture.planScan(
                                fixture.defineTable("t.csv", Map.of("sample_size", "-1")), "n", List.of(), List.of())
                        .readRows(1))
                .endsWith("(1.5,)");
    }

    @Test
    void neverRoundsToADeclaredType() {
        fixture.writeFile("t.csv", "id,price\n007,1.50\n2.0,1.555\n");

        assertThat(fixture.readTable(fixture.defineTable("t.csv", Map.of(), new Column("ID", "int"))))
                .containsExactly("ID INTEGER", "(2,)", "(7,)");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t.csv", Map.of(), new Column("price", "decimal(4,2)"))),
                FailureReason.InvalidInput,
                "line 3",
                "\"1.555\"",
                "DECIMAL(4,2)");
    }

    @Test
    void infersOneSchemaForAllFiles() {
        fixture.writeFile("t/0.csv", "id,amount,note\n");
        fixture.writeFile("t/1.csv", "id,amount,note\n1,,\n");
        fixture.writeFile("t/2.csv", "Title\namount;id\r\n2;2\r\n".replace("Title\n", "Title\r\n"));
        fixture.writeQueryResult("t/3.csv.gz", "SELECT 3 AS id, 3.5 AS amount, true AS extra");
        fixture.writeQueryResult("t/4.csv.zst", "SELECT 4 AS id, 4 AS amount, 'n' AS note");
        fixture.writeFile("t/5.csv", "\n");
        TableFixture.TestScan scan =
                fixture.planScan(fixture.defineTable(Access.FETCHED, "t"), "*", List.of(), List.of());

        for (int tasks : List.of(1, 6)) {
            assertThat(scan.readRows(tasks))
                    .containsExactly(
                            "id BIGINT, amount DOUBLE, note VARCHAR, extra BOOLEAN",
                            "(1, NULL, NULL, NULL)",
                            "(2, 2.0, NULL, NULL)",
                            "(3, 3.5, NULL, true)",
                            "(4, 4.0, n, NULL)");
        }
    }

    @Test
    void readsFilesWithoutHeaders() {
        fixture.writeFile("t/p=1/a.csv", "1,x\n2,y\n");
        fixture.writeFile("t/p=2/a.csv", "3,z\n");
        fixture.writeFile("text/a.csv", "a,x\nb,y\n");
        fixture.writeFile("text/b.csv", "c,x\n");

        assertThat(read("t")).isEqualTo(fixture.queryExpectedRows("FROM read_csv('$/t/*/*.csv', header = false)"));
        assertThat(fixture.readTable(fixture.defineTable(
                        "t",
                        Map.of(),
                        new Column("id", "INTEGER"),
                        new Column("name", "TEXT"),
                        new Column("p", "TINYINT"))))
                .containsExactly("id INTEGER, name VARCHAR, p TINYINT", "(1, x, 1)", "(2, y, 1)", "(3, z, 2)");
        assertFails(() -> read("text"), FailureReason.InvalidInput, "b.csv", "option header");
        assertThat(fixture.readTable(fixture.defineTable("text", Map.of("header", "false"))))
                .hasSize(1 + 3);
    }

    @ParameterizedTest
    @EnumSource
    void splitsALargeFileAtRecordBoundaries(Access access) {
        fixture.writeQueryResult(
                "t.csv",
                "SELECT i AS id, CASE WHEN i % 50 = 0 THEN repeat('1,x' || chr(10), 5) || '\"' ELSE 'é' || i END AS note FROM range(20000) r(i)");
        fixture.maxPartitionBytes = 10_000;
        TableFixture.TestScan scan = fixture.planScan(fixture.defineTable(access, "t.csv"), "*", List.of(), List.of());

        assertThat(scan.getSplitCount()).isGreaterThan(20);
        assertThat(scan.statistics.rowCount()).isBetween(15_000L, 25_000L);
        for (int tasks : List.of(1, 3)) {
            assertThat(scan.readRows(tasks)).isEqualTo(fixture.queryExpectedRows("FROM '$/t.csv'"));
        }
    }

    @Test
    void rejectsASplitBoundaryInsideAQuotedField() {
        fixture.writeQueryResult(
                "t.csv",
                "SELECT i AS id, CASE WHEN i = 500 THEN repeat('1,x' || chr(10), 9000) ELSE 'y' END AS note FROM range(1000) r(i)");
        fixture.maxPartitionBytes = 10_000;

        assertFails(
                () -> fixture.planScan(fixture.defineTable("t.csv", Map.of()), "*", List.of(), List.of())
                        .readRows(9),
                FailureReason.InvalidInput,
                "parallel");
        assertThat(fixture.planScan(
                                fixture.defineTable("t.csv", Map.of("parallel", "false")), "*", List.of(), List.of())
                        .readRows(2))
                .hasSize(1 + 1000);
    }

    @Test
    void appliesReaderOptions() {
        fixture.writeFile(
                "t.csv", "junk\n# note\nNäme:Price:Day\nNA:1.234,5:01/02/2026\n'x:y':-:\n".getBytes(ISO_8859_1));
        Map<String, String> options = Map.of(
                "sep",
                ":",
                "QUOTE",
                "'",
                "skip",
                "1",
                "comment",
                "#",
                "nullstr",
                "[\"NA\",\"-\",\"\"]",
                "encoding",
                "latin-1",
                "decimal_separator",
                ",",
                "thousands",
                ".",
                "dateformat",
                "%m/%d/%Y");

        assertThat(fixture.readTable(fixture.defineTable("t.csv", options)))
                .containsExactly(
                        "Näme VARCHAR, Price DOUBLE, Day DATE", "('x:y', NULL, NULL)", "(NULL, 1234.5, 2026-01-02)");
    }

    @Test
    void readsOtherEncodingsOnlyWithTheEncodingOption() {
        fixture.writeFile("wide.csv", "\uFEFFa,b\n1,é\n".getBytes(java.nio.charset.StandardCharsets.UTF_16LE));
        fixture.writeFile("latin.csv", "a,b\n1,é\n".getBytes(ISO_8859_1));

        assertFails(() -> read("wide.csv"), FailureReason.InvalidInput, "line 1", "encoding");
        assertFails(() -> read("latin.csv"), FailureReason.InvalidInput, "line 2", "encoding");
        assertThat(fixture.readTable(fixture.defineTable("wide.csv", Map.of("encoding", "UTF-16"))))
                .endsWith("(1, é)");
    }

    @Test
    void rejectsUnsupportedOptions() {
        fixture.writeFile("t.csv", CLEAN);

        assertFails(
                () -> fixture.readTable(fixture.defineTable("t.csv", Map.of("ignore_errors", "true"))),
                FailureReason.InvalidSpec,
                "ignore_errors",
                "delim");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t.csv", Map.of("skip", "1); --"))),
                FailureReason.InvalidSpec,
                "non-negative integer");
        assertFails(
                () -> fixture.readTable(fixture.defineTable("t.csv", Map.of("dateformat", "%Q"))),
                FailureReason.InvalidInput,
                "%Q");
    }

    @Test
    void rejectsCorruptAndUnsupportedCompression() throws IOException {
        byte[] compressed = Files.readAllBytes(
                fixture.writeQueryResult("whole.csv.gz", "SELECT md5(i::VARCHAR) AS code, i FROM range(1000) r(i)"));
        fixture.writeFile("cut.csv.gz", Arrays.copyOf(compressed, compressed.length / 2));
        fixture.writeFile("plain.csv.zst", CLEAN);
        fixture.writeFile("t.csv.bz2", CLEAN);

        assertFails(() -> read("cut.csv.gz"), FailureReason.InvalidInput, "cut.csv.gz", "truncated");
        assertFails(() -> read("plain.csv.zst"), FailureReason.InvalidInput, "plain.csv.zst", "zstd");
        assertFails(() -> read("t.csv.bz2"), FailureReason.InvalidInput, "gzip or zstd");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zst"})
    void detectsTruncationAfterTheSample(String extension) throws IOException {
        byte[] compressed = Files.readAllBytes(fixture.writeQueryResult(
                "whole.csv." + extension, "SELECT repeat(md5(i::VARCHAR), 30) AS code FROM range(9000) r(i)"));
        fixture.writeFile("cut.csv." + extension, Arrays.copyOf(compressed, compressed.length * 9 / 10));

        assertFails(
                () -> fixture.readTable(
                        fixture.defineTable("cut.csv." + extension, Map.of(), new Column("code", "VARCHAR"))),
                FailureReason.InvalidInput,
                "cut.csv");
    }
}
