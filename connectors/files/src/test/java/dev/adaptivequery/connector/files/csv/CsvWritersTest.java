package dev.adaptivequery.connector.files.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the default output of pandas, Spark and Hive. */
class CsvWritersTest extends AbstractTableTest {
    private static final String SPARK_FILE_NAME = "part-00000-0a1b-c000.csv";

    private List<String> readFile(String fileName, String content, Column... declared) {
        fixture.writeFile(fileName, content);
        return fixture.readTable(fixture.defineTable(fileName, Map.of(), declared));
    }

    @Test
    void rejectsASeriesOfNumbersThatCouldBeAHeader() {
        for (String content : List.of(
                "0,1,2\n15,27,31\n", ",0\n0,1.5\n", "api,50,90,99\na,1.5,2.5,9.5\n", "shoe,38,40,42\nboot,1,0,5\n")) {
            assertFails(() -> readFile("t.csv", content), FailureReason.InvalidInput, "Set the option header");
        }
    }

    @Test
    void readsTheFirstLineOfAFileWithoutAHeader() {
        for (String content : List.of(
                "a,10,20,30\nb,40,50,60\n",
                "ann@example.org,x\nbob@example.org,y\n",
                "s3://bucket/a,x\ns3://bucket/b,y\n",
                "0a1b2c3d-1111-2222-3333-44445555666a,x\n9f1b2c3d-aaaa-2222-3333-44445555666b,y\n")) {
            assertThat(readFile("t.csv", content)).as(content).hasSize(1 + 2);
        }
        assertThat(readFile(SPARK_FILE_NAME, "0,1,2\n15,27,31\n")).hasSize(1 + 2);
        assertThat(readFile(SPARK_FILE_NAME, "a,,x\nb,2,y\n")).endsWith("(a, NULL, x)", "(b, 2, y)");
    }

    @Test
    void checksARepeatedHeaderAfterTheSample() {
        Column name = new Column("name", "VARCHAR");
        for (String code : List.of("7", "A")) {
            String sampled = "name,code,note\n" + ("Ann," + code + "," + "x".repeat(4000) + "\n").repeat(1100);

            assertThat(readFile("t.csv", sampled + "name,code,note\nBob,8,y\n", name))
                    .hasSize(1 + 1101);
            assertFails(
                    () -> readFile("t.csv", sampled + "code,name,note\n8,Bob,y\n", name),
                    FailureReason.InvalidInput,
                    "another order");
        }
    }

    @Test
    void readsHiveCollections() {
        String content = "1|a^\\N^|k=1~2^l=\\N|7^x=y\n2|||\\N\n"
                .replace('|', '\1')
                .replace('^', '\2')
                .replace('=', '\3')
                .replace('~', '\4');
        Column[] columns = {
            new Column("id", "INTEGER"),
            new Column("tags", "VARCHAR[]"),
            new Column("counts", "MAP(VARCHAR, INTEGER[])"),
            new Column("item", "STRUCT(n INTEGER, parts VARCHAR[])")
        };

        assertThat(readFile("000000_0", content, columns))
                .endsWith("(1, [a, NULL, ''], {k=[1, 2], l=NULL}, {'n': 7, 'parts': [x, y]})", "(2, [], {}, NULL)");
        assertFails(
                () -> readFile("000000_0", content.replace("7", "7.5"), columns), FailureReason.InvalidInput, "7.5");
    }
}
