package dev.adaptivequery.connector.files.parquet;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.files.ContiguousRuns;
import dev.adaptivequery.connector.files.FileReadSpec;
import dev.adaptivequery.connector.files.LocalSplitFile;
import dev.adaptivequery.connector.files.ScanManifest.DataFile;
import dev.adaptivequery.connector.files.ScanManifest.Split;
import dev.adaptivequery.connector.parquet.ParquetExtract;
import dev.adaptivequery.connector.parquet.ParquetFooter;
import dev.adaptivequery.connector.parquet.ParquetSchema;
import dev.adaptivequery.connector.parquet.convert.ColumnConversion;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.parquet.io.RangeDownloader;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Reads Parquet files that have one schema.
 *
 * @param storedTypes the stored type of each requested column that the files have
 * @param expressions the SQL that converts each of those columns to the table's type
 * @param arguments further arguments of {@code read_parquet}
 * @param schema a Parquet file with only those columns and no rows, in Base64
 */
public record ParquetReadSpec(
        Map<String, Type> storedTypes, Map<String, String> expressions, String arguments, String schema)
        implements FileReadSpec {

    /**
     * With {@code union_by_name}, DuckDB reads the row count and statistics of every file instead of only the first.
     * For more files than this, the cost exceeds the benefit.
     */
    private static final int MAX_FILES_WITH_STATISTICS = 64;

    /** Reading a row costs about as much as testing it against this many ranges. */
    private static final int RANGE_TESTS_PER_READ = 16;

    static String toReadParquetSql(Collection<Path> files, boolean unionByName, String arguments) {
        // Writers leave NaN out of the min and max. DuckDB still uses both where a file counts its NaN values.
        return "read_parquet(%s, union_by_name = %s, hive_partitioning = false, can_have_nan = true%s)"
                .formatted(Sql.quoteLiteralList(files), unionByName, arguments);
    }

    @Override
    public List<LocalSplitFile> prepareLocalFiles(DataFile file, List<Split> splits, RangeDownloader downloader) {
        Path path = file.inPlacePath() != null
                ? Path.of(file.inPlacePath())
                : ParquetExtract.planDownload(
                        file.object(),
                        ParquetSchema.of(
                                ParquetFooter.decodeFile(Base64.getDecoder().decode(schema))),
                        splits.stream()
                                .map(split -> ParquetExtract.decodeRowGroup(requireNonNull(split.rowGroup())))
                                .toList(),
                        downloader);
        return List.of(new LocalSplitFile(file, splits, path));
    }

    /**
     * Files with different stored types need separate calls, so that each value is cast once, directly to the table's
     * type.
     */
    @Override
    public Object getCompatibilityKey() {
        return List.of(storedTypes, expressions);
    }

    @Override
    public List<ReaderCall> createReaderCalls(List<LocalSplitFile> localFiles) {
        return ContiguousRuns.splitIntoRuns(
                        localFiles, (previous, localFile) -> !isPartialFile(previous) && !isPartialFile(localFile))
                .stream()
                .map(run -> new ReaderCall(
                        run,
                        toReadParquetSql(
                                        run.stream().map(LocalSplitFile::path).toList(),
                                        run.size() <= MAX_FILES_WITH_STATISTICS,
                                        arguments)
                                + createRowFilter(run.getFirst()),
                        expressions))
                .toList();
    }

    private static boolean isPartialFile(LocalSplitFile localFile) {
        return localFile.file().inPlacePath() != null
                && localFile.getRowCount() < localFile.file().rowCount();
    }

    /**
     * DuckDB skips the row groups outside the filter's ranges, but tests every other row against each range. A gap
     * between two ranges contains only pruned rows that no other task reads, so the ranges are merged if that is
     * cheaper.
     */
    private static String createRowFilter(LocalSplitFile localFile) {
        if (!isPartialFile(localFile)) {
            return "";
        }
        List<List<Split>> runs = ContiguousRuns.splitIntoRuns(
                localFile.splits(), (previous, split) -> previous.start() + previous.rowCount() == split.start());
        long gapRows = getEndRow(localFile.splits()) - localFile.getStart() - localFile.getRowCount();
        return (localFile.getRowCount() * runs.size() < gapRows * RANGE_TESTS_PER_READ
                        ? runs
                        : List.of(localFile.splits()))
                .stream()
                        .map(run ->
                                "file_row_number BETWEEN " + run.getFirst().start() + " AND " + (getEndRow(run) - 1))
                        .collect(joining(" OR ", " WHERE ", ""));
    }

    private static long getEndRow(List<Split> splits) {
        Split last = splits.getLast();
        return last.start() + last.rowCount();
    }

    @Override
    public RedactableText describeFailure(EngineException failure, LocalSplitFile localFile, ObjectStore store) {
        String problem = FileFailures.summarizeError(failure);
        if (problem.startsWith(ColumnConversion.ERROR_PREFIX)) {
            return RedactableText.ofSafe(problem);
        }
        return RedactableText.ofUnsafe(problem.replace(
                localFile.path().toString(),
                localFile.file().object().location().getFileName()));
    }
}
