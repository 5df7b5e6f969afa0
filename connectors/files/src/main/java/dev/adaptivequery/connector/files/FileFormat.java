package dev.adaptivequery.connector.files;

import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.files.csv.CsvFileFormat;
import dev.adaptivequery.connector.files.json.JsonFileFormat;
import dev.adaptivequery.connector.files.parquet.ParquetFileFormat;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.ScanRequest.Comparison;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.connector.spi.ValueRange;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Schema inference and split planning for one table's files in one file format. */
public interface FileFormat {
    /** Opening every file of a large table is bound by the latency of small requests. */
    int MAX_CONCURRENT_OPENS = 64;

    /**
     * @param ranges the value ranges that the files record for numeric and temporal columns, by normalized column name
     * @param complete whether the files are known to have no other columns
     */
    record FileSchema(List<Column> columns, long rowCount, Map<String, ValueRange> ranges, boolean complete) {}

    /** @param rowCount the number of rows that satisfies the scan's limit */
    record SplitRequest(
            List<Column> columns, Map<Column, List<Comparison>> comparisons, long rowCount, long maxSplitBytes) {}

    /** The contents of a {@link ScanManifest} without partition values, and the statistics of the stored columns. */
    record SplitPlan(
            List<FileReadSpec> readSpecs,
            List<DataFile> files,
            List<Split> splits,
            Map<String, ColumnStatistics> columns) {}

    /** @param speculative whether files will be opened that no scan may read */
    static FileFormat create(
            TableFormat format,
            TableSource source,
            ObjectStore store,
            ReaderOptions options,
            ScratchDirectory scratch,
            boolean speculative) {
        return switch (format) {
            case PARQUET -> new ParquetFileFormat(source, store, options, scratch, speculative);
            case CSV -> new CsvFileFormat(source, store, options, scratch);
            case JSON -> new JsonFileFormat(source, store, options);
        };
    }

    /**
     * Returns a thread-safe function that reads, from one file of {@code batch}, the footer or sample that planning
     * needs.
     */
    Consumer<StoredObject> createOpener(List<StoredObject> batch);

    default void openFiles(List<StoredObject> files) {
        Consumer<StoredObject> opener = createOpener(files);
        Transfers.runInParallel(files, file -> FileFailures.runPinnedRead(file, () -> opener.accept(file)));
    }

    /** Returns the files that could be opened. */
    default List<StoredObject> openReadableFiles(List<StoredObject> files) {
        Consumer<StoredObject> opener = createOpener(files);
        List<Boolean> readable = Transfers.mapInParallel(
                files, MAX_CONCURRENT_OPENS, file -> FileFailures.isReadable(() -> opener.accept(file)));
        return IntStream.range(0, files.size())
                .filter(readable::get)
                .mapToObj(files::get)
                .toList();
    }

    /** Reads more of opened files whose schema is not {@link FileSchema#complete}. */
    default void extendSamples(List<StoredObject> files) {}

    /**
     * Unifies the columns of opened files by name.
     *
     * @param declared the table's declared columns, or an empty list
     */
    FileSchema inferSchema(Session session, List<StoredObject> files, List<Column> declared);

    /**
     * Splits {@code files}, which the last call of {@link #inferSchema} must have included. Omits the splits that
     * cannot satisfy the comparisons of {@code request}.
     */
    SplitPlan planSplits(Session session, List<StoredObject> files, SplitRequest request);
}
