package dev.adaptivequery.connector.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.spi.Preview;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A task's rows, materialized once in a DuckDB table that can spill. Within a partition, row ids follow the query's
 * order. Files are written from it one at a time, so memory does not grow with the file count.
 */
final class ResultTable {
    private static final String TABLE_NAME = "aq_result";
    private static final int SAMPLE_ROWS = 1 << 15;
    /** Adjacent rows are sampled together, because compression depends on adjacent values. */
    private static final int SAMPLE_RUN_ROWS = 1 << 11;

    /** Up to this many passes over the keys cost less than sorting the rows by partition. */
    private static final int MAX_SCAN_PASSES = 24;

    private final Session session;
    private final ResultColumns columns;
    private final long rowCount;

    record Partition(RowRange range, long rowCount) {}

    /**
     * The rows of one partition in a range of row ids.
     *
     * @param partitionPath escaped and with a trailing slash, or empty
     */
    record RowRange(String partitionPath, String condition, long start, long length) {
        RowRange getSubrange(long index, long subrangeCount) {
            long offset = length * index / subrangeCount;
            return new RowRange(
                    partitionPath, condition, start + offset, length * (index + 1) / subrangeCount - offset);
        }
    }

    ResultTable(Session session, ResultColumns columns, String query) {
        this.session = session;
        this.columns = columns;
        String keys = streamPartitionLevels()
                .mapToObj(level -> ", " + columns.buildPartitionKeySql(level) + " AS key" + level)
                .collect(joining());
        replaceContents("SELECT *" + keys + " FROM " + columns.buildRelationSql(query));
        rowCount = session.query("SELECT count(*) FROM " + TABLE_NAME, row -> row.getLong(1))
                .getFirst();
    }

    private void replaceContents(String query) {
        session.execute("CREATE OR REPLACE TEMPORARY TABLE " + TABLE_NAME + " AS " + query);
    }

    long getRowCount() {
        return rowCount;
    }

    /** @throws QueryFailure with the message of the first check that a row violates */
    void enforceChecks(List<RowCheck> checks) {
        if (checks.isEmpty()) {
            return;
        }
        String violations = checks.stream()
                .map(check -> "coalesce(bool_or(" + check.violationSql() + "), false)")
                .collect(joining(", "));
        int checkNumber = session.query(
                        buildSelect("coalesce(list_position([" + violations + "], true), 0)", "true"),
                        row -> row.getInt(1))
                .getFirst();
        if (checkNumber > 0) {
            throw new QueryFailure(
                    FailureReason.OutputRefused, checks.get(checkNumber - 1).message());
        }
    }

    /** Call before {@link #findPartitions}, which may reorder the rows. */
    List<List<@Nullable String>> readPreview(int maxRows) {
        if (maxRows == 0) {
            return List.of();
        }
        String firstRowsClause = "rowid < " + maxRows + " ORDER BY rowid";
        return Preview.truncateRows(
                session.query(buildSelect(columns.buildPreviewSelectList(), firstRowsClause), this::readTextValues),
                maxRows);
    }

    private List<@Nullable String> readTextValues(ResultSet row) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        for (int position = 1; position <= columns.getColumnCount(); position++) {
            values.add(row.getString(position));
        }
        return values;
    }

    /**
     * Returns between 1 and {@link WrittenFiles#MAX_FILES} + 1 partitions. An empty table has one partition, whose
     * values are NULL.
     */
    List<Partition> findPartitions() {
        if (columns.getPartitionColumnCount() == 0 || rowCount == 0) {
            String partitionPath =
                    columns.formatPartitionPath(Collections.nCopies(columns.getPartitionColumnCount(), null));
            return List.of(new Partition(new RowRange(partitionPath, "true", 0, rowCount), rowCount));
        }
        String keys =
                streamPartitionLevels().mapToObj(ResultTable::buildKeyReference).collect(joining(", "));
        String query = buildSelect("min(rowid), max(rowid), count(*), " + keys, "true") + " GROUP BY ALL ORDER BY "
                + keys + " LIMIT " + (WrittenFiles.MAX_FILES + 1);
        List<Partition> partitions = session.query(query, this::readPartition);
        if (partitions.stream().mapToLong(partition -> partition.range.length).sum() <= MAX_SCAN_PASSES * rowCount) {
            return partitions;
        }
        // Hashes sort faster than text. A hash collision only makes two partitions' row ranges overlap.
        replaceContents(buildSelect("*", "true") + " ORDER BY hash(" + keys + "), rowid");
        return session.query(query, this::readPartition);
    }

    private Partition readPartition(ResultSet row) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        List<String> conditions = new ArrayList<>();
        for (int level = 0; level < columns.getPartitionColumnCount(); level++) {
            byte[] text = row.getBytes(4 + level);
            values.add(text == null ? null : new String(text, UTF_8));
            conditions.add(buildKeyReference(level)
                    + (text == null ? " IS NULL" : " = unhex('" + HexFormat.of().formatHex(text) + "')"));
        }
        long start = row.getLong(1);
        return new Partition(
                new RowRange(
                        columns.formatPartitionPath(values),
                        String.join(" AND ", conditions),
                        start,
                        row.getLong(2) - start + 1),
                row.getLong(3));
    }

    private IntStream streamPartitionLevels() {
        return IntStream.range(0, columns.getPartitionColumnCount());
    }

    /** Qualified, so that a user's alias of the same name cannot shadow it. */
    private static String buildKeyReference(int level) {
        return "result.key" + level;
    }

    String buildRangeSelect(String selectList, RowRange range) {
        return buildSelect(
                selectList,
                "result.rowid >= " + range.start() + " AND result.rowid < " + (range.start() + range.length()) + " AND "
                        + range.condition());
    }

    /** Whether a sample would contain every row. */
    boolean isSmallerThanSample() {
        return rowCount < 2L * SAMPLE_ROWS;
    }

    String buildSampleSelect(String selectList) {
        return buildSelect(
                selectList,
                "result.rowid // " + SAMPLE_RUN_ROWS + " % " + Math.max(1, rowCount / SAMPLE_ROWS) + " = 0");
    }

    private static String buildSelect(String values, String condition) {
        return "SELECT " + values + " FROM " + TABLE_NAME + " AS result WHERE " + condition;
    }

    void drop() {
        session.execute("DROP TABLE " + TABLE_NAME);
    }
}
