package dev.adaptivequery.connector.files.write;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.committer.WriterOptions;
import dev.adaptivequery.connector.files.write.ResultTable.Partition;
import dev.adaptivequery.connector.files.write.ResultTable.RowRange;
import dev.adaptivequery.connector.spi.LocalResult;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits a task's rows into local files of about the target size. */
final class PartFileWriter {
    /** A file that exceeds the target size by this ratio is split again, because its rows were wider than estimated. */
    private static final double MAX_SIZE_RATIO = 1.25;

    private static final long MIN_STREAMED_FILE_BYTES = 64 << 20;
    private static final Pattern DECIMAL_OVERFLOW_MESSAGE = Pattern.compile("Conversion Error: .*\\b\\d{39}\\b");

    private final Session session;
    private final String selectList;
    private final String options;
    private final long targetFileBytes;
    private final Path directory;
    private final List<LocalResult.LocalFile> files = new ArrayList<>();
    private int copyCount;

    private record CopyResult(Path path, long rowCount, long sizeBytes) {}

    PartFileWriter(Session session, OutputTarget target, String selectList, long rowGroupBytes, Path directory) {
        this.selectList = selectList;
        this.session = session;
        this.options = buildCopyOptions(target)
                + (target.format() == TableFormat.PARQUET ? ", ROW_GROUP_SIZE_BYTES " + rowGroupBytes : "");
        this.targetFileBytes = target.targetFileSize();
        try {
            this.directory = Files.createDirectories(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<LocalResult.LocalFile> writeTable(ResultTable table) {
        List<Partition> partitions = table.findPartitions();
        checkFileCount(partitions.size());
        try {
            double bytesPerRow = 0;
            if (!table.isSmallerThanSample()) {
                CopyResult sample = copyToFile(table.buildSampleSelect(selectList));
                Files.delete(sample.path());
                bytesPerRow = (double) sample.sizeBytes() / sample.rowCount();
            }
            for (Partition partition : partitions) {
                long rowCount = writeRange(table, partition.range(), bytesPerRow * partition.rowCount());
                if (rowCount != partition.rowCount()) {
                    throw new IllegalStateException("Wrote " + rowCount + " rows of " + partition);
                }
            }
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the number of rows written. */
    private long writeRange(ResultTable table, RowRange range, double expectedBytes) throws IOException {
        long subrangeCount =
                Math.clamp((long) Math.ceil(expectedBytes / targetFileBytes), 1, Math.max(1, range.length()));
        checkFileCount(files.size() + subrangeCount);
        long rowCount = 0;
        for (long index = 0; index < subrangeCount; index++) {
            RowRange subrange = range.getSubrange(index, subrangeCount);
            CopyResult file = copyToFile(table.buildRangeSelect(selectList, subrange));
            if (file.sizeBytes() > targetFileBytes * MAX_SIZE_RATIO && file.rowCount() > 1) {
                Files.delete(file.path());
                rowCount += writeRange(table, subrange, (double) file.sizeBytes());
            } else if (file.rowCount() > 0 || table.getRowCount() == 0) {
                files.add(new LocalResult.LocalFile(file.path(), range.partitionPath(), file.sizeBytes()));
                rowCount += file.rowCount();
            }
        }
        return rowCount;
    }

    /**
     * Whether {@link #streamRelation} preserves the row order and the target size. DuckDB starts a new file only between
     * row groups, and several threads would interleave rows.
     */
    boolean canStream() {
        return targetFileBytes >= MIN_STREAMED_FILE_BYTES
                && session.query("SELECT current_setting('threads') = 1", row -> row.getBoolean(1))
                        .getFirst();
    }

    /** Lets DuckDB split the files as it produces rows, which avoids materializing the result. */
    LocalResult streamRelation(String relationSql) {
        String select = "SELECT " + selectList + " FROM " + relationSql;
        long rowCount = executeCopy(buildCopySql(select, directory, options + ", FILE_SIZE_BYTES " + targetFileBytes));
        // The names differ only in an unpadded number, so shorter names sort first.
        try (Stream<Path> writtenPaths = Files.list(directory)) {
            writtenPaths
                    .sorted(Comparator.comparingInt(
                                    (Path path) -> path.toString().length())
                            .thenComparing(Path::toString))
                    .forEach(path -> files.add(
                            new LocalResult.LocalFile(path, "", path.toFile().length())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new LocalResult(rowCount, files, List.of());
    }

    private CopyResult copyToFile(String select) throws IOException {
        Path path = directory.resolve(Integer.toString(copyCount++));
        return new CopyResult(path, executeCopy(buildCopySql(select, path, options)), Files.size(path));
    }

    /** Returns the number of rows written. */
    private long executeCopy(String copySql) {
        try {
            return session.query(copySql, row -> row.getLong(1)).getFirst();
        } catch (EngineException e) {
            String message = String.valueOf(e.getMessage());
            if (message.contains(ParquetWriteTypes.WIDE_INTEGER.toString())
                    && DECIMAL_OVERFLOW_MESSAGE.matcher(message).find()) {
                throw new QueryFailure(
                        FailureReason.QueryError,
                        RedactableText.ofSafe(
                                        "The result holds an integer of more than 38 digits, which Parquet cannot store exactly. Cast it to VARCHAR or DOUBLE. ")
                                .appendUnsafe(message.lines().findFirst().orElse("")),
                        e);
            }
            throw e;
        }
    }

    static String buildCopyOptions(OutputTarget target) {
        WriterOptions writerOptions = new WriterOptions(target);
        return writerOptions.getOptions().entrySet().stream()
                .map(option -> ", " + option.getKey() + " " + Sql.quoteLiteral(option.getValue()))
                .collect(joining("", "FORMAT " + writerOptions.getFormatName(), ""));
    }

    static String buildCopySql(String select, Path file, String options) {
        return "COPY (" + select + ") TO " + Sql.quoteLiteral(file.toString()) + " (" + options + ", RETURN_FILES)";
    }

    private static void checkFileCount(long fileCount) {
        if (fileCount > WrittenFiles.MAX_FILES) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "One task would write more than " + WrittenFiles.MAX_FILES + " files. Partition the output by"
                            + " columns with fewer values, or raise output.targetFileSize.");
        }
    }
}
