package dev.adaptivequery.connector.files.csv;

import static java.util.function.Predicate.not;

import com.google.common.collect.Iterables;
import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.QueryFailure;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds the record at which a table starts, below any title lines. Lines are skipped only if what follows them is
 * clearly a header.
 *
 * @param records the first records of the file that have a value
 */
record TitleDetector(StoredObject file, List<CsvRecord> records, HeaderClassifier classifier) {
    private static final int MAX_TITLE_RECORDS = 10;
    private static final Pattern PHRASE = Pattern.compile("\\S \\S|\\d");

    /** Returns the index in {@code records} of the header, or else of the first row. */
    int findTableStart() {
        return skipFullWidthTitle(skipNarrowTitle());
    }

    RecordRole classifyRecord(int index) {
        return classifier.classifyRecord(records.get(index), getBody(index));
    }

    /** A header names every column that has values, so the records above the first one of that width are a title. */
    private int skipNarrowTitle() {
        int fieldCount = CsvDelimiters.findCommonFieldCount(records);
        int width = records.stream()
                .filter(record -> record.fields().size() == fieldCount)
                .mapToInt(CsvRecord::getWidth)
                .max()
                .orElse(0);
        int index = Iterables.indexOf(records, record -> record.getWidth() >= width);
        if (index == 0) {
            return 0;
        }
        RecordRole role = classifyRecord(index);
        if (role == RecordRole.HEADER || (role == RecordRole.UNKNOWN && followsBlankLine(index))) {
            return index;
        }
        if (role == RecordRole.ROW && records.getFirst().fields().size() == fieldCount) {
            // The first record merely ends in empty fields.
            return 0;
        }
        throw createFailure(
                "line %d has fewer values than line %d, and could be a title or a part of the table. Set the option skip to the number of lines above the table, or delim if it has one column.",
                0, index);
    }

    /** A title with as many fields as the table shows in a second header that follows it. */
    private int skipFullWidthTitle(int start) {
        int end = Math.min(records.size() - 1, start + MAX_TITLE_RECORDS);
        int next = IntStream.range(start + 1, end)
                .filter(index -> followsBlankLine(index) && !followsBlankLine(index + 1))
                .findFirst()
                .orElse(start + 1);
        if (next >= end
                || records.get(next).getNames().equals(records.get(start).getNames())) {
            return start;
        }
        if (records.get(next).getWidth() < records.get(start).getWidth() && !resemblesSecondHeader(start, next)) {
            return start;
        }
        RecordRole role = classifyRecord(next);
        boolean separated = followsBlankLine(next) && !followsBlankLine(next + 1);
        List<CsvRecord> fullWidthRecords = records.subList(start, next).stream()
                .filter(record ->
                        record.fields().size() == records.get(next).fields().size()
                                && !isSentence(record, records.get(next)))
                .toList();
        boolean hasSeveralColumns = records.get(start).fields().size() > 1;
        if (role == RecordRole.HEADER) {
            boolean singleTitle = separated
                    && hasSeveralColumns
                    && fullWidthRecords.size() == 1
                    && classifier.classifyRecord(fullWidthRecords.getFirst(), getBody(next)) != RecordRole.ROW;
            if (fullWidthRecords.isEmpty() || singleTitle) {
                return next;
            }
            if (!separated && !resemblesSecondHeader(start, next)) {
                return start;
            }
        } else if (role != RecordRole.UNKNOWN || !separated || !hasSeveralColumns || fullWidthRecords.size() > 1) {
            return start;
        } else if (fullWidthRecords.isEmpty()) {
            return next;
        }
        throw createFailure(
                "either line %d or line %d could be the header. Set the option skip to the number of lines above the header, and remove any further header line.",
                start, next);
    }

    /** Whether {@code next} is unlikely to be a first row that has a word where the other rows have numbers. */
    private boolean resemblesSecondHeader(int start, int next) {
        CsvRecord record = records.get(next);
        int labelCount = Collections.frequency(
                classifier.collectEvidence(record, getBody(next)), HeaderClassifier.Evidence.LABEL);
        boolean hasDistinctWords = record.getNames().size()
                        == record.fields().stream().filter(not(String::isBlank)).count()
                && record.fields().stream().noneMatch(field -> field.matches("(?s)\\s*\\d.*|.*\\d\\s*"));
        return hasDistinctWords
                && (labelCount > 1
                        || (record.getNames().size() == record.fields().size()
                                && record.fields().size() > 1
                                && hasPhrase(records.get(start))));
    }

    /** Whether the delimiter is punctuation in {@code record}, where a space follows it although none does in the table. */
    private static boolean isSentence(CsvRecord record, CsvRecord tableRecord) {
        return hasPaddedField(record) && !hasPaddedField(tableRecord) && hasPhrase(record);
    }

    private static boolean hasPaddedField(CsvRecord record) {
        return record.fields().stream().skip(1).anyMatch(field -> field.startsWith(" "));
    }

    private static boolean hasPhrase(CsvRecord record) {
        return record.fields().stream().anyMatch(PHRASE.asPredicate());
    }

    private boolean followsBlankLine(int index) {
        return records.get(index).index() > records.get(index - 1).index() + 1;
    }

    private List<CsvRecord> getBody(int index) {
        return records.subList(index + 1, records.size());
    }

    private QueryFailure createFailure(String template, int firstIndex, int secondIndex) {
        return TextFailures.createInvalidFile(
                file,
                template.formatted(
                        records.get(firstIndex).lineNumber(),
                        records.get(secondIndex).lineNumber()));
    }
}
