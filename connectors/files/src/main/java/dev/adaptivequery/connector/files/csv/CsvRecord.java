package dev.adaptivequery.connector.files.csv;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import dev.adaptivequery.types.Column;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * One parsed record.
 *
 * @param index from 0, as DuckDB counts for {@code skip} and in its errors: including blank lines, but not comments
 * @param lineNumber the line in which the record starts, from 1
 * @param quotedFields the indexes of the fields that are in quotes
 */
record CsvRecord(int index, long lineNumber, List<String> fields, BitSet quotedFields) {
    boolean isBlankLine() {
        return fields.size() == 1 && fields.getFirst().isEmpty() && quotedFields.isEmpty();
    }

    /** Returns the number of fields up to the last one that is not blank. */
    int getWidth() {
        int width = fields.size();
        while (width > 0 && fields.get(width - 1).isBlank()) {
            width--;
        }
        return width;
    }

    /** Returns the field, or an empty text if the record is too short. */
    String getField(int fieldIndex) {
        return fieldIndex < fields.size() ? fields.get(fieldIndex) : "";
    }

    /** Returns the fields that are not blank as normalized column names. */
    Set<String> getNames() {
        return fields.stream()
                .map(CsvRecord::toName)
                .filter(not(String::isEmpty))
                .collect(toSet());
    }

    /** Also removes the byte order mark, and the quotes after it, of a header that is repeated in mid-file. */
    static String toName(String field) {
        return Column.normalizeName(
                field.startsWith("\uFEFF")
                        ? CharMatcher.is('"').trimFrom(field.substring(1)).strip()
                        : field.strip());
    }
}
