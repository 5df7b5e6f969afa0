package dev.adaptivequery.connector.files;

import static java.util.stream.Collectors.groupingBy;

import dev.adaptivequery.connector.committer.SchemaIndex;
import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.files.listing.FileLister;
import dev.adaptivequery.connector.files.listing.HivePartitions;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.PlannedScan;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.connector.spi.ScanRequest.Comparison;
import dev.adaptivequery.connector.spi.ScanRequest.Condition;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableHandle;
import dev.adaptivequery.connector.spi.TableMetadata;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.connector.spi.ValueRange;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.ScanStatistics;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import dev.adaptivequery.types.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table of plain files. Its snapshot is one listing, with each file's size and ETag. Its schema never depends on a scan: it is
 * either declared, or the union of the schemas of all readable files.
 */
final class FileTableHandle implements TableHandle {
    private static final int MAX_COLUMNS = 10_000;

    private final TableSource source;
    private final List<StoredObject> files;
    private final ReaderOptions options;
    private final FileFormat fileFormat;
    private final Set<StoredObject> openedFiles = new HashSet<>();
    /** The unopened files that are known to have the schema of an opened file. */
    private final Set<StoredObject> deferredFiles = new HashSet<>();

    private final Map<List<Condition>, List<StoredObject>> prunedFiles = new HashMap<>();
    /** The files that the scans read after partition pruning; null before the first scan. */
    private @Nullable Set<StoredObject> scannedFiles;

    private HivePartitions partitions;
    private List<Column> declaredColumns = List.of();
    private boolean initialized;
    /** Null when it must be inferred again, because the scans read other files. */
    private @Nullable TableMetadata metadata;

    private FileFormat.@Nullable FileSchema cachedFileSchema;

    FileTableHandle(TableSource source, ObjectStore store, ScratchDirectory scratch) {
        this.source = source;
        files = new FileLister(source, store).listDataFiles();
        TableFormat format = FileFormatDetector.detectFormat(source, files, store);
        options = ReaderOptions.validate(source, format);
        partitions =
                options.isDisabled("hive_partitioning") ? HivePartitions.NONE : HivePartitions.of(source.name(), files);
        boolean partitioned = !partitions.getColumns().isEmpty();
        boolean inferred = source.columns().isEmpty();
        fileFormat = FileFormat.create(format, source, store, options, scratch, partitioned && inferred);
        if (!partitioned) {
            openFiles(files);
        } else if (inferred) {
            openSchemaFiles(SchemaIndex.selectSchemaFiles(store, source.location(), files));
        }
    }

    /** A file that cannot be read fails only the scans that do not prune it. */
    private void openSchemaFiles(List<StoredObject> schemaFiles) {
        markOpened(fileFormat.openReadableFiles(schemaFiles));
        if (openedFiles.size() == schemaFiles.size()) {
            deferredFiles.addAll(filterUnopened(files));
        } else if (schemaFiles.size() < files.size()) {
            // An unreadable file may have been selected to represent others.
            markOpened(fileFormat.openReadableFiles(filterUnopened(files)));
        }
    }

    @Override
    public TableMetadata getMetadata(Session session) {
        resolveTypes(session);
        if (metadata == null) {
            metadata = inferMetadata(session);
        }
        return metadata;
    }

    @Override
    public boolean loadScanMetadata(Session session, ScanRequest request) {
        List<StoredObject> inputFiles = pruneFiles(session, request);
        long scannedBytes = getScannedBytes();
        boolean changed = openFiles(inputFiles);
        scannedFiles = Objects.requireNonNullElseGet(scannedFiles, HashSet::new);
        scannedFiles.addAll(inputFiles);
        if (getScannedBytes() != scannedBytes) {
            metadata = null;
            return true;
        }
        return changed;
    }

    @Override
    public PlannedScan planScan(Session session, ScanRequest request, long maxSplitBytes) {
        List<StoredObject> inputFiles = pruneFiles(session, request);
        openFiles(inputFiles);
        TableMetadata table = getMetadata(session);
        List<Column> tableColumns = table.getColumns();
        Function<String, Column> resolveColumn = name -> Column.findByName(tableColumns, name)
                .orElseThrow(() -> new IllegalArgumentException("Table " + source.name() + " has no column " + name));
        List<Column> columns = request.columns().stream().map(resolveColumn).toList();
        List<Column> storedColumns = columns.stream()
                .filter(column -> !partitions.hasColumn(column.name()))
                .toList();
        checkDeclaredColumnsExist(session, storedColumns);
        Map<Column, List<Comparison>> comparisons = request.comparisons().stream()
                .filter(comparison -> !partitions.hasColumn(comparison.column()))
                .collect(groupingBy(comparison -> resolveColumn.apply(comparison.column())));
        long rowLimit = Objects.requireNonNullElse(request.limit(), Long.MAX_VALUE);
        FileFormat.SplitPlan splitPlan = fileFormat.planSplits(
                session, inputFiles, new FileFormat.SplitRequest(storedColumns, comparisons, rowLimit, maxSplitBytes));
        List<DataFile> dataFiles = splitPlan.files().stream()
                .map(file -> file.withPartitionValues(partitions.getValues(file.object(), columns)))
                .toList();
        ScanManifest manifest = new ScanManifest(columns, splitPlan.readSpecs(), dataFiles, splitPlan.splits());
        return new PlannedScan(computeStatistics(manifest, splitPlan.columns()), Json.write(manifest), inputFiles);
    }

    private void resolveTypes(Session session) {
        if (initialized) {
            return;
        }
        initialized = true;
        declaredColumns = DeclaredColumns.resolveTypes(session, source);
        partitions = partitions.resolveTypes(session, declaredColumns, !options.isDisabled("hive_types_autocast"));
    }

    /** Returns whether any of {@code requiredFiles} had not been opened yet. */
    private boolean openFiles(List<StoredObject> requiredFiles) {
        List<StoredObject> unopened = filterUnopened(requiredFiles);
        if (unopened.isEmpty()) {
            return false;
        }
        fileFormat.openFiles(unopened);
        if (initialized && declaredColumns.isEmpty() && !deferredFiles.containsAll(unopened)) {
            // The schema was inferred without these files, because they were unreadable a moment ago.
            throw FileFailures.createInputChanged(unopened.getFirst(), false);
        }
        unopened.forEach(deferredFiles::remove);
        return markOpened(unopened);
    }

    private List<StoredObject> filterUnopened(List<StoredObject> candidates) {
        return candidates.stream().filter(file -> !openedFiles.contains(file)).toList();
    }

    private boolean markOpened(List<StoredObject> batch) {
        boolean changed = openedFiles.addAll(batch);
        if (changed) {
            metadata = null;
            cachedFileSchema = null;
        }
        return changed;
    }

    private List<StoredObject> pruneFiles(Session session, ScanRequest request) {
        resolveTypes(session);
        return prunedFiles.computeIfAbsent(
                request.conditions(), conditions -> partitions.pruneFiles(session, files, conditions));
    }

    /** Before it rejects a declared column as misspelled, looks for it in the other partitions and beyond the samples. */
    private void checkDeclaredColumnsExist(Session session, List<Column> columns) {
        if (declaredColumns.isEmpty() || findMisspelling(session, columns).isEmpty()) {
            return;
        }
        markOpened(fileFormat.openReadableFiles(filterUnopened(files)));
        if (findMisspelling(session, columns).isPresent()) {
            fileFormat.extendSamples(List.copyOf(openedFiles));
            cachedFileSchema = null;
            findMisspelling(session, columns).ifPresent(failure -> {
                throw failure;
            });
        }
    }

    private Optional<QueryFailure> findMisspelling(Session session, List<Column> columns) {
        FileFormat.FileSchema schema = inferFileSchema(session);
        return DeclaredColumns.findMisspelling(
                source, columns, partitions.mergeColumns(schema.columns()), schema.complete());
    }

    private FileFormat.FileSchema inferFileSchema(Session session) {
        if (cachedFileSchema == null) {
            cachedFileSchema = fileFormat.inferSchema(
                    session, files.stream().filter(openedFiles::contains).toList(), declaredColumns);
        }
        return cachedFileSchema;
    }

    private TableMetadata inferMetadata(Session session) {
        FileFormat.FileSchema fileSchema = inferFileSchema(session);
        if (fileSchema.columns().isEmpty() && declaredColumns.isEmpty()) {
            // An unreadable file is the likelier cause.
            openFiles(files);
            throw QueryFailure.ofSafe(
                    FailureReason.InvalidInput,
                    "The files of table " + source.name() + " at " + source.location()
                            + " have no columns. To read them as an empty table, declare its columns.");
        }
        // DuckDB folds a column of the NULL type to a constant, so no scan would report the unreadable files.
        Map<Type, Type> replacements = openedFiles.size() + deferredFiles.size() == files.size()
                ? Map.of()
                : Map.of(PrimitiveType.NULL, PrimitiveType.VARCHAR);
        List<Column> storedColumns = fileSchema.columns().stream()
                .map(column -> new Column(column.name(), column.type().replaceTypes(replacements)))
                .toList();
        List<Column> columns = partitions.mergeColumns(declaredColumns.isEmpty() ? storedColumns : declaredColumns);
        if (columns.size() > MAX_COLUMNS) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "Table " + source.name() + " has " + columns.size() + " columns, over the limit of " + MAX_COLUMNS
                            + ". Declare those that the query needs.");
        }
        Map<String, ValueRange> partitionRanges = partitions.computeRanges(session);
        List<TableMetadata.Field> fields = columns.stream()
                .map(column -> {
                    Map<String, ValueRange> ranges =
                            partitions.hasColumn(column.name()) ? partitionRanges : fileSchema.ranges();
                    return new TableMetadata.Field(column, null, ranges.get(Column.normalizeName(column.name())));
                })
                .toList();
        // The join order should follow from the rows that remain after partition pruning.
        double scannedFraction = Math.min(1, (double) getScannedBytes() / Math.max(1, sumSizes(openedFiles)));
        long rowCount = fileSchema.rowCount();
        return new TableMetadata(fields, Math.max(Math.min(1, rowCount), Math.round(rowCount * scannedFraction)));
    }

    private long getScannedBytes() {
        return sumSizes(Objects.requireNonNullElse(scannedFiles, openedFiles));
    }

    private static long sumSizes(Set<StoredObject> files) {
        return files.stream().mapToLong(StoredObject::size).sum();
    }

    private ScanStatistics computeStatistics(ScanManifest manifest, Map<String, ColumnStatistics> storedColumns) {
        Map<String, ColumnStatistics> columns = new LinkedHashMap<>(storedColumns);
        manifest.columns().stream()
                .filter(column -> partitions.hasColumn(column.name()))
                .forEach(column -> columns.put(column.name(), computePartitionStatistics(manifest, column)));
        return new ScanStatistics(
                manifest.splits().stream().mapToLong(Split::rowCount).sum(),
                manifest.splits().stream()
                        .map(split -> Math.max(1, split.bytes()))
                        .toList(),
                columns);
    }

    private static ColumnStatistics computePartitionStatistics(ScanManifest manifest, Column column) {
        Set<String> values = new HashSet<>();
        long nullCount = 0;
        for (Split split : manifest.splits()) {
            String value = manifest.getPartitionValue(split, column);
            if (value == null) {
                nullCount += split.rowCount();
            } else {
                values.add(value);
            }
        }
        OptionalInt fixedWidth = column.type().getFixedWidth();
        double width = fixedWidth.isPresent()
                ? fixedWidth.getAsInt()
                : values.stream().mapToInt(String::length).average().orElse(0);
        return new ColumnStatistics(width, values.size(), nullCount, values.size() > 1);
    }
}
