package dev.adaptivequery.connector.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.text.TextSignature;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The dialect of a CSV file, and where its table starts.
 *
 * @param options the table's options, completed with this file's dialect and NULL notation
 * @param firstRecord the header, or else the first row
 * @param titleLines the lines above {@code firstRecord}
 * @param headerBytes an upper bound on the offset at which {@code firstRecord} ends
 */
record CsvLayout(
        ReaderOptions options,
        CsvWriterKind writerKind,
        CsvRecord firstRecord,
        RecordRole firstRecordRole,
        int columnCount,
        List<String> titleLines,
        long headerBytes) {
    /**
     * Returns empty if {@code lines} have no values.
     *
     * @param lines the first lines of the file
     * @throws CsvDialect.MalformedRecordException if no record is valid
     */
    static Optional<CsvLayout> detectLayout(
            StoredObject file, List<String> lines, String escape, ReaderOptions tableOptions, List<Column> declared) {
        Optional<String> hint = CsvDelimiters.findHint(lines);
        int skipCount = Math.max(tableOptions.getInt("skip").orElse(0), hint.isPresent() ? 1 : 0);
        Function<String, List<CsvRecord>> parser =
                delimiter -> createDialect(file, delimiter, escape, tableOptions).parseValidRecords(lines).stream()
                        .skip(skipCount)
                        .filter(not(CsvRecord::isBlankLine))
                        .toList();
        String delimiter = tableOptions
                .get("delim")
                .map(option -> option.equals("\\t") ? "\t" : option)
                .or(() -> hint)
                .orElseGet(() -> CsvDelimiters.detectDelimiter(lines, parser));
        CsvDialect dialect = createDialect(file, delimiter, escape, tableOptions);
        CsvWriterKind writerKind = isHiveText(file, delimiter) ? CsvWriterKind.HIVE : CsvWriterKind.of(file);
        ReaderOptions options = new ReaderOptions(writerKind.getNullOptions())
                .withOverrides(tableOptions.values())
                .withOverrides(dialect.toOptions());

        List<CsvRecord> records = parser.apply(delimiter);
        // Without a header, a record of empty fields is a row of NULLs.
        boolean keepsEmptyRecords = options.isDisabled("header") || writerKind != CsvWriterKind.UNKNOWN;
        List<CsvRecord> candidates = records.stream()
                .filter(record -> keepsEmptyRecords || record.getWidth() > 0)
                .toList();
        if (candidates.isEmpty()) {
            // Reports a malformed record, if that is why there are none.
            dialect.parseRecords(lines.iterator()).forEachRemaining(_ -> {});
            return Optional.empty();
        }
        Set<String> declaredNames =
                declared.stream().map(column -> CsvRecord.toName(column.name())).collect(toSet());
        TitleDetector detector = new TitleDetector(
                file, candidates, new HeaderClassifier(declaredNames, getNullStrings(options), writerKind));
        boolean hasNoTitle = keepsEmptyRecords || options.get("skip").isPresent() || options.isEnabled("null_padding");
        int start = hasNoTitle ? 0 : detector.findTableStart();
        RecordRole role = options.get("header").isEmpty()
                ? detector.classifyRecord(start)
                : options.isEnabled("header") ? RecordRole.HEADER : RecordRole.ROW;
        CsvRecord first = role == RecordRole.ROW && start == 0 ? records.getFirst() : candidates.get(start);

        List<CsvRecord> table = records.subList(records.indexOf(first), records.size());
        List<String> titleLines = List.copyOf(lines.subList(0, (int) first.lineNumber() - 1));
        long headerLength = Stream.concat(titleLines.stream(), first.fields().stream())
                .mapToLong(text -> text.length() + 4L)
                .sum();
        return Optional.of(new CsvLayout(
                options, writerKind, first, role, countColumns(table, options), titleLines, 3 * headerLength));
    }

    private static CsvDialect createDialect(StoredObject file, String delimiter, String escape, ReaderOptions options) {
        String quote = options.get("quote").orElse(isHiveText(file, delimiter) ? "" : "\"");
        return new CsvDialect(
                delimiter,
                quote,
                quote.isEmpty() ? "" : escape,
                options.get("comment").orElse(""));
    }

    private static boolean isHiveText(StoredObject file, String delimiter) {
        CsvWriterKind writerKind = CsvWriterKind.of(file);
        boolean writtenAsCsv = writerKind == CsvWriterKind.ADAPTIVE_QUERY
                || (writerKind == CsvWriterKind.SPARK
                        && file.location().getFileName().contains(".csv"));
        return delimiter.equals(TextSignature.HIVE_DELIMITER) && !writtenAsCsv;
    }

    private static int countColumns(List<CsvRecord> table, ReaderOptions options) {
        if (options.isEnabled("null_padding")) {
            return table.stream()
                    .mapToInt(record -> record.fields().size())
                    .max()
                    .orElseThrow();
        }
        // DuckDB ignores surplus empty fields, so a trailing delimiter in only the header adds no column.
        CsvRecord first = table.getFirst();
        return Math.clamp(
                CsvDelimiters.findCommonFieldCount(table),
                first.getWidth(),
                first.fields().size());
    }

    /** The option {@code nullstr} is one text or a JSON array of texts. */
    static Set<String> getNullStrings(ReaderOptions options) {
        String option = options.get("nullstr").orElse("");
        return option.matches("(?s)\\[\\s*\".*\"\\s*]")
                ? Set.copyOf(List.of(Json.read(option.getBytes(UTF_8), String[].class)))
                : Set.of(option);
    }

    CsvDialect getDialect() {
        return CsvDialect.of(options);
    }
}
