package dev.adaptivequery.executor.task;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.shuffle.BlockFile;
import dev.adaptivequery.types.Sql;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the result of a task's query to local shuffle blocks, by the stage's partitioning. */
final class BlockWriter {
    /** DuckDB's minimum and default row group sizes. A file can end only at a row group boundary. */
    private static final long MIN_ROW_GROUP_ROWS = 2048;

    private static final long MAX_ROW_GROUP_ROWS = 122_880;
    private static final long MAX_BUFFERED_ROWS = 524_288;
    /** This many rows fit in the CPU cache while DuckDB sorts them by partition. */
    private static final long CPU_CACHE_ROWS = 32_768;

    private static final long MAX_OPEN_FILES = 100;
    /** The bytes of a column chunk's values once they are decoded. */
    private static final String MEMORY_BYTES =
            "CASE type WHEN 'INT32' THEN 4 * num_values WHEN 'INT64' THEN 8 * num_values"
                    + " WHEN 'BYTE_ARRAY' THEN 4 * num_values + total_uncompressed_size ELSE total_uncompressed_size END";

    private static final String PARTITION = "__partition";

    private final Session session;
    private final ShuffleSink sink;
    private final Partitioning partitioning;
    private final long bufferBytes;

    record WrittenBlocks(List<BlockFile> blocks, List<Long> keySketch) {
        long getRowCount() {
            return blocks.stream().mapToLong(BlockFile::rowCount).sum();
        }
    }

    BlockWriter(Session session, ShuffleSink sink, long bufferBytes) {
        this.bufferBytes = bufferBytes;
        this.session = session;
        this.sink = sink;
        this.partitioning = sink.partitioning();
    }

    /** @param sampleQuery returns a sample of the sort keys; null unless the partitioning is by range */
    WrittenBlocks writeBlocks(String query, @Nullable String sampleQuery, Path directory) {
        boolean partitioned = partitioning.partitionCount() > 1;
        RangeBounds ranges = sampleQuery == null ? null : RangeBounds.of(session, partitioning, sampleQuery);
        String partitionIndex = ranges == null ? getPartitionIndexSql() : ranges.getPartitionIndexSql();
        String select = "SELECT " + BlockFormat.createEncodingSelectList(sink.columns())
                + (partitioned ? ", CAST(" + partitionIndex + " AS INTEGER) AS " + PARTITION : "") + " FROM ("
                + (ranges == null ? query : ranges.addSortKey(query)) + ")";
        long rowGroupRows =
                Math.clamp(sink.maxBlockBytes() / 4 / sink.rowBytes(), MIN_ROW_GROUP_ROWS, MAX_ROW_GROUP_ROWS);
        if (partitioned) {
            limitBuffers(rowGroupRows);
        }
        // Delta encodings are faster to write and read than plain or dictionary ones, and the metadata then shows the
        // size of text.
        String options =
                "FORMAT parquet, PARQUET_VERSION V2, COMPRESSION lz4_raw, DICTIONARY_SIZE_LIMIT 0, RETURN_FILES, ROW_GROUP_SIZE "
                        + rowGroupRows + ", FILE_SIZE_BYTES " + Math.max(1, sink.maxBlockBytes() * 3 / 4)
                        + (partitioned ? ", PARTITION_BY " + PARTITION : "");
        List<Object> files = session.query(
                        "COPY (" + select + ") TO " + Sql.quoteLiteral(directory.toString()) + " (" + options + ")",
                        row -> List.of((Object[]) row.getArray(2).getArray()))
                .getFirst();
        if (files.isEmpty()) {
            return new WrittenBlocks(List.of(), List.of());
        }
        List<BlockFile> blocks = session.query(
                "SELECT file_name, sum(row_group_num_rows) FILTER (WHERE column_id = 0), sum(" + MEMORY_BYTES
                        + ") FROM parquet_metadata("
                        + Sql.quoteLiteralList(files)
                        + ") WHERE row_group_num_rows > 0 GROUP BY file_name ORDER BY length(file_name), file_name",
                row -> {
                    Path path = Path.of(row.getString(1));
                    String parent =
                            requireNonNull(path.getParent()).getFileName().toString();
                    return new BlockFile(
                            partitioned ? Integer.parseInt(parent.substring(PARTITION.length() + 1)) : 0,
                            path,
                            row.getLong(2),
                            row.getLong(3));
                });
        return new WrittenBlocks(
                blocks,
                partitioned && partitioning.kind() == Partitioning.Kind.HASH ? computeKeySketch(blocks) : List.of());
    }

    /**
     * DuckDB buffers a fixed number of rows, regardless of their width, and then flushes them to the open files. The
     * buffer can spill, but each file's current row group cannot. With more partitions than open files, every flush
     * creates a block for each partition, so the buffer is made large.
     */
    private void limitBuffers(long rowGroupRows) {
        long openFiles = Math.clamp(bufferBytes / (rowGroupRows * sink.rowBytes()), 1, MAX_OPEN_FILES);
        long flushThreshold = partitioning.partitionCount() > openFiles
                ? MAX_BUFFERED_ROWS
                : Math.clamp(bufferBytes / sink.rowBytes(), MIN_ROW_GROUP_ROWS, CPU_CACHE_ROWS);
        session.execute("SET partitioned_write_max_open_files = " + openFiles);
        session.execute("SET partitioned_write_flush_threshold = " + flushThreshold);
    }

    private String getPartitionIndexSql() {
        // Only one attempt of a task is ever read, so the assignment need not be deterministic.
        String randomPartition = "floor(random() * " + partitioning.partitionCount() + ")";
        if (partitioning.kind() != Partitioning.Kind.HASH) {
            return randomPartition;
        }
        String hashed = partitioning.getHashSql() + " % " + partitioning.partitionCount();
        String anyNull = partitioning.keys().stream()
                .map(key -> key.toSql() + " IS NULL")
                .collect(joining(" OR "));
        return partitioning.nullsScattered()
                ? "CASE WHEN " + anyNull + " THEN CAST(" + randomPartition + " AS UBIGINT) ELSE " + hashed + " END"
                : hashed;
    }

    /**
     * The first hash partition is an unbiased sample of the keys, and much cheaper to read. A small output gets no
     * sketch.
     */
    private List<Long> computeKeySketch(List<BlockFile> blocks) {
        List<Path> firstPartitionBlocks = blocks.stream()
                .filter(block -> block.partition() == 0)
                .map(BlockFile::path)
                .toList();
        return firstPartitionBlocks.isEmpty()
                        || blocks.stream().mapToLong(BlockFile::rowCount).sum() < MIN_ROW_GROUP_ROWS
                ? List.of()
                : session.query(
                        "SELECT DISTINCT CAST(" + partitioning.getHashSql() + " >> 1 AS BIGINT) FROM ("
                                + BlockFormat.createReadQuery(sink.columns(), firstPartitionBlocks)
                                + ") ORDER BY 1 LIMIT "
                                + StageStatistics.SKETCH_SIZE,
                        row -> row.getLong(1));
    }
}
