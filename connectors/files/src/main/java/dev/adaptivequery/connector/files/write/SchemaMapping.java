package dev.adaptivequery.connector.files.write;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.connector.committer.OutputDirectory;
import dev.adaptivequery.connector.committer.PartitionDirectory;
import dev.adaptivequery.connector.committer.TableSchema;
import dev.adaptivequery.connector.committer.WriterOptions;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Maps a result's columns to the columns of the files that are added to a table. */
final class SchemaMapping {
    private final OutputTarget target;
    private final List<Column> queryColumns;
    private final List<Column> storedColumns;
    private final List<Column> tableColumns;
    private final Set<String> partitionNames;
    private final List<Integer> dataColumnIndexes;

    private final List<Column> fileColumns = new ArrayList<>();
    private final List<String> selectItems = new ArrayList<>();
    private final List<RowCheck> checks = new ArrayList<>();

    /**
     * @param storedColumns as in {@link WritePlan#resultColumns}
     * @param tableColumns as in {@link WritePlan#tableColumns}
     * @throws QueryFailure if the result cannot be written with the table's schema
     */
    SchemaMapping(
            OutputTarget target, List<Column> queryColumns, List<Column> storedColumns, List<Column> tableColumns) {
        this.target = target;
        this.queryColumns = queryColumns;
        this.storedColumns = storedColumns;
        this.tableColumns = tableColumns;
        OutputDirectory directory = new OutputDirectory(requireNonNull(target.directory()));
        partitionNames = directory.getPartitionColumnNames(target.partitionBy());
        dataColumnIndexes = IntStream.range(0, queryColumns.size())
                .filter(index -> target.partitionBy().stream()
                        .noneMatch(queryColumns.get(index).name()::equalsIgnoreCase))
                .boxed()
                .toList();
        for (PartitionDirectory partition : directory.getPathPartitions()) {
            findResultIndex(partition.column())
                    .ifPresent(index -> checks.add(RowCheck.ofPathPartition(
                            partition,
                            ResultColumns.buildColumnReference(index),
                            queryColumns.get(index).type())));
        }
        if (tableColumns.isEmpty()) {
            dataColumnIndexes.forEach(this::addUnchangedColumn);
        } else if (new WriterOptions(target).isPositional()) {
            mapByPosition();
        } else {
            mapByName();
        }
    }

    /** The columns of the new files, which include every column of the table's existing files. */
    List<Column> getFileColumns() {
        return fileColumns;
    }

    String getSelectList() {
        return String.join(", ", selectItems);
    }

    List<RowCheck> getChecks() {
        return checks;
    }

    private void mapByPosition() {
        List<Integer> indexes = dataColumnIndexes.size() == tableColumns.size()
                ? dataColumnIndexes
                : dataColumnIndexes.stream()
                        .filter(index -> !isPartitionColumn(storedColumns.get(index)))
                        .toList();
        if (indexes.size() != tableColumns.size()) {
            throw createMismatchError("Files without a header must have the same number of columns", false);
        }
        for (int position = 0; position < indexes.size(); position++) {
            addTextColumn(indexes.get(position), tableColumns.get(position));
        }
    }

    private void mapByName() {
        List<Column> missingColumns = TypeConversions.subtractColumns(tableColumns, storedColumns).stream()
                .filter(column -> !isPartitionColumn(column))
                .toList();
        List<Column> newColumns = TypeConversions.subtractColumns(storedColumns, tableColumns).stream()
                .filter(column -> !isPartitionColumn(column))
                .toList();
        // A CSV file in another dialect parses as columns with other names.
        if (target.format() == TableFormat.CSV && !sharesColumnName()) {
            throw createMismatchError(
                    "They have no column in common. Check that output.options has the table's delim, quote and header",
                    false);
        }
        if (!target.mergeSchema() && !(missingColumns.isEmpty() && newColumns.isEmpty())) {
            throw createMismatchError(
                    newColumns.isEmpty()
                            ? "The result has no column "
                                    + missingColumns.getFirst().name()
                            : "The table has no column " + newColumns.getFirst().name(),
                    true);
        }
        for (Column tableColumn : tableColumns) {
            Optional<Integer> index = findResultIndex(tableColumn.name());
            if (index.isEmpty()) {
                addMissingColumn(tableColumn);
            } else if (isPartitionColumn(tableColumn)) {
                addUnchangedColumn(index.get());
            } else if (target.format() == TableFormat.PARQUET) {
                addParquetColumn(index.get(), tableColumn);
            } else {
                addTextColumn(index.get(), tableColumn);
            }
        }
        dataColumnIndexes.stream()
                .filter(index -> newColumns.contains(storedColumns.get(index)))
                .forEach(this::addUnchangedColumn);
    }

    /** A reader that does not know the partition would take NULLs in its column for values, so that column is omitted. */
    private void addMissingColumn(Column tableColumn) {
        if (!isPartitionColumn(tableColumn)) {
            Type type = tableColumn.type().replaceTypes(Map.of(PrimitiveType.NULL, PrimitiveType.INTEGER));
            addColumn(tableColumn, target.format() == TableFormat.PARQUET ? Sql.buildCast("NULL", type) : "NULL");
        }
    }

    private void addUnchangedColumn(int index) {
        addColumn(storedColumns.get(index), buildStoredValue(index));
    }

    private void addParquetColumn(int index, Column tableColumn) {
        Type queryType = queryColumns.get(index).type();
        Type storedType = storedColumns.get(index).type();
        String value = buildStoredValue(index);
        if (storedType.equals(tableColumn.type())) {
            addColumn(tableColumn, value);
            return;
        }
        boolean hasUntypedNull = queryType.containsType(type -> type == PrimitiveType.NULL);
        Optional<Type> writeType = TypeConversions.findWriteType(
                hasUntypedNull ? queryType : storedType, tableColumn.type(), target.mergeSchema());
        String problem = describeColumn(index) + " cannot be converted to " + tableColumn.type();
        if (writeType.isPresent()) {
            String converted = "TRY_CAST(" + value + " AS " + writeType.get() + ")";
            addCheck(
                    "TRY_CAST(" + converted + " AS " + storedType + ") IS DISTINCT FROM " + value,
                    "A value of " + problem + " exactly");
            addColumn(new Column(tableColumn.name(), writeType.get()), converted);
        } else if (queryType == PrimitiveType.VARCHAR || queryType == PrimitiveType.INTEGER) {
            // These are the types of a NULL literal and of a column that is empty in a text file.
            addCheck(value + " IS NOT NULL", "A value of " + problem);
            addColumn(tableColumn, Sql.buildCast("NULL", tableColumn.type()));
        } else {
            throw createMismatchError("The values of " + problem, false);
        }
    }

    /** The types of a text table are inferred, so the new values must only leave them of the same kind. */
    private void addTextColumn(int index, Column tableColumn) {
        Type type = queryColumns.get(index).type();
        Type tableType = tableColumn.type();
        Type family = TypeConversions.getFamily(tableType);
        String value = ResultColumns.buildColumnReference(index);
        Map<String, String> dialect = new WriterOptions(target).getDialect();
        boolean isTemporal = TypeConversions.getFamily(type).isTimestamp();
        boolean hasCustomFormat =
                isTemporal && (dialect.containsKey("dateformat") || dialect.containsKey("timestampformat"));
        String problem = "A value of " + describeColumn(index) + " is not of the table's type " + tableType;
        if (!target.mergeSchema() && !hasCustomFormat) {
            if (tableType == PrimitiveType.DATE && type.isTimestamp()) {
                String date = Sql.buildCast(value, PrimitiveType.DATE);
                addCheck(Sql.buildCast(date, type) + " <> " + value, problem);
                value = date;
            } else if (tableType.isNested() && !TypeConversions.hasSameJsonStructure(type, tableType)) {
                addCheck(value + " IS NOT NULL", problem);
            } else if (!family.equals(TypeConversions.getFamily(type))
                    && (family.isNumeric() || family.isTimestamp() || family == PrimitiveType.BOOLEAN)) {
                // In JSON a number or a boolean differs from a string with the same text.
                String text = Sql.buildCast(
                        target.format() == TableFormat.JSON && !family.isTimestamp() ? "to_json(" + value + ")" : value,
                        PrimitiveType.VARCHAR);
                addCheck(
                        value + " IS NOT NULL AND "
                                + (family == PrimitiveType.BOOLEAN
                                        ? "lower(" + text + ") NOT IN ('true', 'false')"
                                        : "TRY_CAST(" + text + " AS " + family + ") IS NULL"),
                        problem);
            }
        }
        addColumn(new Column(tableColumn.name(), type), value);
    }

    private void addColumn(Column column, String valueSql) {
        fileColumns.add(column);
        selectItems.add(valueSql + " AS " + column.toSql());
    }

    private void addCheck(String violationSql, String problem) {
        checks.add(new RowCheck(violationSql, formatMismatch(problem, target.format() != TableFormat.PARQUET)));
    }

    private String buildStoredValue(int index) {
        Type type = queryColumns.get(index).type();
        Type writeType = target.format() == TableFormat.PARQUET ? ParquetWriteTypes.toStoredType(type) : type;
        String value = ResultColumns.buildColumnReference(index);
        return writeType.equals(type) ? value : Sql.buildCast(value, writeType);
    }

    private Optional<Integer> findResultIndex(String name) {
        return Column.findByName(storedColumns, name).map(storedColumns::indexOf);
    }

    private boolean isPartitionColumn(Column column) {
        return partitionNames.contains(Column.normalizeName(column.name()));
    }

    private String describeColumn(int index) {
        return "the column " + storedColumns.get(index).name() + " ("
                + storedColumns.get(index).type() + ")";
    }

    private QueryFailure createMismatchError(String problem, boolean suggestMerge) {
        return new QueryFailure(FailureReason.OutputRefused, formatMismatch(problem, suggestMerge));
    }

    private RedactableText formatMismatch(String problem, boolean suggestMerge) {
        RedactableText prefix = RedactableText.ofSafe(
                "The result does not match the table at " + target.directory() + ". " + problem + "."
                        + (suggestMerge
                                ? " Change the query, or set output.mergeSchema to true to change the table's schema."
                                : "")
                        + " The table's schema is ");
        String tableSchema = TableSchema.formatColumns(tableColumns);
        // The first row of a CSV file without a header would be taken for column names.
        boolean mayHoldValues = target.format() == TableFormat.CSV && !sharesColumnName();
        return (mayHoldValues ? prefix.appendUnsafe(tableSchema) : prefix.appendSafe(tableSchema))
                .appendSafe(", and the result's is "
                        + TableSchema.formatColumns(dataColumnIndexes.stream()
                                .map(storedColumns::get)
                                .toList()) + ".");
    }

    private boolean sharesColumnName() {
        return tableColumns.stream()
                .anyMatch(column -> findResultIndex(column.name()).isPresent());
    }
}
