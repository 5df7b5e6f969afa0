package dev.adaptivequery.connector.files.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests type inference and value conversion. In the tables of cases, {@code ~} is a line break or separates rows. */
class CsvValuesTest extends AbstractTableTest {
    /** Writes each case to a file of its own, and reads its first column. */
    private void assertValues(String cases, Column... declared) {
        cases.lines().forEach(line -> {
            List<String> parts = Splitter.on("=>").trimResults().splitToList(line);
            fixture.writeFile("t.csv", parts.getFirst().replace('~', '\n') + "\n");
            TableSource table = fixture.defineTable("t.csv", Map.of(), declared);
            if (parts.get(1).equals("error")) {
                assertFails(() -> readColumn(table, "v"), FailureReason.InvalidInput, "t.csv", parts.get(2));
            } else {
                assertThat(readColumn(table, "v"))
                        .as(line)
                        .containsExactlyInAnyOrderElementsOf(
                                Splitter.on('~').split("v " + parts.get(1) + "~" + parts.get(2)));
            }
        });
    }

    private List<String> readColumn(TableSource table, String columns) {
        return fixture.planScan(table, columns, List.of(), List.of()).readRows(1).stream()
                .map(row -> row.replaceAll("^\\('?|'?,\\)$", ""))
                .toList();
    }

    @Test
    void keepsCodesAsText() {
        assertValues("""
                v~T~F                        => VARCHAR => T~F
                v~NO~NO                      => VARCHAR => NO~NO
                v~0xFF~0b10~12               => VARCHAR => 0xFF~0b10~12
                v~45E2~4500                  => VARCHAR => 45E2~4500
                v~1_000~2_000                => VARCHAR => 1_000~2_000
                v~+4722334455~+4722334456    => VARCHAR => +4722334455~+4722334456
                v~912 345 678~913 345 678    => VARCHAR => 912 345 678~913 345 678
                v~10.100.200.101             => VARCHAR => 10.100.200.101
                v~1.2.10~3.11.12             => VARCHAR => 1.2.10~3.11.12
                v~INF~Nan                    => VARCHAR => INF~Nan
                v~1:30~4:10                  => VARCHAR => 1:30~4:10
                v~0000-00-00~2026-01-31      => VARCHAR => 0000-00-00~2026-01-31
                v~TRUE~false                 => BOOLEAN => true~false
                """);
    }

    @Test
    void keepsEveryDigitOfANumber() {
        assertValues("""
                v~1E-7~2.5e3~1e2                   => DOUBLE => 1e-07~2500.0~100.0
                v~0.30000000000000004~NaN~-inf     => DOUBLE => 0.30000000000000004~nan~-inf
                v~0.10000000000000001~1.000000000000000056e-01 => DOUBLE => 0.1~0.1
                v~9223372036854775807~ -3          => BIGINT => 9223372036854775807~-3
                v~9223372036854775807~9223372036854775808 => DECIMAL(38,0) => 9223372036854775807~9223372036854775808
                v~9007199254740993~0.5             => DECIMAL(38,1) => 9007199254740993.0~0.5
                v~11111111111111.25~99999999999999.99 => DECIMAL(38,2) => 11111111111111.25~99999999999999.99
                v~1234567890123456789012345678901234567890 => VARCHAR => 1234567890123456789012345678901234567890
                """);
        assertValues("""
                v~1E-7~0E-10~+02.50  => DECIMAL(20,10) => 0.0000001000~0.0000000000~2.5000000000
                v~1E-11              => error => "1E-11"
                v~0x10               => error => "0x10"
                v;w~1.234,5;x        => DECIMAL(20,10) => 1234.5000000000
                """, new Column("v", "DECIMAL(20,10)"));
        assertValues("v~\"[1, 2.5]\" => error => is not a INTEGER[]", new Column("v", "INTEGER[]"));
    }

    @Test
    void readsSeparatorsThatTheFileShows() {
        assertValues("""
                v;w~7,5;a~10,25;b               => DOUBLE => 7.5~10.25
                v;w~1.234,5;a~-12;b             => DOUBLE => 1234.5~-12.0
                v;w~1 234,5;a                   => DOUBLE => 1234.5
                v;w~1'234.5;a                   => DOUBLE => 1234.5
                v;w~1.234.567;a~2.000;b         => BIGINT => 1234567~2000
                v,w~"2,500",a~"3,000,000",b     => BIGINT => 2500~3000000
                v,w~"12,34,567.5",a             => DOUBLE => 1234567.5
                v;w~1,250;0,5                   => DOUBLE => 1.25
                v;w~1.250;0,5                   => BIGINT => 1250
                v,w~"1,250",0.5                 => BIGINT => 1250
                v,w~1.250,a                     => DOUBLE => 1.25
                v,w~"1,2,3",a~"4,5",b           => VARCHAR => 1,2,3~4,5
                v,w~7,"1,250"                   => BIGINT => 7
                v,w~"1,250",a~980,b             => error => decimal_separator
                v;w~1.250;a                     => error => decimal_separator
                v;w~1.5;a~2,5;b                 => error => inconsistent
                """);
    }

    @Test
    void readsEachFileInItsOwnNotation() {
        fixture.writeFile("t/a.csv", "v;day\n1.234,5;31.01.2026\n");
        fixture.writeFile("t/b.csv", "v,day\n\"2,345.5\",02/28/2026\n");
        fixture.writeFile("t/c.csv", "v,day\n3,03/04/2026\n");

        assertThat(fixture.readTable(fixture.defineTable("t", Map.of())))
                .containsExactly(
                        "v DOUBLE, day DATE", "(1234.5, 2026-01-31)", "(2345.5, 2026-02-28)", "(3.0, 2026-03-04)");
    }

    @Test
    void keepsThePrecisionAndZoneOfTimestamps() {
        assertValues("""
                v~2026-01-31~2026-02-01T10:30              => TIMESTAMP => 2026-01-31 00:00:00~2026-02-01 10:30:00
                v~2026-01-31 10:00:00.123456789            => TIMESTAMP_NS => 2026-01-31 10:00:00.123456789
                v~2026-01-31T10:00:00Z~2026-01-31T10:00:00.5+03:00 => TIMESTAMP WITH TIME ZONE => 2026-01-31 11:00:00+01~2026-01-31 08:00:00.5+01
                v~2026-01-31T10:00:00.123456789Z           => TIMESTAMPTZ_NS => 2026-01-31 11:00:00.123456789+01
                v~1/31/2026 3:04 PM~2/1/2026               => TIMESTAMP => 2026-01-31 15:04:00~2026-02-01 00:00:00
                v,w~02.03.2026,31.12.2026                  => DATE => 2026-03-02
                v~09:30~23:59:59                           => TIME => 09:30:00~23:59:59
                """);
        assertValues("""
                v~2026-01-31 10:00:00.123456789 => error => 123456789
                v~2026-01-31 10:00:00 PM        => error => PM
                """, new Column("v", "TIMESTAMP"));
    }

    @Test
    void findsTheOnlyPreciseValueAmongMany() {
        fixture.writeFile(
                "t.csv",
                "at,n\n" + "2026-01-31 10:00:00.123456000,1000000000000000000\n".repeat(2000)
                        + "2026-01-31 10:00:00.123456789,9999999999999999999\n");

        assertThat(fixture.readTable(fixture.defineTable("t.csv", Map.of())))
                .startsWith("at TIMESTAMP_NS, n DECIMAL(38,0)")
                .endsWith("('2026-01-31 10:00:00.123456789', 9999999999999999999)");
    }

    @Test
    void givesAColumnWithoutValuesNoType() {
        fixture.writeFile("t.csv", "id,rebate\n1,\n");
        fixture.writeFile("t/day=1/a.csv", "id,rebate\n1,\n");
        fixture.writeFile("t/day=2/a.csv", "id,rebate\n2,5\n");
        fixture.writeFile("t/day=3/a.csv", "id,rebate\n3,\n");

        assertThat(readColumn(fixture.defineTable("t.csv", Map.of()), "rebate"))
                .containsExactly("rebate \"NULL\"", "NULL");
        assertThat(readColumn(fixture.defineTable("t", Map.of()), "rebate"))
                .containsExactly("rebate BIGINT", "5", "NULL", "NULL");
    }

    @Test
    void rejectsValuesAfterTheSampleThatWouldChange() {
        String row = "1,1,0.5,0.5,0.5,true,13/01/2026," + "x".repeat(4000) + "\n";
        fixture.writeFile(
                "t.csv",
                "a,b,c,d,e,f,g,padding\n" + row.repeat(9000) + "0x1F,12E3,01.5,1_0,9007199254740993,F,13/01/26,x\n");
        fixture.maxPartitionBytes = 1 << 20;

        for (String column : List.of("a", "b", "c", "d", "e", "f", "g")) {
            TableFixture.TestScan scan = fixture.planScan(
                    fixture.defineTable(TableFixture.Access.IN_PLACE, "t.csv"), column, List.of(), List.of());
            SplitRelation lastSplit = scan.fetchSplits(scan.getSplitCount() - 1, scan.getSplitCount());
            assertThatThrownBy(() -> TableFixture.queryRows(scan.session, lastSplit.getRelationSql()))
                    .hasMessageContaining("in column \"" + column + "\" is not a");
        }
    }
}
