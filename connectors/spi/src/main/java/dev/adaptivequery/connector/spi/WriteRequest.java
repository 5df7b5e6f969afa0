package dev.adaptivequery.connector.spi;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Column;
import java.nio.file.Path;
import java.util.List;

/**
 * What the planning task knows about one result and the query that produces it.
 *
 * @param resultColumns the user's names and the types of the query's columns, in order
 * @param inputTables the tables that the query references
 * @param inputFiles the files of those tables that remain after partition pruning
 * @param emptyTableNames the input tables that have no rows, whatever the query's filters
 * @param scratchDirectory for temporary files; the planning session can read and write it
 */
public record WriteRequest(
        List<Column> resultColumns,
        List<TableSource> inputTables,
        List<Location> inputFiles,
        List<String> emptyTableNames,
        Path scratchDirectory) {

    /** The request of a query that reads no table. */
    public static WriteRequest of(List<Column> resultColumns, Path scratchDirectory) {
        return new WriteRequest(resultColumns, List.of(), List.of(), List.of(), scratchDirectory);
    }
}
