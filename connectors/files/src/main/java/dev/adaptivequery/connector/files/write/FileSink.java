package dev.adaptivequery.connector.files.write;

import dev.adaptivequery.connector.committer.OutputDirectory;
import dev.adaptivequery.connector.spi.LocalResult;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableSink;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WriteRequest;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes Parquet, CSV or JSON part files and uploads them to the output's staging directory. */
public final class FileSink implements TableSink {
    private final OutputTarget target;
    private final StoreRegistry stores;
    private final long rowGroupBytes;

    /** @param rowGroupBytes the size at which a Parquet row group ends early, which bounds the memory for wide rows */
    public FileSink(OutputTarget target, StoreRegistry stores, long rowGroupBytes) {
        this.rowGroupBytes = rowGroupBytes;
        this.target = target;
        this.stores = stores;
    }

    @Override
    public WritePlan planWrite(Session session, WriteRequest request) {
        ResultColumns _ = new ResultColumns(target, request.resultColumns());
        if (target.directory() == null) {
            return WritePlan.NONE;
        }
        validateOptions(session);
        return new WritePlanner(session, target, stores, request).planWrite();
    }

    private void validateOptions(Session session) {
        if (target.options().isEmpty()) {
            return;
        }
        // DuckDB checks the path even though nothing is written.
        Path allowedPath = Path.of(
                session.query("SELECT current_setting('temp_directory')", row -> row.getString(1))
                        .getFirst(),
                "unwritten");
        try {
            session.execute("EXPLAIN "
                    + PartFileWriter.buildCopySql("SELECT 1", allowedPath, PartFileWriter.buildCopyOptions(target)));
        } catch (EngineException e) {
            throw QueryFailure.ofSafe(
                    FailureReason.InvalidSpec,
                    "output.options: "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }

    @Override
    public LocalResult writeLocalFiles(
            Session session, String query, List<Column> resultColumns, WritePlan plan, Path taskDirectory) {
        ResultColumns columns = new ResultColumns(target, resultColumns);
        if (target.directory() == null) {
            ResultTable table = new ResultTable(session, columns, query);
            return finishResult(table, table.readPreview(target.previewRows()), List.of());
        }
        SchemaMapping mapping = new SchemaMapping(target, resultColumns, plan.resultColumns(), plan.tableColumns());
        PartFileWriter writer = new PartFileWriter(
                session, target, mapping.getSelectList(), rowGroupBytes, taskDirectory.resolve("result"));
        if (target.previewRows() == 0
                && columns.getPartitionColumnCount() == 0
                && mapping.getChecks().isEmpty()
                && writer.canStream()) {
            return writer.streamRelation(columns.buildRelationSql(query));
        }
        ResultTable table = new ResultTable(session, columns, query);
        table.enforceChecks(mapping.getChecks());
        List<List<@Nullable String>> preview = table.readPreview(target.previewRows());
        return finishResult(table, preview, writer.writeTable(table));
    }

    private static LocalResult finishResult(
            ResultTable table, List<List<@Nullable String>> preview, List<LocalResult.LocalFile> files) {
        table.drop();
        return new LocalResult(table.getRowCount(), files, preview);
    }

    @Override
    public WrittenFiles uploadFiles(LocalResult result, int taskIndex, int attempt) {
        List<LocalResult.LocalFile> files = result.files();
        if (target.directory() != null) {
            Location stagingDirectory = new OutputDirectory(target.directory()).getStagingDirectory(target.queryId());
            Transfers.runInParallel(
                    IntStream.range(0, files.size()).boxed().toList(),
                    index -> stores.get(stagingDirectory)
                            .put(
                                    stagingDirectory.resolve(
                                            OutputDirectory.formatStagedName(taskIndex, attempt, index)),
                                    files.get(index).path()));
        }
        List<WrittenFiles.StagedFile> stagedFiles = files.stream()
                .map(file -> new WrittenFiles.StagedFile(file.partitionPath(), file.sizeBytes()))
                .toList();
        return new WrittenFiles(taskIndex, attempt, result.rowCount(), stagedFiles, result.preview());
    }
}
