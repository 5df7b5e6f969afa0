package dev.adaptivequery.connector.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UnsupportedFormatsTest extends AbstractTableTest {
    /** The magic bytes of each format around a placeholder for its data. */
    private static final Map<String, String> CONTENT_BY_FORMAT =
            Map.of("ORC", "ORC\n\6stripes\3ORC\27", "Avro", "Obj\1\2\26avro.schema\14\"long\"\0sync");

    private void assertRejected(TableSource table, String format) {
        assertFails(() -> fixture.readTable(table), FailureReason.InvalidInput, "the " + format + " format", "Convert");
    }

    @ParameterizedTest
    @EnumSource
    void rejectsByMagicBytes(Access access) {
        CONTENT_BY_FORMAT.forEach((format, content) -> {
            for (String name : List.of("000000_0", "p=1/a.parquet")) {
                fixture.writeFile(format + "/" + name, content);
                assertRejected(fixture.defineTable(access, format + "/" + name), format);
            }
            Location location =
                    fixture.defineTable(access, format + "/000000_0").location();
            for (TableFormat declared : List.of(TableFormat.CSV, TableFormat.JSON)) {
                assertRejected(new TableSource("t", location, declared, Map.of(), List.of()), format);
            }
        });
    }

    @Test
    void rejectsByExtension() {
        Map.of("a.zstd.orc", "ORC", "a.avro.gz", "Avro").forEach((name, format) -> {
            fixture.writeFile(name, "\0\0 compressed");
            assertRejected(fixture.defineTable(name, Map.of()), format);
        });
    }

    @Test
    void readsTextThatStartsLikeOrc() {
        fixture.writeFile("a.csv", "ORCID,papers\nx,1\n");
        assertThat(fixture.readTable(fixture.defineTable("a.csv", Map.of()))).endsWith("(x, 1)");
    }
}
