package dev.adaptivequery.connector.files.csv;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.text.SampleSize;
import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.connector.files.text.TextReader;
import dev.adaptivequery.connector.files.text.ValueGrammar;
import dev.adaptivequery.connector.files.text.ValueProfile;
import dev.adaptivequery.connector.files.text.ValueProfiler;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Reads the start of a CSV file to detect its layout and profile its columns. */
record CsvSampler(ObjectStore store, ReaderOptions options, List<Column> declared, ValueGrammar grammar) {
    /** Stops a file without line breaks, or with a quote that is never closed, from exhausting the heap. */
    static final int MAX_LINE_LENGTH = 64 << 20;

    private static final int LAYOUT_LINE_COUNT = 100;

    /** Returns empty if the file has no records. */
    Optional<CsvSample> sampleFile(StoredObject file, long minCharacterCount) {
        List<String> escapes = options.get("escape")
                .map(List::of)
                .orElse(CsvWriterKind.of(file)
                        .getEscapeCandidates(options.get("quote").orElse("\"")));
        List<String> problems = new ArrayList<>();
        for (String escape : escapes) {
            try {
                return TextReader.readFile(
                        store,
                        file,
                        options,
                        (text, storedByteCount) -> readSample(
                                file, new LineIterator(text, file), escape, minCharacterCount, storedByteCount));
            } catch (CsvDialect.MalformedRecordException e) {
                problems.add(e.getMessage());
            }
        }
        throw TextFailures.createInvalidFile(file, problems.getFirst());
    }

    /** Returns the profiles of the columns, with the first record's values if that is a row. */
    List<ValueProfile> getProfiles(CsvSample sample, boolean hasHeader) {
        if (hasHeader) {
            return sample.bodyProfiles();
        }
        RowProfiler profiler = new RowProfiler(sample.layout());
        profiler.addRow(sample.layout().firstRecord());
        return Streams.zip(sample.bodyProfiles().stream(), profiler.buildProfiles().stream(), ValueProfile::merge)
                .toList();
    }

    private Optional<CsvSample> readSample(
            StoredObject file,
            LineIterator lines,
            String escape,
            long minCharacterCount,
            LongSupplier storedByteCount) {
        List<String> firstLines = ImmutableList.copyOf(
                Iterators.limit(lines, options.getInt("skip").orElse(0) + LAYOUT_LINE_COUNT));
        Optional<CsvLayout> detected = CsvLayout.detectLayout(file, firstLines, escape, options, declared);
        if (detected.isEmpty()) {
            if (lines.hasNext()) {
                throw TextFailures.createInvalidFile(
                        file,
                        "its first " + firstLines.size()
                                + " lines have no values. Set the option skip to the number of lines above the table.");
            }
            return Optional.empty();
        }
        CsvLayout layout = detected.get();
        CsvRecord first = layout.firstRecord();
        Iterator<CsvRecord> records = layout.getDialect().parseRecords(Iterators.concat(firstLines.iterator(), lines));
        Iterators.advance(records, first.index() + 1);
        Set<String> names = first.getNames();
        RowProfiler profiler = new RowProfiler(layout);
        boolean repeatsFirstRecord = false;
        long rowCount = 0;
        long emptyRowLine = 0;
        // The layout's lines have been read, so all of them count towards the sample.
        for (long lineNumber = 0;
                records.hasNext()
                        && !(lineNumber >= firstLines.size()
                                && SampleSize.isSufficient(rowCount, lines.getCharacterCount(), minCharacterCount)); ) {
            CsvRecord record = records.next();
            lineNumber = record.lineNumber();
            if (isRepetition(record, layout)) {
                repeatsFirstRecord = true;
            } else if (!record.isBlankLine()) {
                if (layout.firstRecordRole() != RecordRole.ROW
                        && names.size() > 1
                        && names.contains(CsvRecord.toName(record.getField(0)))
                        && record.getNames().equals(names)) {
                    throw TextFailures.createInvalidFile(
                            file, "line " + lineNumber + " " + RepeatedHeaderFilter.REORDERED_HEADER_MESSAGE);
                }
                profiler.addRow(record);
                emptyRowLine = record.getWidth() == 0 ? lineNumber : 0;
                rowCount += emptyRowLine > 0 && options.isEnabled("skip_empty_rows") ? 0 : 1;
            }
        }
        SampleSize size =
                new SampleSize(rowCount, lines.getCharacterCount(), storedByteCount.getAsLong(), !records.hasNext());
        return Optional.of(new CsvSample(
                file, size, layout, profiler.buildProfiles(), repeatsFirstRecord, size.complete() ? emptyRowLine : 0));
    }

    private static boolean isRepetition(CsvRecord record, CsvLayout layout) {
        List<String> expected = layout.firstRecord().fields();
        List<String> actual = record.fields();
        return actual.size() == expected.size()
                && actual.subList(1, actual.size()).equals(expected.subList(1, expected.size()))
                && RepeatedHeaderFilter.listFirstFieldSpellings(layout).contains(actual.getFirst());
    }

    private final class RowProfiler {
        private final List<ValueProfiler> profilers;
        private final Set<String> nullStrings;
        private final boolean allowsQuotedNulls;
        private final boolean allowsShortRows;

        RowProfiler(CsvLayout layout) {
            profilers = Stream.generate(() -> new ValueProfiler(grammar))
                    .limit(layout.columnCount())
                    .toList();
            nullStrings = CsvLayout.getNullStrings(layout.options());
            allowsQuotedNulls = !layout.options().isDisabled("allow_quoted_nulls");
            allowsShortRows = options.isEnabled("null_padding");
        }

        /** Ignores a row with the wrong number of fields, on which the scan fails. */
        void addRow(CsvRecord row) {
            List<String> fields = row.fields();
            if (row.getWidth() > profilers.size() || (fields.size() < profilers.size() && !allowsShortRows)) {
                return;
            }
            for (int index = 0; index < Math.min(fields.size(), profilers.size()); index++) {
                ValueProfiler profiler = profilers.get(index);
                if (!profiler.isText()
                        && !(nullStrings.contains(fields.get(index))
                                && (allowsQuotedNulls || !row.quotedFields().get(index)))) {
                    profiler.addField(fields.get(index));
                }
            }
        }

        List<ValueProfile> buildProfiles() {
            return profilers.stream().map(ValueProfiler::buildProfile).toList();
        }
    }
}
