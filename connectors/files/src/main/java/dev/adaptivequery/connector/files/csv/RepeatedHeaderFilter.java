package dev.adaptivequery.connector.files.csv;

import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.files.text.ValueProfile;
import dev.adaptivequery.types.Sql;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds the predicate that removes further copies of the header, as concatenating files leaves them. */
final class RepeatedHeaderFilter {
    /** A row that repeats this many names is a header. Comparing more would slow the scan of a wide table. */
    private static final int MAX_COMPARED_COLUMNS = 8;

    /** Follows the line number in the error for a header that would put values in the wrong columns. */
    static final String REORDERED_HEADER_MESSAGE =
            "repeats the header with another order or spelling of its names. Split the file at that line, or set the option header to false.";

    private RepeatedHeaderFilter() {}

    /**
     * Returns a condition that holds for the header, or an empty text if none is needed or it cannot be told from a row.
     *
     * @param profiles of the file's columns
     */
    static String buildCondition(CsvSample sample, List<ValueProfile> profiles) {
        if (sample.size().complete() && !sample.repeatsFirstRecord()) {
            return "";
        }
        CsvLayout layout = sample.layout();
        CsvRecord header = layout.firstRecord();
        Set<String> nullStrings = CsvLayout.getNullStrings(layout.options());
        List<Integer> namedIndexes = IntStream.range(0, profiles.size())
                .filter(index -> !header.getField(index).isEmpty() && !nullStrings.contains(header.getField(index)))
                .boxed()
                .toList();
        Optional<Integer> typedIndex = namedIndexes.stream()
                .filter(index -> Character.isLetter(header.getField(index).charAt(0)))
                .filter(index -> !Set.of(VARCHAR, NULL).contains(ValueProfile.inferType(List.of(profiles.get(index)))))
                .findFirst();
        if (typedIndex.isEmpty() && namedIndexes.size() < 2) {
            return "";
        }
        // A name in a column of numbers or dates cannot be a value, so one more column suffices to confirm the header.
        int comparedCount =
                sample.repeatsFirstRecord() ? namedIndexes.size() : typedIndex.isPresent() ? 2 : MAX_COMPARED_COLUMNS;
        List<Integer> comparedIndexes = Stream.concat(typedIndex.stream(), namedIndexes.stream())
                .distinct()
                .limit(comparedCount)
                .toList();
        String condition = comparedIndexes.stream()
                .map(index -> CsvReadSpec.getFieldName(index) + " IN ("
                        + (index == 0 ? listFirstFieldSpellings(layout) : List.of(header.getField(index)))
                                .stream().map(Sql::quoteLiteral).collect(joining(", "))
                        + ")")
                .collect(joining(" AND "));
        if (sample.size().complete() || comparedIndexes.size() < 2) {
            return condition;
        }
        // The sampler has rejected a reordered header only among the records that it read.
        String names = Sql.quoteLiteralList(Stream.concat(
                        listFirstFieldSpellings(layout).stream(),
                        namedIndexes.stream().map(header::getField))
                .distinct()
                .toList());
        List<String> fields =
                comparedIndexes.stream().map(CsvReadSpec::getFieldName).toList();
        String hasOnlyNames = fields.stream()
                .map(field -> "list_contains(" + names + ", " + field + ")")
                .collect(joining(" AND "));
        // A number or date sorts before any letter, so one comparison rules out most rows.
        String candidate = typedIndex.isPresent()
                ? fields.getFirst() + " >= ':'"
                : "list_contains(" + names + ", " + fields.getFirst() + ")";
        return "CASE WHEN %s THEN CASE WHEN %s THEN true WHEN %s AND %s <> %s THEN error(%s) END END"
                .formatted(
                        candidate,
                        condition,
                        hasOnlyNames,
                        fields.get(0),
                        fields.get(1),
                        Sql.quoteLiteral(REORDERED_HEADER_MESSAGE));
    }

    /** A concatenated file also brings its byte order mark, after which a quote is an ordinary character. */
    static List<String> listFirstFieldSpellings(CsvLayout layout) {
        String field = layout.firstRecord().getField(0);
        String quote =
                layout.firstRecord().quotedFields().get(0) ? layout.getDialect().quote() : "";
        return List.of(field, "\uFEFF" + quote + field + quote);
    }
}
