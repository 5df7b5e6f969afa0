package dev.adaptivequery.connector.files.csv;

import com.google.common.collect.MoreCollectors;
import com.google.common.collect.Streams;
import dev.adaptivequery.connector.files.LocalSplitFile;
import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.RedactableText;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites DuckDB's error on a local CSV file so that it names the line in the stored file, and the remedy. */
record CsvErrorTranslator(CsvReadSpec readSpec, LocalSplitFile localFile, ObjectStore store) {
    private static final Pattern INVALID_ROW = Pattern.compile(
            "(?s)CSV Error on Line: (?<record>\\d+)\\n.*?"
                    + "(?:Expected Number of Columns: \\d+ Found: (?<fieldCount>\\d+)|(?<quote>Value with unterminated quote)|Invalid unicode|Maximum line size of (?<maxBytes>\\d+) bytes exceeded)");

    RedactableText describeFailure(EngineException failure) {
        String summary = FileFailures.summarizeError(failure);
        Optional<ValueParser.InvalidValue> invalidValue = ValueParser.InvalidValue.fromMessage(summary);
        if (invalidValue.isPresent()) {
            return describeInvalidValue(invalidValue.get());
        }
        if (summary.contains(RepeatedHeaderFilter.REORDERED_HEADER_MESSAGE)) {
            return RedactableText.ofSafe("a line " + RepeatedHeaderFilter.REORDERED_HEADER_MESSAGE);
        }
        if (summary.contains("state machine")) {
            return RedactableText.ofSafe(findMixedLineEnding()
                    .map(
                            lineNumber -> formatLine(lineNumber)
                                    + " has a different line ending than the lines before it. Use either LF or CRLF throughout.")
                    .orElse("it has a misplaced quote or line break. Check the options quote and escape."));
        }
        Matcher row = INVALID_ROW.matcher(String.valueOf(failure.getMessage()));
        if (!row.find()) {
            return TextFailures.describeEngineError(summary, localFile);
        }
        long recordNumber = Long.parseLong(row.group("record"));
        return RedactableText.ofSafe(formatLine(findLineNumber(record -> record.index() + 1 == recordNumber)
                        .orElse(recordNumber))
                + " " + describeInvalidRow(row));
    }

    private RedactableText describeInvalidValue(ValueParser.InvalidValue value) {
        CsvReadSpec.ProjectedColumn column = readSpec.projectedColumns().stream()
                .filter(candidate -> candidate.name().equals(value.columnName()))
                .collect(MoreCollectors.onlyElement());
        String position = findLineNumber(
                        record -> record.getField(column.index()).equals(value.text()))
                .map(lineNumber -> "in " + formatLine(lineNumber) + ", ")
                .orElse("");
        return RedactableText.ofSafe(position)
                .append(value.describe())
                .appendSafe(". " + TextFailures.getTypeAdvice(column.parser().declared()));
    }

    private String describeInvalidRow(Matcher row) {
        if (row.group("fieldCount") != null) {
            return "has %s values than the table's %d columns."
                    .formatted(
                            Integer.parseInt(row.group("fieldCount")) > readSpec.columnCount() ? "more" : "fewer",
                            readSpec.columnCount());
        }
        if (row.group("quote") != null) {
            boolean endsMidFile = localFile.getStart() + localFile.getByteCount()
                    < localFile.file().object().size();
            return "has a quote that is not closed or not escaped. Check the option escape."
                    + (endsMidFile
                            ? " If that field contains lines that look like rows, set the option parallel to false."
                            : "");
        }
        if (row.group("maxBytes") != null) {
            return "is longer than " + row.group("maxBytes")
                    + " bytes. Raise the option max_line_size, unless a quote is not closed.";
        }
        return "is not " + readSpec.options().getCharset() + " text. Set the option encoding.";
    }

    private String formatLine(long localLineNumber) {
        return TextFailures.formatLine(localLineNumber, localFile, store);
    }

    /** Returns the line of the first record that matches or that is malformed. */
    private Optional<Long> findLineNumber(Predicate<CsvRecord> predicate) {
        try (InputStream stored = Files.newInputStream(localFile.path());
                BufferedReader text = readSpec.compression()
                        .openReader(stored, readSpec.options().getCharset())) {
            return Streams.stream(CsvDialect.of(readSpec.options())
                            .parseRecords(text.lines().iterator()))
                    .filter(predicate)
                    .map(CsvRecord::lineNumber)
                    .findFirst();
        } catch (CsvDialect.MalformedRecordException e) {
            return Optional.of(e.getLineNumber());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<Long> findMixedLineEnding() {
        try (InputStream stored = Files.newInputStream(localFile.path());
                BufferedReader text = readSpec.compression()
                        .openReader(stored, readSpec.options().getCharset())) {
            Set<Boolean> endings = new HashSet<>();
            long lineNumber = 1;
            int previous = 0;
            for (int next = text.read(); next >= 0; previous = next, next = text.read()) {
                if (next == '\n') {
                    if (endings.add(previous == '\r') && endings.size() > 1) {
                        return Optional.of(lineNumber);
                    }
                    lineNumber++;
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
