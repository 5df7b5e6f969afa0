package dev.adaptivequery.conformance.data;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.conformance.oracle.Database;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import org.duckdb.DuckDBAppender;

/** Writes a table as Snappy Parquet, in several files and row groups even when it is small, so that scans can split. */
final class ParquetTableWriter {
    private static final int ROWS_PER_FILE = 2_000_000;
    private static final int MIN_ROWS_PER_FILE = 5_000;
    private static final int SMALL_TABLE_SPLIT_COUNT = 4;
    private static final int MIN_ROWS_PER_GROUP = 2_048;
    private static final int ROWS_PER_GROUP = 122_880;

    private ParquetTableWriter() {}

    static <R> void writeTable(GeneratedTable<R> table, Path directory) throws IOException, SQLException {
        Files.createDirectories(directory);
        String appended = table.fields().stream()
                .map(field -> field.name() + " " + field.appendedType())
                .collect(joining(", "));
        String cast = table.fields().stream()
                .map(field -> "CAST(%1$s AS %2$s) AS %1$s".formatted(field.name(), field.type()))
                .collect(joining(", "));
        Iterator<R> rows = table.rows().iterator();
        try (Database database = new Database()) {
            int fileIndex = 0;
            do {
                database.execute("CREATE OR REPLACE TABLE batch (" + appended + ")");
                int rowCount = appendBatch(database, table, rows);
                boolean singleBatch = fileIndex == 0 && !rows.hasNext();
                int fileCount = singleBatch ? Math.clamp(rowCount / MIN_ROWS_PER_FILE, 1, SMALL_TABLE_SPLIT_COUNT) : 1;
                int fileRows = (rowCount + fileCount - 1) / fileCount;
                int groupRows = Math.clamp(fileRows / SMALL_TABLE_SPLIT_COUNT, MIN_ROWS_PER_GROUP, ROWS_PER_GROUP);
                for (int sliceIndex = 0; sliceIndex < fileCount; sliceIndex++) {
                    Path target = directory.resolve("part-%05d.parquet".formatted(fileIndex++));
                    database.execute(
                            "COPY (SELECT %s FROM batch WHERE rowid >= %d AND rowid < %d) TO %s (COMPRESSION snappy, ROW_GROUP_SIZE %d)"
                                    .formatted(
                                            cast,
                                            sliceIndex * fileRows,
                                            (sliceIndex + 1) * fileRows,
                                            Sql.quoteLiteral(target.toString()),
                                            groupRows));
                }
            } while (rows.hasNext());
        }
    }

    private static <R> int appendBatch(Database database, GeneratedTable<R> table, Iterator<R> rows)
            throws SQLException {
        int rowCount = 0;
        try (DuckDBAppender appender = database.createAppender("batch")) {
            for (; rowCount < ROWS_PER_FILE && rows.hasNext(); rowCount++) {
                R row = rows.next();
                appender.beginRow();
                for (GeneratedTable.Field<R> field : table.fields()) {
                    field.writer().append(appender, row);
                }
                appender.endRow();
            }
        }
        return rowCount;
    }
}
