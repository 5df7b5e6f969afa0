package dev.adaptivequery.connector.files.parquet;

import dev.adaptivequery.connector.parquet.ChunkStatisticsCodec;
import dev.adaptivequery.connector.parquet.ColumnStatisticsEstimator.RowGroupColumn;
import dev.adaptivequery.connector.parquet.ParquetFooter;
import dev.adaptivequery.connector.parquet.ParquetSchema;
import dev.adaptivequery.connector.parquet.convert.ColumnConversion;
import dev.adaptivequery.connector.parquet.convert.StoredType;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.parquet.writer.InterpretedSchema;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** A Parquet schema with the columns that DuckDB reads from it. Files with equal schemas share one instance. */
final class DescribedSchema {
    /** DuckDB's virtual columns, by which a task selects its rows and partition values. A stored column hides them. */
    private static final List<String> VIRTUAL_COLUMNS = List.of("file_row_number", "file_index");

    private final InterpretedSchema interpreted;
    private final String readerArguments;
    private final Map<String, StoredColumn> columnsByName = new LinkedHashMap<>();

    /** @param problem why the column cannot be read, or null if it can */
    private record StoredColumn(
            String name,
            StoredType type,
            ParquetSchema.Field field,
            @Nullable String problem) {}

    DescribedSchema(Session session, InterpretedSchema interpreted, String readerArguments, ScratchDirectory scratch) {
        this.interpreted = interpreted;
        this.readerArguments = readerArguments;
        List<ParquetSchema.Field> fields =
                ParquetSchema.parseFields(interpreted.schema().elements());
        List<Column> columns;
        try {
            columns = describeColumns(session, interpreted.schema(), scratch);
        } catch (EngineException _) {
            columns = List.of();
        }
        for (int index = 0; index < fields.size(); index++) {
            ParquetSchema.Field field = fields.get(index);
            List<ValueEncoding> encodings = interpreted.encodings().get(index);
            StoredColumn stored = columns.size() == fields.size()
                    ? createColumn(columns.get(index), field, encodings)
                    : describeField(session, field, encodings, scratch);
            columnsByName.putIfAbsent(Column.normalizeName(stored.name()), stored);
        }
    }

    private List<Column> describeColumns(Session session, ParquetSchema schema, ScratchDirectory scratch) {
        Path file = scratch.writeFile(".parquet", ParquetFooter.encodeFile(schema.createFooter(List.of())));
        return session.describe("FROM " + ParquetReadSpec.toReadParquetSql(List.of(file), false, readerArguments));
    }

    /** Describes one column by itself, so that a column which DuckDB rejects does not affect the others. */
    private StoredColumn describeField(
            Session session, ParquetSchema.Field field, List<ValueEncoding> encodings, ScratchDirectory scratch) {
        ParquetSchema projected = interpreted.schema().selectFields(List.of(field), List.of(getName(field)));
        try {
            return createColumn(describeColumns(session, projected, scratch).getFirst(), field, encodings);
        } catch (EngineException e) {
            return createUnreadableColumn(field, FileFailures.summarizeError(e));
        }
    }

    private static StoredColumn createColumn(Column column, ParquetSchema.Field field, List<ValueEncoding> encodings) {
        StoredType type = new StoredType(column.type(), encodings);
        if (type.isPlain()) {
            return new StoredColumn(column.name(), StoredType.ofPlain(column.type()), field, null);
        }
        return StoredType.countLeaves(column.type()) == encodings.size()
                ? new StoredColumn(column.name(), type, field, null)
                : createUnreadableColumn(field, "the values nested in " + column.type() + " cannot be decoded.");
    }

    private static StoredColumn createUnreadableColumn(ParquetSchema.Field field, String problem) {
        return new StoredColumn(getName(field), StoredType.ofPlain(PrimitiveType.NULL), field, problem);
    }

    private static String getName(ParquetSchema.Field field) {
        return field.elements().getFirst().getName();
    }

    /** An unreadable column has the type NULL, which leaves the choice of a type to other files. */
    Stream<Column> getColumns() {
        return columnsByName.values().stream()
                .map(stored -> new Column(stored.name(), stored.type().getLogicalType()));
    }

    Stream<String> getUnreadableNames() {
        return columnsByName.values().stream()
                .filter(stored -> stored.problem() != null)
                .map(StoredColumn::name);
    }

    boolean isReadableInPlace() {
        return !interpreted.rewritten()
                && VIRTUAL_COLUMNS.stream().noneMatch(columnsByName::containsKey)
                && getUnreadableNames().findAny().isEmpty();
    }

    void checkReadable(StoredObject file, List<Column> tableColumns) {
        for (Column column : tableColumns) {
            findColumn(column).map(StoredColumn::problem).ifPresent(problem -> {
                throw FileFailures.createInvalidInput(
                        file,
                        RedactableText.ofSafe("its column " + column.name() + " has an unsupported type: " + problem));
            });
        }
    }

    /** The fields that store {@code tableColumns}, without the columns that this schema lacks. */
    List<ParquetSchema.Field> findFields(List<Column> tableColumns) {
        return tableColumns.stream()
                .flatMap(column -> findColumn(column).stream())
                .map(StoredColumn::field)
                .toList();
    }

    ParquetReadSpec createReadSpec(List<ColumnConversion> conversions, List<Column> columnsWithoutPushdown) {
        Map<String, Type> storedTypes = new LinkedHashMap<>();
        Map<String, String> expressions = new LinkedHashMap<>();
        List<ParquetSchema.Field> fields = new ArrayList<>();
        for (ColumnConversion conversion : conversions) {
            findColumn(conversion.column()).ifPresent(stored -> {
                storedTypes.put(conversion.column().name(), stored.type().physicalType());
                String sql = conversion.toSql(stored.type());
                // DuckDB pushes no filter through a volatile expression.
                expressions.put(
                        conversion.column().name(),
                        columnsWithoutPushdown.contains(conversion.column())
                                ? "CASE WHEN NOT isnan(random()) THEN " + sql + " END"
                                : sql);
                fields.add(stored.field());
            });
        }
        ParquetSchema projected = interpreted.schema().selectFields(fields, List.copyOf(storedTypes.keySet()));
        return new ParquetReadSpec(
                storedTypes,
                expressions,
                readerArguments,
                Base64.getEncoder().encodeToString(ParquetFooter.encodeFile(projected.createFooter(List.of()))));
    }

    /** Returns a function that selects the chunks of {@code tableColumn} from a row group with this schema. */
    Function<RowGroup, RowGroupColumn> createColumnAccessor(Column tableColumn) {
        StoredColumn stored = findColumn(tableColumn).orElse(null);
        if (stored == null) {
            return group -> new RowGroupColumn(group.getNum_rows(), List.of(), null);
        }
        ChunkStatisticsCodec codec = ChunkStatisticsCodec.of(stored.field(), stored.type(), tableColumn.type())
                .orElse(null);
        return group -> new RowGroupColumn(group.getNum_rows(), stored.field().getChunks(group), codec);
    }

    private Optional<StoredColumn> findColumn(Column tableColumn) {
        return Optional.ofNullable(columnsByName.get(Column.normalizeName(tableColumn.name())));
    }
}
