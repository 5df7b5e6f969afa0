package dev.adaptivequery.connector.files.text;

import dev.adaptivequery.connector.files.FileFormat;
import dev.adaptivequery.connector.files.FileReadSpec;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.files.listing.LocalFiles;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import dev.adaptivequery.types.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Samples the files of a CSV or JSON table, and plans their splits from the samples. */
public abstract class TextFileFormat<S extends TextSample> implements FileFormat {
    /** A table up to this size is sampled completely, so its types are certain. That takes about a second. */
    private static final long FULL_SAMPLE_BYTES = 32 << 20;

    private static final long SAMPLE_BYTES = 4 << 20;

    protected final TableSource source;
    protected final ObjectStore store;
    protected final ReaderOptions options;

    /** Has no entry for a file without records. */
    private final Map<StoredObject, S> samples = new ConcurrentHashMap<>();

    protected TextFileFormat(TableSource source, ObjectStore store, ReaderOptions options) {
        this.source = source;
        this.store = store;
        this.options = options;
    }

    /** Returns empty if the file has no records. Called concurrently. */
    protected abstract Optional<S> sampleFile(StoredObject file, long minCharacterCount);

    /** Plans the reading of a file that was passed to the last call of {@code inferSchema}. */
    protected abstract FileReadPlan planRead(Session session, S sample, List<Column> columns);

    /** Returns the number of stored columns that the last call of {@code inferSchema} found. */
    protected abstract int getColumnCount();

    @Override
    public final Consumer<StoredObject> createOpener(List<StoredObject> batch) {
        if (options.get("sample_size").isPresent()) {
            return file -> loadSample(file, Long.MAX_VALUE);
        }
        long totalBytes = batch.stream().mapToLong(this::estimateTextBytes).sum();
        if (totalBytes > FULL_SAMPLE_BYTES || !source.columns().isEmpty()) {
            return file -> loadSample(file, SAMPLE_BYTES / batch.size());
        }
        // Even a small table has a limit, in case it is compressed unusually well.
        return file -> loadSample(file, 2 * FULL_SAMPLE_BYTES * estimateTextBytes(file) / totalBytes);
    }

    protected final void loadSample(StoredObject file, long minCharacterCount) {
        sampleFile(file, minCharacterCount).ifPresent(sample -> samples.put(file, sample));
    }

    /** Returns the samples of those opened files that have records. */
    protected final List<S> getSamples(List<StoredObject> files) {
        return files.stream().map(samples::get).filter(Objects::nonNull).toList();
    }

    /** Returns the samples of all opened files in key order. */
    protected final List<S> getAllSamples() {
        return samples.values().stream()
                .sorted(Comparator.comparing(sample -> sample.file().location().key()))
                .toList();
    }

    protected final long estimateRowCount(List<S> fileSamples) {
        return fileSamples.stream()
                .mapToLong(sample -> sample.size().estimateRowCount(estimateTextBytes(sample.file())))
                .sum();
    }

    /** Rejects a {@code dateformat} or {@code timestampformat} that DuckDB cannot parse. */
    protected final void validateTemporalFormats(Session session) {
        for (String option : List.of("dateformat", "timestampformat")) {
            try {
                options.get(option)
                        .ifPresent(pattern ->
                                session.execute("SELECT try_strptime('', " + Sql.quoteLiteral(pattern) + ")"));
            } catch (EngineException e) {
                throw QueryFailure.ofSafe(
                        FailureReason.InvalidInput,
                        "The option " + option + " of table " + source.name() + " is invalid: "
                                + FileFailures.summarizeError(e),
                        e);
            }
        }
    }

    private long estimateTextBytes(StoredObject file) {
        return Compression.of(file, options).estimateTextBytes(file);
    }

    @Override
    public final SplitPlan planSplits(Session session, List<StoredObject> files, SplitRequest request) {
        List<S> scannedSamples = getSamples(files);
        Optional<Path> root = LocalFiles.findRoot(source, store);
        Map<FileReadSpec, Integer> readSpecs = new LinkedHashMap<>();
        List<DataFile> dataFiles = new ArrayList<>();
        List<Split> splits = new ArrayList<>();
        for (S sample : scannedSamples) {
            StoredObject file = sample.file();
            FileReadPlan plan = planRead(session, sample, request.columns());
            long rowCount = estimateRowCount(List.of(sample));
            dataFiles.add(new DataFile(
                    file,
                    readSpecs.computeIfAbsent(plan.readSpec(), _ -> readSpecs.size()),
                    LocalFiles.findInPlacePath(root, file, store).orElse(null),
                    rowCount,
                    Map.of()));
            boolean satisfiesLimit = splits.isEmpty() && sample.size().rowCount() >= request.rowCount();
            long requiredBytes = satisfiesLimit ? sample.size().storedByteCount() : file.size();
            List<Long> ends = options.isDisabled("parallel")
                    ? List.of(file.size())
                    : SplitBoundaries.findSplitEnds(store, sample, plan, request.maxSplitBytes(), requiredBytes);
            long start = 0;
            for (long end : ends) {
                splits.add(new Split(
                        dataFiles.size() - 1,
                        start,
                        end - start,
                        (long) Math.ceil((double) rowCount * (end - start) / file.size()),
                        null,
                        Map.of()));
                start = end;
            }
            if (satisfiesLimit) {
                break;
            }
        }
        return new SplitPlan(
                List.copyOf(readSpecs.keySet()),
                dataFiles,
                splits,
                estimateStatistics(scannedSamples, splits, request.columns()));
    }

    private Map<String, ColumnStatistics> estimateStatistics(
            List<S> scannedSamples, List<Split> splits, List<Column> columns) {
        long rowCount = splits.stream().mapToLong(Split::rowCount).sum();
        double averageWidth = scannedSamples.stream()
                        .mapToDouble(sample -> sample.size().getAverageRowLength())
                        .average()
                        .orElse(0)
                / Math.max(1, getColumnCount());
        Map<String, ColumnStatistics> statistics = new LinkedHashMap<>();
        for (Column column : columns) {
            OptionalInt fixedWidth = column.type().getFixedWidth();
            statistics.put(
                    column.name(),
                    new ColumnStatistics(
                            fixedWidth.isPresent() ? fixedWidth.getAsInt() : averageWidth, rowCount, 0, false));
        }
        return statistics;
    }
}
