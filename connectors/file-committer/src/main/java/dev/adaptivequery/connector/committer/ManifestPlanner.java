package dev.adaptivequery.connector.committer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.adaptivequery.connector.spi.CommitRequest;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Validates a staged result against the table as it is at one state of its logs, and plans the commit. */
record ManifestPlanner(
        OutputTarget target, ObjectStore store, OutputDirectory directory, TableLogs logs, Duration ownerTimeout) {
    private static final int MAX_KEY_BYTES = 1_024;
    private static final byte[] PARQUET_MAGIC = "PAR1".getBytes(US_ASCII);

    /** @param tableFileCount the number of files in the output directory after the commit */
    record PlannedCommit(CommitManifest manifest, long tableFileCount) {}

    /** Lists the first {@code maxKeys} objects, after completing the pending commits to partition directories among them. */
    CommitPlanner listDirectory(Set<List<PartitionDirectory>> writtenPartitions, long maxKeys) {
        while (true) {
            CommitPlanner planner = new CommitPlanner(
                    target,
                    directory,
                    writtenPartitions,
                    store.list(directory.root()).limit(maxKeys),
                    this::isParquetFile);
            List<CommitLog> pendingLogs = planner.getPendingPartitions().stream()
                    .map(partition -> new CommitLog(store, partition, ownerTimeout))
                    .toList();
            pendingLogs.forEach(CommitLog::recoverPendingCommits);
            // A truncated listing may end between a manifest and its done entry, so it is not repeated.
            if (pendingLogs.isEmpty() || maxKeys < Long.MAX_VALUE) {
                planner.checkValid();
                return planner;
            }
        }
    }

    /** @throws QueryFailure if the commit is rejected */
    PlannedCommit planManifest(List<CommitLogState> states, StagedResult stagedResult, CommitRequest request) {
        WritePlan plan = request.plan();
        Supplier<Optional<CommitManifest>> lastWrite = Suppliers.memoize(
                () -> logs.getOutputLog().findLastWrite(0, states.getFirst().lastCompleted()));
        CommitPlanner planner = listDirectory(stagedResult.getWrittenPartitions(), Long.MAX_VALUE);
        PartitionMatcher matcher = planner.getPartitionMatcher();
        StagedResult result = stagedResult.mapPartitions(partition -> matcher.matchPartition(
                partition,
                plan.resultColumns(),
                () -> lastWrite
                        .get()
                        .map(CommitManifest::schema)
                        .map(TableSchema::partitionColumns)
                        .orElse(List.of())));
        if (target.mode() == OutputMode.OVERWRITE_PARTITIONS
                && !result.getWrittenPartitions().equals(stagedResult.getWrittenPartitions())) {
            planner = listDirectory(result.getWrittenPartitions(), Long.MAX_VALUE);
        }
        result.files().forEach(file -> checkValidKey(directory.root().resolve(file.getKey())));
        OverwriteValidator.validateInputs(directory.root(), planner.getDeletedKeys(), request.inputFiles());
        if (result.rowCount() == 0
                && target.minRows() == null
                && !plan.emptyTableNames().isEmpty()) {
            checkNoRowsDeleted(
                    planner.getDeletedDataKeys(),
                    lastWrite,
                    plan.emptyTableNames().getFirst());
        }
        if (target.mode().retainsData() && target.format() != TableFormat.PARQUET) {
            List<String> deletedKeys = planner.getDeletedKeys();
            lastWrite.get().ifPresent(manifest -> checkSameDialect(manifest, deletedKeys));
        }
        CommitManifest newManifest = planner.buildManifest(
                result,
                TableSchema.of(target, directory, plan)
                        .map(schema -> mergeConcurrentSchemas(schema, plan, states))
                        .orElse(null));
        return new PlannedCommit(
                newManifest,
                planner.getRetainedFileCount() + newManifest.moves().size());
    }

    /** A manifest with a key that the store rejects would stay pending forever. */
    private void checkValidKey(Location file) {
        // Throws if the locale cannot encode the local path.
        Optional<Path> _ = store.getLocalPath(file);
        if (file.key().getBytes(UTF_8).length > MAX_KEY_BYTES) {
            throw new QueryFailure(
                    FailureReason.LimitExceeded,
                    RedactableText.ofSafe("The key of " + directory.root())
                            .appendUnsafe(directory.root().relativize(file))
                            .appendSafe(" is longer than " + MAX_KEY_BYTES + " bytes."));
        }
    }

    private void checkNoRowsDeleted(
            List<String> deletedDataKeys, Supplier<Optional<CommitManifest>> lastWrite, String emptyTableName) {
        if (!deletedDataKeys.isEmpty()
                && lastWrite
                        .get()
                        .filter(manifest -> manifest.result().rowCount() == 0
                                && manifest.getPublishedKeys().containsAll(deletedDataKeys))
                        .isEmpty()) {
            throw createError("The query found no rows in the input table " + emptyTableName
                    + ", and its empty result would replace the data in " + directory.root()
                    + ". Nothing was committed. Set output.minRows to 0 to allow this.");
        }
    }

    /** Options such as {@code nullstr} and {@code dateformat} cannot be inferred reliably from a file. */
    private void checkSameDialect(CommitManifest lastWrite, List<String> deletedKeys) {
        TableSchema schema = lastWrite.schema();
        Map<String, String> dialect = new WriterOptions(target).getDialect();
        if (schema == null || schema.dialect().equals(dialect)) {
            return;
        }
        Set<String> retainedKeys = new HashSet<>(lastWrite.getPublishedKeys());
        deletedKeys.forEach(retainedKeys::remove);
        if (retainedKeys.stream()
                .anyMatch(key -> store.stat(directory.root().resolve(key)).isPresent())) {
            throw createError("The files in " + directory.root() + " were written with the options "
                    + new TreeMap<>(schema.dialect()) + ", but output.options are " + dialect
                    + ". Use the same options.");
        }
    }

    /** Each commit is compatible with the one before it, so only the last one since planning needs to be compared. */
    private TableSchema mergeConcurrentSchemas(TableSchema plannedSchema, WritePlan plan, List<CommitLogState> states) {
        TableSchema schema = plannedSchema;
        for (int index = target.mode().retainsData() ? 0 : 1;
                index < plan.tableVersions().size();
                index++) {
            CommitLog log = logs.getLogs().get(index);
            CommitManifest concurrentWrite = log.findLastWrite(
                            plan.tableVersions().get(index), states.get(index).lastCompleted())
                    .orElse(null);
            TableSchema concurrentSchema = concurrentWrite == null ? null : concurrentWrite.schema();
            if (concurrentSchema != null) {
                schema = schema.merge(concurrentSchema, target)
                        .orElseThrow(() -> createError("While this query ran, another one committed to "
                                + log.getDirectory().root()
                                + " with the schema " + TableSchema.formatColumns(concurrentSchema.columns())
                                + ", but this query's files have the schema "
                                + TableSchema.formatColumns(plannedSchema.columns())
                                + ". Nothing was committed. Run it again to write with the table's schema."));
            }
        }
        return schema;
    }

    private boolean isParquetFile(StoredObject object) {
        if (object.size() < PARQUET_MAGIC.length) {
            return false;
        }
        try (InputStream header = store.read(object.location(), 0, PARQUET_MAGIC.length, null)) {
            return Arrays.equals(header.readAllBytes(), PARQUET_MAGIC);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static QueryFailure createError(String message) {
        return QueryFailure.ofSafe(FailureReason.OutputRefused, message);
    }
}
