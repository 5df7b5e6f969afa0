package dev.adaptivequery.connector.files.json;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.text.SampleSize;
import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.connector.files.text.TextReader;
import dev.adaptivequery.connector.files.text.ValueGrammar;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.RedactableText;
import java.io.IOException;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Reads the start of a JSON file to detect its layout and profile its keys. */
record JsonSampler(ObjectStore store, ReaderOptions options, ValueGrammar grammar) {
    /** Accepts what DuckDB accepts, and leaves the size limits to DuckDB's option {@code maximum_object_size}. */
    static final JsonFactory PARSERS = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** Returns empty if the file has no records. */
    Optional<JsonSample> sampleFile(StoredObject file, long minCharacterCount) {
        return TextReader.readFile(store, file, options, (text, storedByteCount) -> {
            try (JsonParser parser = PARSERS.createParser(text)) {
                return readSample(file, parser, minCharacterCount, storedByteCount);
            }
        });
    }

    private Optional<JsonSample> readSample(
            StoredObject file, JsonParser parser, long minCharacterCount, LongSupplier storedByteCount)
            throws IOException {
        JsonProfiler profiler = JsonProfiler.forRecords(grammar);
        long recordCount = 0;
        long startLine = 1;
        long previousEndLine = 0;
        boolean sharesLines = false;
        boolean spansLines = false;
        try {
            boolean array = parser.nextToken() == JsonToken.START_ARRAY;
            if (array) {
                parser.nextToken();
            }
            while (hasRecord(parser)
                    && !SampleSize.isSufficient(
                            recordCount, parser.currentLocation().getCharOffset(), minCharacterCount)) {
                startLine = parser.currentTokenLocation().getLineNr();
                if (!parser.hasToken(JsonToken.START_OBJECT) && !parser.hasToken(JsonToken.VALUE_NULL)) {
                    throw TextFailures.createInvalidFile(
                            file, "the record in line " + startLine + " is not a JSON object.");
                }
                profiler.addValue(parser);
                recordCount++;
                sharesLines |= startLine == previousEndLine;
                previousEndLine = parser.currentTokenLocation().getLineNr();
                spansLines |= startLine != previousEndLine;
                parser.nextToken();
            }
            if (recordCount == 0 && parser.nextToken() == null) {
                return Optional.empty();
            }
            JsonLayout layout = array
                    ? JsonLayout.ARRAY
                    : spansLines ? JsonLayout.MULTILINE : sharesLines ? JsonLayout.CONCATENATED : JsonLayout.LINES;
            SampleSize size = new SampleSize(
                    recordCount,
                    parser.currentLocation().getCharOffset(),
                    storedByteCount.getAsLong(),
                    !hasRecord(parser));
            return Optional.of(new JsonSample(
                    file,
                    size,
                    layout,
                    requireNonNullElse(profiler.buildProfile().members(), JsonProfile.Members.EMPTY)));
        } catch (JsonProcessingException e) {
            // In JSON lines, an incomplete record is noticed only in a later line.
            boolean inSingleLineRecord = recordCount > 0 && !spansLines && startLine > previousEndLine;
            long lineNumber =
                    inSingleLineRecord ? startLine : parser.currentLocation().getLineNr();
            throw FileFailures.createInvalidInput(
                    file,
                    RedactableText.ofSafe("line " + lineNumber + " is not valid JSON: ")
                            .appendUnsafe(e.getOriginalMessage().replaceFirst("(?s)(:| \\(start marker| \\(for ).*", "")
                                    + "."));
        }
    }

    private static boolean hasRecord(JsonParser parser) {
        return parser.hasCurrentToken() && !parser.hasToken(JsonToken.END_ARRAY);
    }
}
