package dev.adaptivequery.connector.files.csv;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * Tells a header from a row by comparing each field with the column below it. A number above numbers is evidence of a
 * row, and a word above numbers is evidence of a header.
 *
 * @param declaredNames the normalized names of the declared columns
 * @param nullStrings the texts that stand for NULL
 */
record HeaderClassifier(Set<String> declaredNames, Set<String> nullStrings, CsvWriterKind writerKind) {
    private static final Pattern MISSING_VALUE = Pattern.compile("(?i)|-+|\\?|#?n/?a|nan|null|none|\\\\N");
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** Coarser than the column types, so that {@code 007} and {@code 1,5} count as numbers. */
    private enum Kind {
        TEMPORAL("\\d+(:\\d+|[-/]\\d+|\\.\\d\\d?\\.\\d)[\\d\\s:./TZ+-]*(?i:[ap]m|utc)?"),
        NUMBER("[-+]?\\.?\\d[\\d.,'\u2019\\h]*([eE][-+]?\\d+)?"),
        BOOLEAN("(?i)true|false"),
        /** A UUID, a digest, an email address or a URL. */
        IDENTIFIER("\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12,}|[\\w.+-]+@[\\w-]+\\.[\\w.-]+|\\w+://\\S+"),
        TEXT("(?s).*");

        private final Pattern pattern;

        Kind(String regex) {
            pattern = Pattern.compile(regex);
        }

        static Kind of(String field) {
            return Arrays.stream(values())
                    .filter(kind -> kind.pattern.matcher(field).matches())
                    .findFirst()
                    .orElseThrow();
        }
    }

    enum Evidence {
        /** A word or date above values of another kind. */
        LABEL,
        /** A number, date, boolean or identifier above others of its kind. */
        VALUE,
        /** A year above values that are not all years. */
        YEAR,
        /** A text that recurs in its column, apart from its digits, or a number above text. */
        POSSIBLE_VALUE,
        NONE
    }

    /** @param body the records below {@code record} */
    RecordRole classifyRecord(CsvRecord record, List<CsvRecord> body) {
        List<Evidence> evidence = collectEvidence(record, body);
        boolean hasLabel = evidence.contains(Evidence.LABEL);
        boolean hasValue = evidence.contains(Evidence.VALUE);
        int declaredCount = Sets.intersection(record.getNames(), declaredNames).size();
        if (declaredCount > 0
                && (hasLabel || !hasValue || 2 * declaredCount > record.fields().size())) {
            return RecordRole.HEADER;
        }
        if (writerKind == CsvWriterKind.SPARK
                && IntStream.range(0, record.fields().size())
                        .anyMatch(index -> record.getField(index).isEmpty()
                                && !record.quotedFields().get(index))) {
            // Spark writes an unquoted empty field only for NULL.
            return RecordRole.ROW;
        }
        if (hasLabel) {
            return !hasValue || isSequence(record, evidence) ? RecordRole.HEADER : RecordRole.AMBIGUOUS;
        }
        if (evidence.contains(Evidence.YEAR) && isSequence(record, evidence)) {
            return RecordRole.HEADER;
        }
        // A header with a single year would also have a declared name.
        if (hasValue || record.getWidth() == 0 || (evidence.contains(Evidence.YEAR) && !declaredNames.isEmpty())) {
            // Months or hours can name the columns of a pivot table, after a column of labels.
            boolean hasLabelColumn = evidence.getFirst() != Evidence.VALUE
                    && getNumberIndexes(evidence).count() > 2;
            return (isSequence(record, evidence) && (hasLabelColumn || hasNoIntegersBelow(evidence, body)))
                            || hasNumbersAsNames(record, evidence, body)
                    ? RecordRole.AMBIGUOUS
                    : RecordRole.ROW;
        }
        return evidence.contains(Evidence.YEAR) || evidence.contains(Evidence.POSSIBLE_VALUE)
                ? RecordRole.AMBIGUOUS
                : RecordRole.UNKNOWN;
    }

    /** Returns the evidence of each field. Repetitions of {@code record} in {@code body} are not evidence. */
    List<Evidence> collectEvidence(CsvRecord record, List<CsvRecord> body) {
        Set<String> names = record.getNames();
        List<CsvRecord> rows = body.stream()
                .filter(row -> record.fields().size() == 1 || !row.getNames().equals(names))
                .toList();
        return IntStream.range(0, record.fields().size())
                .mapToObj(index -> compareWithColumn(record.getField(index).strip(), getValues(rows, index)))
                .toList();
    }

    private Evidence compareWithColumn(String field, List<String> values) {
        if (isMissing(field)) {
            return Evidence.NONE;
        }
        Kind kind = Kind.of(field);
        // Only a single column can still contain repetitions of its header.
        Set<Kind> columnKinds = values.stream()
                .filter(value -> kind != Kind.TEXT || !value.equals(field))
                .map(Kind::of)
                .collect(toSet());
        if (kind == Kind.TEXT) {
            if (!columnKinds.isEmpty() && !columnKinds.contains(Kind.TEXT)) {
                return Evidence.LABEL;
            }
            String mask = maskDigits(field);
            return values.stream().map(HeaderClassifier::maskDigits).anyMatch(mask::equals)
                    ? Evidence.POSSIBLE_VALUE
                    : Evidence.NONE;
        }
        if (YEAR.matcher(field).matches()
                && !values.isEmpty()
                && !values.stream().allMatch(YEAR.asMatchPredicate())) {
            return Evidence.YEAR;
        }
        if (columnKinds.isEmpty() || columnKinds.contains(kind)) {
            return Evidence.VALUE;
        }
        return columnKinds.contains(Kind.TEXT) ? Evidence.POSSIBLE_VALUE : Evidence.LABEL;
    }

    /** Whether the record's numbers are a series of years or of consecutive integers, as in the header of a pivot table. */
    private static boolean isSequence(CsvRecord record, List<Evidence> evidence) {
        Set<Integer> steps = Set.copyOf(findSteps(record, evidence));
        boolean years = !steps.isEmpty()
                && getNumberIndexes(evidence)
                        .allMatch(index ->
                                YEAR.matcher(record.getField(index).strip()).matches());
        return years
                ? (steps.stream().allMatch(step -> step > 0 && step <= 10)
                        || steps.stream().allMatch(step -> step < 0 && step >= -10))
                : steps.equals(Set.of(1));
    }

    /** Whether the numbers form a series that no row does, as sizes, percentiles or pandas' default names 0, 1, 2 do. */
    private boolean hasNumbersAsNames(CsvRecord record, List<Evidence> evidence, List<CsvRecord> body) {
        if (writerKind != CsvWriterKind.UNKNOWN || !declaredNames.isEmpty() || body.isEmpty()) {
            return false;
        }
        List<Integer> steps = findSteps(record, evidence);
        boolean startsAtZero =
                record.getField(record.getField(0).isEmpty() ? 1 : 0).equals("0");
        if (record.getField(0).isEmpty() && startsAtZero && steps.stream().allMatch(step -> step == 1)) {
            // pandas leaves the name of its index empty.
            return true;
        }
        boolean hasLabelColumn = evidence.getFirst() != Evidence.VALUE;
        return steps.size() > 1
                && steps.stream().allMatch(step -> step > 0)
                && (hasNoIntegersBelow(evidence, body)
                        || ((hasLabelColumn || startsAtZero)
                                && Set.copyOf(steps).size() == 1))
                && body.stream()
                        .noneMatch(row -> Set.copyOf(findSteps(row, evidence)).size() == 1);
    }

    /** Returns the differences between the record's consecutive numbers, or none unless all are small integers. */
    private static List<Integer> findSteps(CsvRecord record, List<Evidence> evidence) {
        List<String> fields = getNumberIndexes(evidence)
                .mapToObj(index -> record.getField(index).strip())
                .toList();
        if (fields.size() < 2 || !fields.stream().allMatch(field -> field.matches("\\d{1,9}"))) {
            return List.of();
        }
        return fields.stream()
                .map(Integer::parseInt)
                .gather(Gatherers.windowSliding(2))
                .map(pair -> pair.getLast() - pair.getFirst())
                .toList();
    }

    private boolean hasNoIntegersBelow(List<Evidence> evidence, List<CsvRecord> body) {
        List<String> values = getNumberIndexes(evidence)
                .boxed()
                .flatMap(index -> getValues(body, index).stream())
                .toList();
        return !values.isEmpty() && values.stream().noneMatch(DIGITS.asMatchPredicate());
    }

    private static IntStream getNumberIndexes(List<Evidence> evidence) {
        return IntStream.range(0, evidence.size())
                .filter(index -> evidence.get(index) == Evidence.VALUE || evidence.get(index) == Evidence.YEAR);
    }

    private List<String> getValues(List<CsvRecord> rows, int index) {
        return rows.stream()
                .map(row -> row.getField(index).strip())
                .filter(not(this::isMissing))
                .toList();
    }

    private boolean isMissing(String field) {
        return nullStrings.contains(field) || MISSING_VALUE.matcher(field).matches();
    }

    private static String maskDigits(String field) {
        return DIGITS.matcher(field).replaceAll("0");
    }
}
