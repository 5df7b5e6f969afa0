package dev.adaptivequery.connector.files.csv;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.adaptivequery.connector.files.text.TextSignature;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Detects a file's delimiter. DuckDB's own detection reads whole lines as one column if a single line is malformed. */
final class CsvDelimiters {
    private static final List<String> CANDIDATES = List.of(",", ";", "\t", "|");

    /** The first line by which Excel is told the delimiter. */
    private static final Pattern HINT = Pattern.compile("(?i)\"?sep=(.)\"?");

    private CsvDelimiters() {}

    static Optional<String> findHint(List<String> lines) {
        return lines.stream()
                .limit(1)
                .map(HINT::matcher)
                .filter(Matcher::matches)
                .map(hint -> hint.group(1))
                .findFirst();
    }

    /**
     * Returns the candidate that gives the most records the same number of fields.
     *
     * @param parser returns the records of {@code lines} for a delimiter
     */
    static String detectDelimiter(List<String> lines, Function<String, List<CsvRecord>> parser) {
        // This control character does not occur in text, whereas Hive's unquoted values may contain any other
        // candidate.
        if (!lines.isEmpty() && lines.getFirst().contains(TextSignature.HIVE_DELIMITER)) {
            return TextSignature.HIVE_DELIMITER;
        }
        record Score(String delimiter, long recordCount, boolean splitsNumbers, int fieldCount) {}
        return CANDIDATES.stream()
                .map(delimiter -> {
                    List<CsvRecord> records = parser.apply(delimiter);
                    int fieldCount = findCommonFieldCount(records);
                    long recordCount = records.stream()
                            .filter(record -> record.fields().size() == fieldCount)
                            .count();
                    return new Score(
                            delimiter, recordCount, delimiter.equals(",") && hasOnlyDecimalCommas(lines), fieldCount);
                })
                .filter(score -> score.fieldCount > 1)
                .max(Comparator.comparingLong(Score::recordCount)
                        .thenComparing(score -> !score.splitsNumbers)
                        .thenComparingInt(Score::fieldCount))
                .map(Score::delimiter)
                .orElse(",");
    }

    private static boolean hasOnlyDecimalCommas(List<String> lines) {
        return lines.stream().noneMatch(Pattern.compile("(?<!\\d),|,(?!\\d)").asPredicate());
    }

    /** Returns the most common field count above 1, if the first record or a third of the records have several fields, or else 1. */
    static int findCommonFieldCount(List<CsvRecord> records) {
        Map<Integer, Long> recordCounts = records.stream()
                .filter(record -> record.fields().size() > 1)
                .collect(groupingBy(record -> record.fields().size(), LinkedHashMap::new, counting()));
        return recordCounts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .filter(common -> records.getFirst().fields().size() > 1
                        || (common.getValue() > 1 && 3 * common.getValue() >= records.size()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }
}
