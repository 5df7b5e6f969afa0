package dev.adaptivequery.connector.spi;

import dev.adaptivequery.types.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's schema, with the statistics from which DuckDB chooses a join order. The statistics are estimates, and never
 * decide a result, except that a {@code rowCount} of 0 means that no row was found.
 */
public record TableMetadata(List<Field> fields, long rowCount) {
    /**
     * A top-level column.
     *
     * @param fieldId identifies the column in data files across renames; null if the format matches columns by name
     * @param range of a numeric or temporal column's values; null if unknown
     */
    public record Field(
            Column column,
            @Nullable Integer fieldId,
            @Nullable ValueRange range) {}

    public List<Column> getColumns() {
        return fields.stream().map(Field::column).toList();
    }
}
