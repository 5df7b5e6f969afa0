package dev.adaptivequery.connector.files.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.spi.ScanRequest.Condition;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests which lines are titles, headers and rows. In the tables of cases, {@code ~} is a line break or separates rows. */
class CsvHeadersTest extends AbstractTableTest {
    private static final String SPARK_FILE = "part-%05d-0a1b2c3d-0000-4000-8000-0123456789ab-c000.csv";

    private List<String> read(String path, Column... declared) {
        return fixture.readTable(fixture.defineTable(path, Map.of(), declared));
    }

    @Test
    void findsTheHeaderAndEveryRow() {
        """
        crop,2019,2020~rye,1.5,2                     => crop VARCHAR, 2019 DOUBLE, 2020 BIGINT~(rye, 1.5, 2)
        crop,2021,2020~rye,7,8                       => crop VARCHAR, 2021 BIGINT, 2020 BIGINT~(rye, 7, 8)
        id,1,2~7,8,9                                 => id BIGINT, 1 BIGINT, 2 BIGINT~(7, 8, 9)
        crop,2026-01,2026-02~rye,7,8                 => crop VARCHAR, 2026-01 BIGINT, 2026-02 BIGINT~(rye, 7, 8)
        1,2~3,4                                      => column0 BIGINT, column1 BIGINT~(1, 2)~(3, 4)
        007,rye~008,oat                              => column0 VARCHAR, column1 VARCHAR~(007, rye)~(008, oat)
        1,N/A~2,5                                    => column0 BIGINT, column1 VARCHAR~(1, N/A)~(2, 5)
        1,rye,~2,oat,5                               => column0 BIGINT, column1 VARCHAR, column2 BIGINT~(1, rye, NULL)~(2, oat, 5)
        rye;1,5~oat;2,5                              => column0 VARCHAR, column1 DOUBLE~(oat, 2.5)~(rye, 1.5)
        word,count~word,7~the,9                      => word VARCHAR, count BIGINT~(the, 9)~(word, 7)
        Crop yields, spring~~crop,farm~rye,Hill      => crop VARCHAR, farm VARCHAR~(rye, Hill)
        Crop yields, spring~crop,tons~rye,7          => crop VARCHAR, tons BIGINT~(rye, 7)
        Yields,Spring~,~crop,tons~rye,7              => crop VARCHAR, tons BIGINT~(rye, 7)
        crop,tons~~rye,7~oat,8                       => crop VARCHAR, tons BIGINT~(oat, 8)~(rye, 7)
        crop,farm~rye,Hill~~oat,Dale~hop,Moor        => crop VARCHAR, farm VARCHAR~(hop, Moor)~(oat, Dale)~(rye, Hill)
        crop,tons~rye,7~crop,tons~oat,8              => crop VARCHAR, tons BIGINT~(oat, 8)~(rye, 7)
        crop,farm~rye,Hill~\uFEFFcrop,farm~oat,Dale  => crop VARCHAR, farm VARCHAR~(oat, Dale)~(rye, Hill)
        crop,tons,,~rye,7,,                          => crop VARCHAR, tons BIGINT~(rye, 7)
        sown, organic, tons~2026-03-01, true, \u22121.5 => sown DATE, organic BOOLEAN, tons DOUBLE~(2026-03-01, true, -1.5)
        tons~7~tons~8                                => tons BIGINT~(7,)~(8,)
        crop,,crop~rye,1,2                           => crop VARCHAR, column1 BIGINT, crop_1 BIGINT~(rye, 1, 2)
        """.lines().forEach(line -> {
            List<String> parts = Splitter.on("=>").trimResults().splitToList(line);
            fixture.writeFile("t.csv", parts.getFirst().replace('~', '\n'));

            assertThatCode(() -> assertThat(String.join("~", read("t.csv"))).isEqualTo(parts.getLast()))
                    .as(line)
                    .doesNotThrowAnyException();
        });
    }

    @Test
    void rejectsAmbiguousLinesAndNamesTheOption() {
        """
        rye,2020~oat,7                               => option header
        rye,1,2~oat,0.5,1.5                          => option header
        crop,1,2,3~oat,40,75,62                      => option header
        F1,rye~F2,oat                                => option header
        hill,rye~dale,oat~hill,hop                   => option header
        1,many~2,5                                   => option header
        Yields,Spring~~crop,farm~rye,Hill            => option skip
        id,time,heat,note~,s,K,~1,1,290,x~2,2,291,y  => option skip
        time,heat~seconds,kelvin~1,290~2,291         => option skip
        crop,tons~rye,7~~farm,acres~Hill,80          => option skip
        crop,tons~rye,7~tons,crop~8,oat              => line 3 repeats the header
        """.lines().forEach(line -> {
            List<String> parts = Splitter.on("=>").trimResults().splitToList(line);
            fixture.writeFile("t.csv", parts.getFirst().replace('~', '\n'));

            assertFails(() -> read("t.csv"), FailureReason.InvalidInput, "t.csv", parts.getLast());
        });
    }

    @Test
    void removesAHeaderThatIsRepeatedAfterTheSample() {
        String file = "note,tons\n" + ("x".repeat(4000) + ",1\n").repeat(1100);
        fixture.writeFile("t.csv", file + file);
        fixture.maxPartitionBytes = 2 << 20;
        TableSource table = fixture.defineTable("t.csv", Map.of(), new Column("tons", "INTEGER"));

        assertThat(fixture.planScan(table, "", List.of(), List.of()).readRows(2))
                .hasSize(1 + 2200);
    }

    @Test
    void readsTrailingEmptyRowsAsTheOptionSays() {
        fixture.writeFile("t.csv", "crop,tons\nrye,\n,\n");

        assertFails(() -> read("t.csv"), FailureReason.InvalidInput, "line 3", "skip_empty_rows");
        assertThat(fixture.readTable(fixture.defineTable("t.csv", Map.of("skip_empty_rows", "true"))))
                .hasSize(1 + 1);
        assertThat(fixture.readTable(fixture.defineTable("t.csv", Map.of("skip_empty_rows", "false"))))
                .hasSize(1 + 2);
    }

    @Test
    void neverAssumesAHeaderInSparkOutput() {
        fixture.writeFile("text/" + SPARK_FILE.formatted(0), "hill,rye\ndale,oat\n");
        fixture.writeFile("named/" + SPARK_FILE.formatted(0), "farm,crop\nhill,rye\n");
        fixture.writeFile("named/" + SPARK_FILE.formatted(1), "farm,crop\ndale,oat\n");
        fixture.writeFile("sparse/" + SPARK_FILE.formatted(0), "rye,\n,\n");
        fixture.writeFile("sparse/" + SPARK_FILE.formatted(1), "oat,7\nhop,\n");

        assertFails(() -> read("text"), FailureReason.InvalidInput, "option header");
        assertThat(read("named")).containsExactly("farm VARCHAR, crop VARCHAR", "(dale, oat)", "(hill, rye)");
        assertThat(read("sparse", new Column("crop", "VARCHAR"), new Column("tons", "INTEGER")))
                .containsExactly(
                        "crop VARCHAR, tons INTEGER", "(NULL, NULL)", "(hop, NULL)", "(oat, 7)", "(rye, NULL)");
    }

    @Test
    void readsTheEscapesAndEmptyStringsOfSpark() {
        fixture.writeFile("t/" + SPARK_FILE.formatted(0), "1,\"\"\n2,\n3,\"a,\\\\b\"\n");

        assertThat(fixture.planScan(fixture.defineTable("t", Map.of()), "column1", List.of(), List.of())
                        .readRows(1))
                .containsExactly("column1 VARCHAR", "('',)", "('a,\\\\b',)", "(NULL,)");
    }

    @Test
    void readsHiveText() {
        fixture.writeFile("typed/000000_0", "1|\"rye, winter|\\N\n2||5\n".replace('|', '\u0001'));
        fixture.writeFile("text/000000_0", "hill|rye\ndale|oat\n".replace('|', '\u0001'));

        assertThat(read("typed"))
                .containsExactly(
                        "column0 BIGINT, column1 VARCHAR, column2 BIGINT", "(1, '\"rye, winter', NULL)", "(2, '', 5)");
        assertThat(read("text")).containsExactly("column0 VARCHAR, column1 VARCHAR", "(dale, oat)", "(hill, rye)");
    }

    @Test
    void rejectsAMisspelledDeclaredColumnOnlyIfNoPartitionHasIt() {
        fixture.writeFile("t/day=1/a.csv", "id,tons\n1,7\n");
        fixture.writeFile("t/day=2/a.csv", "id,tons,farm\n2,8,Hill\n");
        fixture.writeFile("t/day=3/a.csv", "id,tons\n\"3\n");
        TableSource table = fixture.defineTable(
                "t",
                Map.of(),
                new Column("id", "INTEGER"),
                new Column("tonns", "INTEGER"),
                new Column("farm", "VARCHAR"));
        List<Condition> firstDay = List.of(new Condition("day = 1", List.of("day")));

        assertFails(
                () -> fixture.planScan(table, "tonns", firstDay, List.of()),
                FailureReason.InvalidSpec,
                "\"tonns\"",
                "They have tons");
        assertThat(fixture.planScan(table, "id, farm", firstDay, List.of()).readRows(1))
                .endsWith("(1, NULL)");
    }

    @Test
    void ignoresInvalidFilesInPartitionsThatTheScanPrunes() {
        fixture.writeFile("t/day=1/a.csv", "9,9\n");
        fixture.writeFile("t/day=2/a.csv", "id,tons\n2,8\n");
        fixture.writeFile("t/day=3/a.csv", "id,tons\n\"3\n");

        assertThat(fixture.planScan(
                                fixture.defineTable("t", Map.of()),
                                "tons",
                                List.of(new Condition("day = 2", List.of("day"))),
                                List.of())
                        .readRows(1))
                .containsExactly("tons BIGINT", "(8,)");
    }
}
