package dev.adaptivequery.connector.committer;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The schema that a commit records in its manifest. It lets a committer, which has no DuckDB, compare its files with
 * those of a commit that planning did not see. Readers never use it, because another program may have added files.
 *
 * @param columns without the columns whose values come from directory names
 * @param partitionColumns with their types in the query's result
 * @param dialect as {@link WriterOptions#getDialect} returns it
 */
public record TableSchema(
        @JsonProperty("format") TableFormat format,
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("partitionColumns") List<Column> partitionColumns,
        @JsonProperty("dialect") Map<String, String> dialect) {

    /** Returns empty for {@link WritePlan#NONE}. */
    static Optional<TableSchema> of(OutputTarget target, OutputDirectory directory, WritePlan plan) {
        if (plan.resultColumns().isEmpty()) {
            return Optional.empty();
        }
        Set<String> partitionNames = directory.getPartitionColumnNames(target.partitionBy());
        Predicate<Column> isPartition = column -> partitionNames.contains(Column.normalizeName(column.name()));
        return Optional.of(new TableSchema(
                target.format(),
                plan.mergedColumns().stream().filter(isPartition.negate()).toList(),
                plan.resultColumns().stream().filter(isPartition).toList(),
                new WriterOptions(target).getDialect()));
    }

    /** Returns the schema of a table that has the files of both commits, or empty if they cannot be combined. */
    Optional<TableSchema> merge(TableSchema other, OutputTarget target) {
        if (format != other.format) {
            return Optional.empty();
        }
        List<Column> merged = new ArrayList<>(columns);
        for (Column otherColumn : other.columns) {
            Optional<Column> column = Column.findByName(columns, otherColumn.name());
            if (column.isEmpty()) {
                merged.add(otherColumn);
            } else if (!isSameType(column.get().type(), otherColumn.type())) {
                return Optional.empty();
            }
        }
        boolean hasSameNames = merged.size() == columns.size() && merged.size() == other.columns.size();
        // Without a header, a column is identified only by its position.
        boolean isCompatible = new WriterOptions(target).isPositional()
                ? columns.size() == other.columns.size()
                : hasSameNames || target.mergeSchema();
        return isCompatible
                ? Optional.of(new TableSchema(format, merged, partitionColumns, dialect))
                : Optional.empty();
    }

    /** A text file does not record the width of a number, or whether text was a UUID or an enum. */
    private boolean isSameType(Type left, Type right) {
        if (left == PrimitiveType.NULL || right == PrimitiveType.NULL) {
            return true;
        }
        return format == TableFormat.PARQUET
                ? left.equals(right)
                : left.isNumeric() == right.isNumeric() && left.isNested() == right.isNested();
    }

    /** Formats columns as in {@code (id BIGINT, amount DECIMAL(9,2))}. */
    public static String formatColumns(List<Column> columns) {
        return columns.stream()
                .map(column -> new Field(column.name(), column.type()).toString())
                .collect(joining(", ", "(", ")"));
    }
}
