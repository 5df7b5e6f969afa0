package dev.adaptivequery.connector.files.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.committer.ExistingTable;
import dev.adaptivequery.connector.committer.OutputDirectory;
import dev.adaptivequery.connector.committer.WriterOptions;
import dev.adaptivequery.connector.files.FileFormat;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.listing.FileLister;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WriteRequest;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.ScanStatistics;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads the schema of the table that a query writes to, and checks the query's result against it. */
final class WritePlanner {
    private static final int MAX_PARQUET_FILES = 1_000;
    private static final int MAX_TEXT_FILES = 16;

    /** Parquet returns these types as they were written, so they need no trial write. */
    private static final Set<Type> UNCHANGED_TYPES = Set.of(
            PrimitiveType.BOOLEAN,
            PrimitiveType.VARCHAR,
            PrimitiveType.BLOB,
            PrimitiveType.DATE,
            PrimitiveType.TIMESTAMP,
            PrimitiveType.TIMESTAMPTZ);

    private final Session session;
    private final OutputTarget target;
    private final ObjectStore store;
    private final Location directory;
    private final WriteRequest request;
    private final ScratchDirectory scratch;
    private final WriterOptions writerOptions;

    WritePlanner(Session session, OutputTarget target, StoreRegistry stores, WriteRequest request) {
        this.session = session;
        this.target = target;
        this.directory = requireNonNull(target.directory());
        this.store = stores.get(directory);
        this.request = request;
        this.scratch = new ScratchDirectory(request.scratchDirectory());
        this.writerOptions = new WriterOptions(target);
    }

    WritePlan planWrite() {
        InputOverlapValidator.validateInputTables(target, directory, request);
        List<Column> storedColumns = describeStoredColumns();
        ExistingTable table = listTable();
        while (true) {
            try {
                return planWrite(storedColumns, table);
            } catch (QueryFailure failure) {
                // A concurrent commit may have replaced some of the listed files.
                List<Long> previousVersions = table.versions();
                table = listTable();
                if (table.versions().equals(previousVersions)) {
                    throw failure;
                }
            }
        }
    }

    private ExistingTable listTable() {
        return ExistingTable.list(
                target,
                store,
                new OutputDirectory(directory),
                target.format() == TableFormat.PARQUET ? MAX_PARQUET_FILES : MAX_TEXT_FILES);
    }

    private WritePlan planWrite(List<Column> storedColumns, ExistingTable table) {
        List<StoredObject> files = selectLiveFiles(table);
        List<Column> tableColumns =
                files.isEmpty() ? List.of() : readColumns(table.root(), files, writerOptions.getDialect());
        if (writerOptions.isPositional() && !files.isEmpty()) {
            checkHasNoHeader(table.root(), files, storedColumns);
        }
        List<Column> fileColumns =
                new SchemaMapping(target, request.resultColumns(), storedColumns, tableColumns).getFileColumns();
        List<Column> mergedColumns = writerOptions.isPositional()
                ? IntStream.range(0, fileColumns.size())
                        .mapToObj(index -> new Column(
                                "column" + index, fileColumns.get(index).type()))
                        .toList()
                : fileColumns;
        return new WritePlan(storedColumns, tableColumns, mergedColumns, table.versions(), request.emptyTableNames());
    }

    /** Databricks, whose file names contain a transaction id, leaves the files of replaced and failed writes behind. */
    private List<StoredObject> selectLiveFiles(ExistingTable table) {
        if (table.files().stream()
                .noneMatch(file -> file.location().getFileName().contains("-tid-"))) {
            return table.files();
        }
        Set<StoredObject> liveFiles = Set.copyOf(FileLister.listDirectory(store, table.root()));
        return table.files().stream().filter(liveFiles::contains).toList();
    }

    /** Skips damaged files, so that a query can replace their partitions. */
    private List<Column> readColumns(Location root, List<StoredObject> files, Map<String, String> dialect) {
        FileFormat format = FileFormat.create(
                target.format(), TableSource.of("output", root), store, new ReaderOptions(dialect), scratch, true);
        try {
            List<StoredObject> readableFiles = format.openReadableFiles(files);
            if (readableFiles.isEmpty()) {
                readableFiles = files.subList(0, 1);
                format.openFiles(readableFiles);
            }
            FileFormat.FileSchema schema = format.inferSchema(session, readableFiles, List.of());
            return target.format() == TableFormat.PARQUET
                    ? restoreUntypedColumns(format, root, schema)
                    : schema.columns();
        } catch (QueryFailure failure) {
            if (failure.getReason() != FailureReason.InvalidInput) {
                throw failure;
            }
            throw new QueryFailure(
                    FailureReason.OutputRefused,
                    RedactableText.ofSafe(root + " holds files that cannot be read with the output's format, "
                                    + writerOptions.getFormatName() + ", and options. ")
                            .append(failure.getText()),
                    failure);
        }
    }

    /**
     * A column without a type, such as one that was empty in a CSV file, is written as INTEGER. While it has no value it
     * takes any type that readers prefer to INTEGER, which is every type but BOOLEAN.
     */
    private List<Column> restoreUntypedColumns(FileFormat format, Location root, FileFormat.FileSchema schema) {
        List<Column> candidates = schema.columns().stream()
                .filter(column -> column.type() == PrimitiveType.INTEGER
                        && !schema.ranges().containsKey(Column.normalizeName(column.name())))
                .filter(column -> Column.findByName(request.resultColumns(), column.name())
                        .filter(result -> ParquetWriteTypes.toStoredType(result.type()) != PrimitiveType.INTEGER
                                && result.type() != PrimitiveType.BOOLEAN)
                        .isPresent())
                .toList();
        if (candidates.isEmpty()) {
            return schema.columns();
        }
        // Files with one schema differ in their values, so the sample does not suffice here.
        List<StoredObject> files = format.openReadableFiles(FileLister.listDirectory(store, root));
        long rowCount = format.inferSchema(session, files, List.of()).rowCount();
        Map<String, ScanStatistics.ColumnStatistics> statistics = format.planSplits(
                        session,
                        files,
                        new FileFormat.SplitRequest(candidates, Map.of(), Long.MAX_VALUE, Long.MAX_VALUE))
                .columns();
        return schema.columns().stream()
                .map(column -> candidates.contains(column)
                                && requireNonNull(statistics.get(column.name())).nullCount() == rowCount
                        ? new Column(column.name(), PrimitiveType.NULL)
                        : column)
                .toList();
    }

    private void checkHasNoHeader(Location root, List<StoredObject> files, List<Column> storedColumns) {
        Map<String, String> dialect = writerOptions.getDialect();
        dialect.put("header", "true");
        List<Column> firstRow = readColumns(root, files.subList(0, 1), dialect);
        if (2 * TypeConversions.subtractColumns(firstRow, storedColumns).size() < firstRow.size()) {
            throw QueryFailure.ofSafe(
                    FailureReason.OutputRefused,
                    "The files in " + root + " have a header, but output.options sets header to false.");
        }
    }

    /** Returns the result's columns as a reader of the new files sees them, except that partition columns keep their types. */
    private List<Column> describeStoredColumns() {
        List<Column> columns = request.resultColumns();
        boolean isParquet = target.format() == TableFormat.PARQUET;
        List<Column> writtenColumns = columns.stream()
                .map(column -> new Column(
                        column.name(),
                        isParquet ? ParquetWriteTypes.toStoredType(column.type()) : PrimitiveType.VARCHAR))
                .toList();
        boolean hasUniqueNames = columns.stream()
                        .map(column -> Column.normalizeName(column.name()))
                        .distinct()
                        .count()
                == columns.size();
        List<Column> readColumns = hasUniqueNames
                        && writtenColumns.stream()
                                .allMatch(
                                        column -> column.type().isNumeric() || UNCHANGED_TYPES.contains(column.type()))
                ? writtenColumns
                : describeTrialFile(writtenColumns);
        return IntStream.range(0, columns.size())
                .mapToObj(index -> {
                    Column column = columns.get(index);
                    boolean keepsType =
                            !isParquet || target.partitionBy().stream().anyMatch(column.name()::equalsIgnoreCase);
                    return new Column(
                            readColumns.get(index).name(), (keepsType ? column : readColumns.get(index)).type());
                })
                .toList();
    }

    private List<Column> describeTrialFile(List<Column> columns) {
        Path file = scratch.allocateFile(".parquet");
        String select = columns.stream()
                .map(column -> Sql.buildCast("NULL", column.type()) + " AS " + column.toSql())
                .collect(joining(", ", "SELECT ", ""));
        session.execute(PartFileWriter.buildCopySql(select, file, "FORMAT parquet"));
        return session.describe(
                "FROM read_parquet(" + Sql.quoteLiteral(file.toString()) + ", hive_partitioning = false)");
    }
}
