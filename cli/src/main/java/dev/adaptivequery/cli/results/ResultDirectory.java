package dev.adaptivequery.cli.results;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.spec.ColumnSpec;
import dev.adaptivequery.cli.display.RowPrinter;
import dev.adaptivequery.connector.committer.PartitionDirectory;
import dev.adaptivequery.connector.files.listing.FileLister;
import dev.adaptivequery.duckdb.Engine;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an output directory in file name order, and keeps one file on the local disk at a time.
 *
 * @param columns the result's columns, as listed in the status
 */
public record ResultDirectory(ObjectStore store, Location directory, QuerySettings settings, List<ColumnSpec> columns) {
    private static final long MEMORY_LIMIT_BYTES = 2L << 30;

    /** Returns the number of rows printed. */
    public long printRows(RowPrinter.Format format, long limit, PrintWriter out) {
        List<StoredObject> files = FileLister.listDirectory(store, directory);
        if (files.isEmpty()) {
            RowPrinter.of(format, columns, out).finish();
            return 0;
        }
        try {
            Path scratchDirectory = Files.createTempDirectory("aq-results-").toRealPath();
            try (Engine engine = new Engine(new Engine.Settings(
                            scratchDirectory, List.of(), 1, MEMORY_LIMIT_BYTES, settings.timeZone(), Map.of()));
                    Session session = engine.openSession()) {
                return printRows(session, files, scratchDirectory, format, limit, out);
            } catch (EngineException e) {
                throw new QueryFailure(
                        FailureReason.InvalidInput,
                        directory + " contains a file that does not match the query's output format or columns: "
                                + e.getMessage(),
                        e);
            } finally {
                MoreFiles.deleteRecursively(scratchDirectory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long printRows(
            Session session,
            List<StoredObject> files,
            Path scratchDirectory,
            RowPrinter.Format format,
            long limit,
            PrintWriter out)
            throws IOException {
        Path firstFile = downloadFile(files, 0, scratchDirectory);
        PartFileQuery query = new PartFileQuery(settings.output(), columns, format == RowPrinter.Format.json)
                .withColumnsFromFile(firstFile, session);
        RowPrinter printer = RowPrinter.of(format, query.getPrintedColumns(), out);
        long printedRowCount = 0;
        // An output error means that the reader of the pipe, such as head, has closed it.
        for (int index = 0; index < files.size() && printedRowCount < limit && !out.checkError(); index++) {
            Path localFile = index == 0 ? firstFile : downloadFile(files, index, scratchDirectory);
            List<PartitionDirectory> partition = PartitionDirectory.parsePath(
                            directory.relativize(files.get(index).location()))
                    .orElse(List.of());
            printedRowCount += session.query(
                            query.buildSql(localFile, partition, limit - printedRowCount, session), row -> {
                                List<@Nullable String> values = new ArrayList<>();
                                for (int column = 1;
                                        column <= query.resultColumns().size();
                                        column++) {
                                    values.add(row.getString(column));
                                }
                                printer.printRow(values);
                                return true;
                            })
                    .size();
            Files.delete(localFile);
        }
        printer.finish();
        return printedRowCount;
    }

    private Path downloadFile(List<StoredObject> files, int index, Path scratchDirectory) throws IOException {
        StoredObject file = files.get(index);
        // DuckDB detects compression from the file extension.
        String extension = Stream.of(".gz", ".zst")
                .filter(file.location().key()::endsWith)
                .findFirst()
                .orElse("");
        Path localFile = scratchDirectory.resolve("part-" + index + extension);
        try (InputStream content = store.read(file.location(), file.etag())) {
            Files.copy(content, localFile);
        }
        return localFile;
    }
}
