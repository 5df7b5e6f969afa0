package dev.adaptivequery.connector.files.parquet;

import static dev.adaptivequery.connector.files.parquet.ParquetEditor.PARQUET_MR;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.SPARK_SCHEMA;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.SPARK_VERSION;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.editFooter;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.encodeDouble;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.findElement;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.getChunks;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.replaceBytes;
import static dev.adaptivequery.connector.files.parquet.ParquetEditor.setWriter;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.AbstractTableTest;
import dev.adaptivequery.connector.files.TableFixture;
import dev.adaptivequery.connector.files.TableFixture.Access;
import dev.adaptivequery.connector.spi.ScanRequest.Comparison;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.BsonType;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Files whose meaning depends on their writer. The fixture's time zone is Europe/Berlin. */
class ParquetWritersTest extends AbstractTableTest {
    private static final String INT96 = "write_timestamp_as_int96 true";

    /** {@code s: duration[s], ms: list<duration[ms]>, ns: duration[ns]}, as pyarrow serializes it. */
    private static final String ARROW_DURATIONS = """
            //////gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAMAAACYAAAAMAAAAAQAAACE////AAABEhAA\
            AAAUAAAABAAAAAAAAAACAAAAbnMAAHb///8AAAMArP///wAAAQwUAAAAGAAAAAQAAAABAAAAEAAAAAIAAABtcwAA2P///9T///8AAAES\
            EAAAABwAAAAEAAAAAAAAAAQAAABpdGVtAAAAAAQABAAEAAAAEAAUAAgABgAHAAwAAAAQABAAAAAAAAESEAAAABgAAAAEAAAAAAAAAAEA\
            AABzAAYACAAGAAYAAAAAAAAAAAAAAA==""";

    /** {@code seen: timestamp[us]}, without a time zone. */
    private static final String ARROW_LOCAL_TIMESTAMP = """
            /////3gAAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAEAAAAUAAAAEAAUAAgABgAHAAwAAAAQABAA\
            AAAAAAEKEAAAABwAAAAEAAAAAAAAAAQAAABzZWVuAAAGAAgABgAGAAAAAAACAAAAAAA=""";

    private TableFixture.TestScan planScan(Access access, String columns, Comparison... comparisons) {
        return fixture.planScan(fixture.defineTable(access, "t"), columns, List.of(), List.of(comparisons));
    }

    private void assertRows(Access access, String columns, String expectedQuery) {
        assertThat(planScan(access, columns).readRows(1)).isEqualTo(fixture.queryExpectedRows(expectedQuery));
    }

    @ParameterizedTest
    @EnumSource
    void readsInt96AsInstantsBesideMicroseconds(Access access) {
        String row = "SELECT %1$s AS seen, [{'at': %1$s}, NULL] AS visits";
        String local = row.formatted("TIMESTAMP '2026-03-01 23:30:00'");
        String instant = row.formatted("TIMESTAMPTZ '2026-03-01 23:30:00+00'");
        setWriter(fixture.writeQueryResult("t/int96.parquet", local, INT96), PARQUET_MR, SPARK_VERSION, "4.1.0");
        fixture.writeQueryResult("t/micros.parquet", instant);
        editFooter(fixture.writeQueryResult("t/converted-type.parquet", local), footer -> {
            footer.setCreated_by("parquet-mr version 1.10.1");
            footer.getSchema().forEach(SchemaElement::unsetLogicalType);
        });

        assertRows(access, "*", String.join(" UNION ALL ", instant, instant, instant));
    }

    @Test
    void keepsTheLocalTimesThatArrowWroteAsInt96() {
        String row = "SELECT TIMESTAMP '2026-03-01 23:30:00' AS seen";
        setWriter(
                fixture.writeQueryResult("t/a.parquet", row, INT96),
                "parquet-cpp-arrow",
                "ARROW:schema",
                ARROW_LOCAL_TIMESTAMP);

        assertRows(Access.FETCHED, "*", row);
    }

    /** Spark in Paris stores 1500-06-15 ten days later, and applies +01:00 in place of the local mean time. */
    @ParameterizedTest
    @EnumSource
    void rebasesSparksHybridCalendar(Access access) {
        String row = "SELECT DATE '%1$s' AS day, MAP {DATE '%1$s': {'at': [%2$s]}} AS nested, %2$s AS seen";
        String stored = row.formatted("1500-06-25", "TIMESTAMPTZ '1500-06-25 11:00:00+00'");
        String storedInt96 = row.formatted("1500-06-15", "TIMESTAMP '1500-06-25 11:00:00'");
        String written = row.formatted("1500-06-15", "TIMESTAMPTZ '1500-06-15 11:50:39+00'");
        String modern = row.formatted("1582-10-15", "TIMESTAMPTZ '1900-01-01 00:00:00+00'");
        String zoneKey = "org.apache.spark.timeZone";
        setWriter(
                fixture.writeQueryResult("t/legacy.parquet", stored + " UNION ALL " + modern),
                PARQUET_MR,
                SPARK_VERSION,
                "4.1.0",
                "org.apache.spark.legacyDateTime",
                "",
                zoneKey,
                "Europe/Paris");
        setWriter(
                fixture.writeQueryResult("t/int96.parquet", storedInt96, INT96),
                PARQUET_MR,
                SPARK_VERSION,
                "3.5.0",
                "org.apache.spark.legacyINT96",
                "",
                zoneKey,
                "Europe/Paris");
        setWriter(fixture.writeQueryResult("t/current.parquet", written), PARQUET_MR, SPARK_VERSION, "3.0.0");

        assertRows(access, "*", String.join(" UNION ALL ", written, written, written, modern));
    }

    @Test
    void rebasesSpark2InTheQuerysTimeZoneAndPrunesOnlyByModernValues() {
        String stored = "SELECT DATE '0001-01-01' - 2 AS day, TIMESTAMP '1880-05-01 11:00:00' AS seen";
        String written = "SELECT DATE '0001-01-01' AS day, TIMESTAMPTZ '1880-05-01 11:06:32+00' AS seen";
        setWriter(fixture.writeQueryResult("t/a.parquet", stored, INT96), PARQUET_MR, SPARK_VERSION, "2.4.8");
        setWriter(fixture.writeQueryResult("t/b.parquet", stored, INT96), PARQUET_MR, SPARK_SCHEMA, "{}");
        setWriter(
                fixture.writeQueryResult("t/c.parquet", "SELECT DATE '1500-06-25' AS day"),
                PARQUET_MR,
                SPARK_SCHEMA,
                "{}");
        setWriter(
                fixture.writeQueryResult("t/d.parquet", "SELECT DATE '2026-01-01' AS day"),
                PARQUET_MR,
                SPARK_SCHEMA,
                "{}");

        assertThat(planScan(Access.FETCHED, "*", new Comparison("day", "<=", List.of("DATE '1500-06-15'")))
                        .readRows(1))
                .isEqualTo(fixture.queryExpectedRows(
                        written + " UNION ALL " + written + " UNION ALL SELECT DATE '1500-06-15', NULL"));
    }

    @ParameterizedTest
    @EnumSource
    void readsSparksIntervals(Access access) {
        String schema = """
                {"type": "struct", "fields": [{"name": "term", "type": "interval year to month"},
                  {"name": "delays", "type": {"type": "map", "keyType": "long", "valueType": "interval day to second"}}]}""";
        Path file =
                fixture.writeQueryResult("t/a.parquet", "SELECT -14 AS term, MAP {7::BIGINT: 90000000001} AS delays");
        setWriter(file, PARQUET_MR, SPARK_VERSION, "4.1.0", SPARK_SCHEMA, schema);

        assertRows(
                access,
                "*",
                "SELECT to_months(-14) AS term, MAP {7::BIGINT: INTERVAL '1 day 01:00:00.000001'} AS delays");
    }

    @Test
    void rejectsAnOldTimestampWhoseLegacyOffsetIsUnknown() {
        String modern = "SELECT TIMESTAMPTZ '1900-01-01 00:00:00+00' AS modern";
        Path file = fixture.writeQueryResult("t/a.parquet", modern + ", TIMESTAMPTZ '1880-01-01' AS old");
        setWriter(file, PARQUET_MR, SPARK_VERSION, "2.4.8", "org.apache.spark.timeZone", "Asia/Almaty");

        assertRows(Access.FETCHED, "modern", modern);
        assertFails(
                () -> planScan(Access.FETCHED, "old").readRows(1),
                FailureReason.InvalidInput,
                "column old",
                "Asia/Almaty");
    }

    /** The bytes are an empty variant dictionary and the 8-bit integer 7. */
    @Test
    void readsTheUnannotatedVariantsOfSpark() {
        String schema = """
                {"type": "struct", "fields": [{"name": "top", "type": "variant"},
                  {"name": "nested", "type": {"type": "array", "elementType": "variant"}}]}""";
        Path file = fixture.writeQueryResult(
                "t/a.parquet",
                "SELECT {'value': unhex('0c07'), 'metadata': unhex('010000')} AS top, [top, NULL] AS nested");
        setWriter(file, PARQUET_MR, SPARK_VERSION, "4.0.0", SPARK_SCHEMA, schema);

        assertRows(Access.FETCHED, "*", "SELECT 7::VARIANT AS top, ['7'::JSON, NULL] AS nested");
    }

    @Test
    void readsArrowsDurations() {
        Path file = fixture.writeQueryResult(
                "t/a.parquet", "SELECT 90000::BIGINT AS s, [-1500::BIGINT, NULL] AS ms, 1001::BIGINT AS ns");
        setWriter(file, "parquet-cpp-arrow", "ARROW:schema", ARROW_DURATIONS);

        assertRows(Access.FETCHED, "s, ms", "SELECT to_hours(25) AS s, [to_milliseconds(-1500), NULL] AS ms");
        assertFails(
                () -> planScan(Access.FETCHED, "ns").readRows(1), FailureReason.InvalidInput, "column ns", "BIGINT");
        assertThat(fixture.readTable(fixture.defineTable("t", Map.of(), new Column("ns", "BIGINT"))))
                .containsExactly("ns BIGINT", "(1001,)");
    }

    @ParameterizedTest
    @EnumSource
    void readsTwoLevelLists(Access access) {
        String rows = "SELECT * FROM (VALUES (['a', NULL]), ([]), (NULL)) AS rows(items)";
        for (String name : List.of("array", "items_tuple")) {
            editFooter(fixture.writeQueryResult("t/" + name + ".parquet", rows), footer -> {
                findElement(footer, "list").setName(name);
                findElement(footer, "element").setName("sku");
            });
        }

        assertRows(access, "*", "SELECT [{'sku': sku} FOR sku IN items] AS items FROM (" + rows + "), range(2)");
    }

    @ParameterizedTest
    @EnumSource
    void readsAnUnknownLogicalTypeAsItsPhysicalType(Access access) throws IOException {
        String row = "SELECT 'note'::BLOB AS note";
        Path file = fixture.writeQueryResult("t/a.parquet", row);
        editFooter(file, footer -> findElement(footer, "note").setLogicalType(LogicalType.BSON(new BsonType())));
        // The union's member 13 becomes member 9, which the format does not define.
        replaceBytes(file, HexFormat.of().parseHex("dc0000"), HexFormat.of().parseHex("9c0000"));

        assertRows(access, "*", row);
    }

    @ParameterizedTest
    @EnumSource
    void rejectsAnInvalidColumnOnlyWhenItIsRead(Access access) {
        Path file = fixture.writeQueryResult("t/a.parquet", "SELECT 1 AS id, 1.5::DOUBLE AS broken");
        editFooter(file, footer -> findElement(footer, "broken").setConverted_type(ConvertedType.DATE));

        assertRows(access, "id", "SELECT 1 AS id");
        assertFails(() -> planScan(access, "broken"), FailureReason.InvalidInput, "a.parquet", "column broken");
    }

    @Test
    void fetchesTheBytesThatOldParquetMrOmitsFromChunkSizes() {
        String rows = "SELECT 'name ' || hash(i) % 5 AS name, i AS id FROM range(1000) AS rows(i)";
        editFooter(fixture.writeQueryResult("t/a.parquet", rows, "COMPRESSION uncompressed"), footer -> {
            footer.setCreated_by("parquet-mr");
            ColumnMetaData chunk = getChunks(footer).getFirst();
            chunk.setTotal_compressed_size(chunk.getTotal_compressed_size() - 14);
        });

        assertRows(Access.FETCHED, "name", "SELECT name FROM (" + rows + ")");
    }

    @ParameterizedTest
    @EnumSource
    void ignoresStatisticsThatAreNotBounds(Access access) throws IOException {
        Path file = fixture.writeQueryResult("t/a.parquet", """
                SELECT * FROM (VALUES (1, 'Málaga', 1.27::DECIMAL(20, 2), 1::UINTEGER, 1::DOUBLE, 'NaN'::DOUBLE),
                    (2, 'Madrid', 1.28, 4294967295, 'NaN', 1), (3, 'Oslo', 1.27, 1, 2, 2))
                    AS rows(id, city, price, serial, ratio, nan_first)""", "DICTIONARY_SIZE_LIMIT 0");
        editFooter(file, footer -> {
            footer.setCreated_by("parquet-mr version 1.8.3");
            List<ColumnMetaData> chunks = getChunks(footer);
            Statistics price = chunks.get(2).getStatistics();
            Statistics serial = chunks.get(3).getStatistics();
            chunks.get(1)
                    .setStatistics(
                            new Statistics().setMin("Málaga".getBytes(UTF_8)).setMax("Oslo".getBytes(UTF_8)));
            chunks.get(2)
                    .setStatistics(new Statistics().setMin(price.getMax_value()).setMax(price.getMin_value()));
            chunks.get(3)
                    .setStatistics(
                            new Statistics().setMin(serial.getMax_value()).setMax(serial.getMin_value()));
            chunks.get(4)
                    .setStatistics(
                            new Statistics().setMin_value(encodeDouble(1)).setMax_value(encodeDouble(2)));
            chunks.get(5)
                    .setStatistics(new Statistics()
                            .setMin_value(encodeDouble(Double.NaN))
                            .setMax_value(encodeDouble(Double.NaN)));
        });
        ParquetEditor.copyStatisticsToPages(file);
        Map<String, String> idsByFilter = Map.of(
                "city IN (SELECT 'Madrid' FROM range(2))",
                "2",
                "city = 'Madrid'",
                "2",
                "price = 1.28",
                "2",
                "serial > 5",
                "2",
                "isnan(ratio)",
                "2",
                "ratio < 5",
                "1,3",
                "nan_first < 2",
                "2");
        TableFixture.TestScan scan = planScan(access, "*", new Comparison("city", "=", List.of("'Madrid'")));
        String relation = scan.fetchSplits(0, 1).getRelationSql();

        idsByFilter.forEach((filter, ids) -> assertThat(scan.session.query(
                        "SELECT string_agg(id, ',' ORDER BY id) FROM (" + relation + ") WHERE " + filter,
                        row -> row.getString(1)))
                .as(filter)
                .containsExactly(ids));
        assertThat(scan.session.query("SELECT max(ratio) FROM (" + relation + ")", row -> row.getDouble(1)))
                .containsExactly(Double.NaN);
    }

    @Test
    void readsFilesWithValidStatisticsInPlace() {
        Path file = fixture.writeQueryResult(
                "t/a.parquet",
                "SELECT 'a' AS name, 1.5::DECIMAL(30, 2) AS price, 2.5::DOUBLE AS ratio, DATE '2026-01-01' AS day");

        assertThat(planScan(Access.IN_PLACE, "*").fetchSplits(0, 1).getRelationSql())
                .contains(file.toString());
    }

    @ParameterizedTest
    @EnumSource
    void readsDecimalsOfOver38DigitsExactlyOrFails(Access access) {
        List<String> values = List.of(
                "99999999999999999999.999999999999999999", "-99999999999999999999.999999999999999999", "-0.01", "0");
        String list = values.stream()
                .map(ParquetWritersTest::toBigNumericSql)
                .toList()
                .toString();
        Path file = fixture.writeQueryResult(
                "t/a.parquet",
                "SELECT list_append(%s, NULL) AS amounts, %s AS tiny, %s AS huge"
                        .formatted(list, toBigNumericSql("1E-19"), toBigNumericSql("1E+30")));
        editFooter(
                file,
                footer -> List.of("element", "tiny", "huge")
                        .forEach(name -> findElement(footer, name)
                                .setConverted_type(ConvertedType.DECIMAL)
                                .setPrecision(76)
                                .setScale(38)));

        assertRows(
                access, "amounts", "SELECT '[" + String.join(", ", values) + ", NULL]'::DECIMAL(38, 18)[] AS amounts");
        for (String column : List.of("tiny", "huge")) {
            assertFails(
                    () -> planScan(access, column).readRows(1),
                    FailureReason.InvalidInput,
                    "column " + column,
                    "DECIMAL(76,38)");
        }
        assertThat(fixture.readTable(fixture.defineTable(
                        "t", Map.of(), new Column("tiny", "DECIMAL(20,19)"), new Column("huge", "DECIMAL(38,0)"))))
                .endsWith("(0.0000000000000000001, 1000000000000000000000000000000)");
    }

    private static String toBigNumericSql(String value) {
        return "unhex('"
                + HexFormat.of()
                        .formatHex(new BigDecimal(value)
                                .setScale(38)
                                .unscaledValue()
                                .toByteArray()) + "')";
    }
}
