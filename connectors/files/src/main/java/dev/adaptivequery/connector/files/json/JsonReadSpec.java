package dev.adaptivequery.connector.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.MapMaker;
import dev.adaptivequery.connector.files.LocalSplitFile;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.json.JsonMapping.FieldMapping;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.connector.files.text.TextReadSpec;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How DuckDB reads the JSON files of a scan that have the same layout.
 *
 * @param record maps a record to the projected columns
 */
public record JsonReadSpec(
        @JsonProperty("record") JsonMapping.ObjectMapping record,
        @JsonProperty("declared") boolean declared,
        @JsonProperty("layout") JsonLayout layout,
        @JsonProperty("options") ReaderOptions options,
        @JsonProperty("compression") Compression compression)
        implements TextReadSpec {
    private static final Pattern MALFORMED_RECORD =
            Pattern.compile("(?s)Malformed JSON in file .*? in (?:line|record/value) (\\d+): (.*?)\\.?\\s*(?:Try .*)?");

    /** Validation and SQL generation share one scan of each local file. The keys are compared by identity. */
    private static final Map<LocalSplitFile, JsonScanResult> SCAN_RESULTS =
            new MapMaker().weakKeys().makeMap();

    @Override
    public List<ReaderCall> createReaderCalls(List<LocalSplitFile> localFiles) {
        JsonScanResult scanResult =
                localFiles.stream().map(this::getScanResult).reduce(JsonScanResult.NO_CHECKS, JsonScanResult::merge);
        JsonSql sql = new JsonSql(record, scanResult.requiresNumberQuoting(), scanResult.nativeTypes());
        String readerArguments = "%s, format = '%s'%s%s"
                .formatted(
                        Sql.quoteLiteralList(
                                localFiles.stream().map(LocalSplitFile::path).toList()),
                        layout.getReaderFormat(),
                        options.toSqlArguments(List.of("maximum_object_size")),
                        compression.toReaderArguments());
        Map<String, String> expressions =
                record.fields().stream().collect(toMap(FieldMapping::name, sql::buildColumnExpression));
        return List.of(new ReaderCall(localFiles, sql.buildFromClause(readerArguments), expressions));
    }

    private JsonScanResult getScanResult(LocalSplitFile localFile) {
        if (record.fields().isEmpty() && !record.closed()) {
            return JsonScanResult.NO_CHECKS;
        }
        return SCAN_RESULTS.computeIfAbsent(
                localFile, _ -> JsonScanner.scanFile(localFile.path(), compression, record));
    }

    /** SQL checks each scalar as it converts it. Unknown keys and nested structure need a separate pass. */
    @Override
    public void validateLocalFile(LocalSplitFile localFile, ObjectStore store) {
        TextReadSpec.super.validateLocalFile(localFile, store);
        if (getScanResult(localFile).requiresValidation()) {
            describeViolation(localFile, store, null).ifPresent(description -> {
                throw FileFailures.createInvalidInput(localFile.file().object(), description);
            });
        }
    }

    @Override
    public RedactableText describeFailure(EngineException failure, LocalSplitFile localFile, ObjectStore store) {
        String summary = FileFailures.summarizeError(failure);
        Matcher malformed = MALFORMED_RECORD.matcher(summary);
        if (!malformed.matches()) {
            return describeViolation(
                            localFile,
                            store,
                            ValueParser.InvalidValue.fromMessage(summary).orElse(null))
                    .orElse(TextFailures.describeEngineError(summary, localFile));
        }
        // DuckDB counts records, not lines, and reports the number after that of a malformed one.
        long recordNumber = Long.parseLong(malformed.group(1)) - 1;
        String position = layout == JsonLayout.LINES
                ? TextFailures.formatLine(findLineNumber(recordNumber, localFile.path()), localFile, store)
                : "record " + recordNumber;
        return RedactableText.ofSafe(position + " is not valid JSON: ").appendUnsafe(malformed.group(2) + ".");
    }

    private Optional<RedactableText> describeViolation(
            LocalSplitFile localFile, ObjectStore store, ValueParser.@Nullable InvalidValue invalidValue) {
        return JsonValidator.findViolation(localFile.path(), compression, record, invalidValue)
                .map(violation -> RedactableText.ofSafe(
                                "in " + TextFailures.formatLine(violation.lineNumber(), localFile, store) + ", ")
                        .append(violation.description())
                        .appendSafe(
                                ". " + requireNonNullElse(violation.advice(), TextFailures.getTypeAdvice(declared))));
    }

    private long findLineNumber(long recordNumber, Path file) {
        try (InputStream stored = Files.newInputStream(file);
                BufferedReader text = compression.openReader(stored, UTF_8)) {
            long lineNumber = 0;
            long recordCount = 0;
            for (String line = text.readLine(); line != null && recordCount < recordNumber; line = text.readLine()) {
                lineNumber++;
                recordCount += line.isBlank() ? 0 : 1;
            }
            return lineNumber;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
