package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.BIGINT;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.connector.files.json.JsonMapping.FieldMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ObjectMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ScalarMapping;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.NumberSyntax;
import dev.adaptivequery.connector.files.text.TemporalFormat;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.types.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In the JSON, {@code '} stands for a double quote. */
class JsonScannerTest {
    private static final ObjectMapping RECORD =
            new ObjectMapping(List.of(createField("id", BIGINT), createField("ratio", DOUBLE)), false);

    @TempDir
    Path directory;

    private static FieldMapping createField(String name, Type type) {
        ValueParser parser = new ValueParser(type, false, NumberSyntax.PLAIN, TemporalFormat.ISO);
        return new FieldMapping(name, List.of(name), List.of(), new ScalarMapping(parser));
    }

    private JsonScanResult scanText(String json) throws IOException {
        return JsonScanner.scanFile(
                Files.writeString(directory.resolve("file"), json.replace('\'', '"')), Compression.NONE, RECORD);
    }

    @Test
    void requiresNoChecksWhereverTheBufferEnds() throws IOException {
        String json =
                "{'note': 'é\\'ID\\': \\\\', 'ratio': 0.30000000000000004, 'x': [{'ID': 1}, []], 'i\\u0064': -7, 'ID': null}";
        for (int offset = 0; offset <= json.length() + 1; offset++) {
            assertThat(scanText(" ".repeat((64 << 10) - offset) + json + json))
                    .as("offset %d", offset)
                    .isEqualTo(JsonScanResult.NO_CHECKS);
        }
        assertThat(scanText("\uFEFF[{'note': '" + "x".repeat(300_000) + "'}, null]"))
                .isEqualTo(JsonScanResult.NO_CHECKS);
    }

    @Test
    void acceptsAnyWhitespaceAndKeyOrder() throws IOException {
        assertThat(
                        scanText(
                                "{'id':1,'ratio':2}{'id': 1 ,'ratio':\n-2.5 }{ 'ratio' : 1e3, 'id'\t:null,}{ }{'id':1,'ratios':'x'}"))
                .isEqualTo(JsonScanResult.NO_CHECKS);
    }

    @Test
    void requiresTheCheckThatAValueNeeds() throws IOException {
        for (String json : List.of("{'Id': 1}", "{'id': 1, 'i\\u0064': 2}", "{'id': [1]}", "{'id': 1", "7\n")) {
            assertThat(scanText("{'id': 1}\n" + json).requiresValidation())
                    .as(json)
                    .isTrue();
        }
        for (String value : List.of("1.5", "'0x1F'", "true", "9223372036854775808")) {
            assertThat(scanText("{'id': " + value + "}").nativeTypes())
                    .as(value)
                    .contains(DOUBLE)
                    .doesNotContain(BIGINT);
        }
        for (String value : List.of("99999999999999.99", "9007199254740993.0", "1e-400", "-1e400")) {
            assertThat(scanText("{'ratio': " + value + "}").requiresNumberQuoting())
                    .as(value)
                    .isTrue();
        }
    }

    @Test
    void acceptsOnlyNumbersThatTheNearestDoubleRoundsTo() {
        Random random = new Random(1);
        for (int iteration = 0; iteration < 10_000; iteration++) {
            BigDecimal number = BigDecimal.valueOf(random.nextLong(1L << 50, 1L << 56), random.nextInt(1, 20));
            byte[] text = number.toPlainString().getBytes(UTF_8);
            BigDecimal rounded = new BigDecimal(number.doubleValue()).setScale(number.scale(), RoundingMode.HALF_EVEN);
            boolean shortest = BigDecimal.valueOf(number.doubleValue()).compareTo(number) == 0;

            if (JsonNumbers.isPrintedDouble(text, 0, text.length)) {
                assertThat(shortest || rounded.compareTo(number) == 0)
                        .as("%s", number)
                        .isTrue();
            } else {
                assertThat(shortest).as("%s", number).isFalse();
            }
        }
    }
}
