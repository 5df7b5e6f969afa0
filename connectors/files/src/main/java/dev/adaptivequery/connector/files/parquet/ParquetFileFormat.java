package dev.adaptivequery.connector.files.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.connector.files.FileFormat;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.parquet.ColumnStatisticsEstimator;
import dev.adaptivequery.connector.parquet.ParquetFooter;
import dev.adaptivequery.connector.parquet.convert.TypeWidening;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.parquet.writer.InterpretedSchema;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.connector.spi.ValueRange;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Infers the schema of Parquet files from their footers. Each split is one row group. */
public final class ParquetFileFormat implements FileFormat {
    private static final long MAX_FOOTER_BYTES = 512L << 20;

    /** Planning reads the footers of a partitioned table before it knows which partitions the query needs. */
    private static final long MAX_SPECULATIVE_FOOTER_BYTES = 128L << 20;

    private final TableSource source;
    private final ObjectStore store;
    private final String readerArguments;
    private final ScratchDirectory scratch;
    private final long maxRetainedBytes;
    private final Map<StoredObject, OpenedFile> openedFiles = new ConcurrentHashMap<>();
    /** Interned, so that {@link #describedSchemas} need not hash a wide schema again for each file. */
    private final Map<InterpretedSchema, InterpretedSchema> internedSchemas = new ConcurrentHashMap<>();

    private final IdentityHashMap<InterpretedSchema, DescribedSchema> describedSchemas = new IdentityHashMap<>();
    private final AtomicLong footerBytes = new AtomicLong();

    /** @param footer null if it was not retained, in which case a scan of the file reads it again */
    private record OpenedFile(
            InterpretedSchema schema,
            long rowCount,
            int footerBytes,
            @Nullable ParquetFooter footer) {}

    /** @param speculative whether files will be opened that the query may not read */
    public ParquetFileFormat(
            TableSource source,
            ObjectStore store,
            ReaderOptions options,
            ScratchDirectory scratch,
            boolean speculative) {
        this(source, store, options, scratch, speculative ? MAX_SPECULATIVE_FOOTER_BYTES : MAX_FOOTER_BYTES);
    }

    ParquetFileFormat(
            TableSource source,
            ObjectStore store,
            ReaderOptions options,
            ScratchDirectory scratch,
            long maxRetainedBytes) {
        this.source = source;
        this.store = store;
        this.readerArguments = options.toSqlArguments(List.of("binary_as_string"));
        this.scratch = scratch;
        this.maxRetainedBytes = maxRetainedBytes;
    }

    @Override
    public Consumer<StoredObject> createOpener(List<StoredObject> batch) {
        return this::openFile;
    }

    private void openFile(StoredObject file) {
        ParquetFooter footer = ParquetFooter.read(store, file);
        InterpretedSchema schema =
                internedSchemas.computeIfAbsent(InterpretedSchema.of(footer.getMetadata()), key -> key);
        boolean retained = footerBytes.addAndGet(footer.getEncodedSize()) <= maxRetainedBytes;
        openedFiles.put(
                file, new OpenedFile(schema, footer.getRowCount(), footer.getEncodedSize(), retained ? footer : null));
    }

    @Override
    public FileSchema inferSchema(Session session, List<StoredObject> files, List<Column> declared) {
        Set<DescribedSchema> schemas = new LinkedHashSet<>();
        List<FileRowGroup> groups = new ArrayList<>();
        long rowCount = 0;
        for (StoredObject file : files) {
            OpenedFile opened = getOpenedFile(file);
            schemas.add(describedSchemas.computeIfAbsent(
                    opened.schema(), schema -> new DescribedSchema(session, schema, readerArguments, scratch)));
            rowCount += opened.rowCount();
            if (opened.footer() != null) {
                groups.addAll(listRowGroups(file, opened.footer()));
            }
        }
        List<Column> columns = mergeSchemas(schemas);
        Map<String, ValueRange> ranges = new HashMap<>();
        for (Column column : declared.isEmpty() ? columns : declared) {
            ColumnStatisticsEstimator.computeRange(FileRowGroup.selectColumn(groups, column))
                    .ifPresent(range -> ranges.put(Column.normalizeName(column.name()), range));
        }
        return new FileSchema(columns, rowCount, ranges, true);
    }

    /** DuckDB folds a column of the type NULL to a constant, so an unreadable one needs a type with which it is scanned. */
    private static List<Column> mergeSchemas(Set<DescribedSchema> schemas) {
        Set<String> unreadableNames =
                schemas.stream().flatMap(DescribedSchema::getUnreadableNames).collect(toSet());
        return TypeWidening.mergeColumns(schemas.stream().flatMap(DescribedSchema::getColumns)).stream()
                .map(column -> column.type() == PrimitiveType.NULL && unreadableNames.contains(column.name())
                        ? new Column(column.name(), PrimitiveType.VARCHAR)
                        : column)
                .map(ParquetFileFormat::replaceNestedVariants)
                .toList();
    }

    /** Schema stubs and shuffle blocks are Parquet files, in which DuckDB writes only a top-level variant. */
    private static Column replaceNestedVariants(Column column) {
        return column.type().isNested()
                ? new Column(
                        column.name(), column.type().replaceTypes(Map.of(PrimitiveType.VARIANT, PrimitiveType.JSON)))
                : column;
    }

    @Override
    public SplitPlan planSplits(Session session, List<StoredObject> files, SplitRequest request) {
        if (files.stream().mapToLong(file -> getOpenedFile(file).footerBytes()).sum() > MAX_FOOTER_BYTES) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "The query needs over 512 MiB of Parquet footers from table " + source.name()
                            + ". Filter it by partition, or compact its files.");
        }
        Map<StoredObject, ParquetFooter> reloaded = new ConcurrentHashMap<>();
        Transfers.runInParallel(
                files.stream()
                        .filter(file -> getOpenedFile(file).footer() == null)
                        .toList(),
                file -> reloaded.put(file, ParquetFooter.read(store, file)));
        List<FileRowGroup> groups = new ArrayList<>();
        for (StoredObject file : files) {
            groups.addAll(
                    listRowGroups(file, requireNonNullElse(getOpenedFile(file).footer(), reloaded.get(file))));
        }
        return new ParquetSplitPlanner(source, store).planSplits(session, groups, request);
    }

    private List<FileRowGroup> listRowGroups(StoredObject file, ParquetFooter footer) {
        DescribedSchema schema =
                requireNonNull(describedSchemas.get(getOpenedFile(file).schema()));
        return footer.listRowGroups().stream()
                .map(position -> new FileRowGroup(file, footer, schema, position))
                .toList();
    }

    private OpenedFile getOpenedFile(StoredObject file) {
        return requireNonNull(openedFiles.get(file));
    }
}
