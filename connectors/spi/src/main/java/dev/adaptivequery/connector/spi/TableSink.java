package dev.adaptivequery.connector.spi;

import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.List;

/**
 * The executor's side of a write to one {@link OutputTarget}. Writing and uploading are separate calls, so that one
 * task can upload while another uses DuckDB. Readers see no row until the {@link OutputCommitter} commits.
 */
public interface TableSink {
    /**
     * Runs in the planning task, so that an invalid output fails before any stage starts.
     *
     * @throws QueryFailure if the target's options are invalid, or the result does not match them or the table
     */
    WritePlan planWrite(Session session, WriteRequest request);

    /**
     * Executes {@code query} exactly once and writes its rows below {@code taskDirectory}. The files of each partition
     * preserve the query's row order.
     *
     * @param resultColumns the user's names and the types of the query's columns, in order
     * @throws QueryFailure if a value cannot be converted exactly to the type of the table's column
     */
    LocalResult writeLocalFiles(
            Session session, String query, List<Column> resultColumns, WritePlan plan, Path taskDirectory);

    /** Uploads the files to keys that are unique to this attempt, because attempts of one task may run concurrently. */
    WrittenFiles uploadFiles(LocalResult result, int taskIndex, int attempt);
}
