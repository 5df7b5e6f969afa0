package dev.adaptivequery.connector.committer;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.adaptivequery.connector.committer.ManifestPlanner.PlannedCommit;
import dev.adaptivequery.connector.spi.CommitRequest;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputCommitter;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.Preview;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.QueryFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Commits one query's staged files to a plain directory through its {@link CommitLog}. */
final class FileOutputCommitter implements OutputCommitter {

    /** Validation before the start lists one page of a large directory; the commit lists all of it. */
    private static final int EARLY_VALIDATION_MAX_KEYS = 1_000;

    private static final int MAX_RESOLUTION_ATTEMPTS = 3;

    private final OutputTarget target;
    private final ObjectStore store;
    private final OutputDirectory directory;
    private final TableLogs logs;
    private final ManifestPlanner manifestPlanner;
    private final Location shuffleRoot;
    private final Duration ownerTimeout;

    /** Null if the query can be resumed by another process. */
    private final @Nullable StagingLocks stagingLocks;

    FileOutputCommitter(
            OutputTarget target,
            ObjectStore store,
            OutputDirectory directory,
            Location shuffleRoot,
            FileCommitterFactory settings) {
        this.target = target;
        this.store = store;
        this.directory = directory;
        this.shuffleRoot = shuffleRoot;
        this.ownerTimeout = settings.ownerTimeout();
        this.logs = new TableLogs(store, directory, ownerTimeout);
        this.manifestPlanner = new ManifestPlanner(target, store, directory, logs, ownerTimeout);
        this.stagingLocks = settings.singleProcess() ? new StagingLocks(store, directory) : null;
    }

    @Override
    public Optional<CommittedOutput> validateBeforeStart() {
        WriterOptions.validate(target);
        OutputPathValidator pathValidator = new OutputPathValidator(store, directory);
        pathValidator.validateKey();
        OverwriteValidator.validateShuffleRoot(
                directory.root(), shuffleRoot, overwritesAll() || target.mode() == OutputMode.OVERWRITE_PARTITIONS);
        List<Runnable> steps = new ArrayList<>(pathValidator.createChecks());
        if (stagingLocks != null) {
            steps.add(() -> deleteAbandonedStagingDirectories(stagingLocks));
        }
        runConcurrently(steps);
        logs.recoverPendingCommits();
        Optional<CommittedOutput> previousCommit = findCommitWithSameKey();
        if (previousCommit.isPresent()) {
            return previousCommit;
        }
        try {
            manifestPlanner.listDirectory(Set.of(), EARLY_VALIDATION_MAX_KEYS);
        } catch (QueryFailure validationError) {
            // The conflicting files may belong to a query with the same idempotency key whose commit has just started.
            logs.recoverPendingCommits();
            return Optional.of(findCommitWithSameKey().orElseThrow(() -> validationError));
        }
        if (stagingLocks != null) {
            stagingLocks.acquireLock(target.queryId());
        }
        // A missing permission, or a store without create-only writes, must fail here and not in the middle of the
        // commit.
        Location probe = directory.getStagingDirectory(target.queryId()).resolve("probe");
        boolean _ = store.putIfAbsent(probe, new byte[0]);
        store.delete(List.of(probe));
        return Optional.empty();
    }

    /** Throws the failure of the first step that fails, so that the error does not depend on timing. */
    private static void runConcurrently(List<Runnable> steps) {
        List<Optional<QueryFailure>> failures = Transfers.mapInParallel(steps, step -> {
            try {
                step.run();
                return Optional.empty();
            } catch (QueryFailure failure) {
                return Optional.of(failure);
            }
        });
        failures.stream().flatMap(Optional::stream).findFirst().ifPresent(failure -> {
            throw failure;
        });
    }

    private void deleteAbandonedStagingDirectories(StagingLocks locks) {
        store.listChildren(directory.getStagingRoot(), EARLY_VALIDATION_MAX_KEYS).stream()
                .map(name -> name.replace("/", ""))
                .filter(queryId -> OutputDirectory.isQueryId(queryId) && locks.isAbandoned(queryId))
                .forEach(this::deleteStagingDirectory);
    }

    @Override
    public void validateInputs(Collection<Location> inputFiles) {
        if (overwritesAll()) {
            OverwriteValidator.validateInputs(
                    directory.root(),
                    manifestPlanner.listDirectory(Set.of(), Long.MAX_VALUE).getDeletedKeys(),
                    inputFiles);
        }
    }

    @Override
    public CommittedOutput commit(CommitRequest request) {
        if (!request.properties().isEmpty()) {
            throw new IllegalArgumentException(
                    "The plain directory " + directory.root() + " cannot store the commit properties "
                            + request.properties().keySet());
        }
        request.checkMinRows(target.minRows());
        List<List<@Nullable String>> preview =
                Preview.mergeTaskPreviews(request.successfulAttempts(), target.previewRows());
        StagedResult result = StagedResult.of(target, request.successfulAttempts());
        try {
            return commitResult(result, request, preview);
        } catch (StorageException e) {
            rethrowIfOutage(e);
            return toOutput(resolveFailedCommit(e).orElseThrow(() -> e), preview);
        }
    }

    private CommittedOutput commitResult(
            StagedResult result, CommitRequest request, List<List<@Nullable String>> preview) {
        while (true) {
            List<CommitLogState> states = logs.recoverPendingCommits();
            Optional<CommittedOutput> committedOutput = findOwnResult()
                    .map(ownResult -> toOutput(ownResult, preview))
                    .or(this::findCommitWithSameKey);
            if (committedOutput.isEmpty()) {
                Optional<PlannedCommit> planned = planManifest(states, result, request);
                if (planned.isPresent() && logs.tryCommit(states, planned.get().manifest())) {
                    updateSchemaIndex(result, request.plan(), planned.get().tableFileCount());
                    return toOutput(planned.get().manifest().result(), preview);
                }
            } else if (logs.readStates().equals(states)) {
                return committedOutput.get();
            }
        }
    }

    /** A query reads every footer of an unpartitioned table anyway. */
    private void updateSchemaIndex(StagedResult result, WritePlan plan, long tableFileCount) {
        if (target.format() == TableFormat.PARQUET
                && !target.partitionBy().isEmpty()
                && tableFileCount >= SchemaIndex.MIN_FILES
                && result.rowCount() > 0
                && !plan.mergedColumns().isEmpty()) {
            SchemaIndex.addFiles(store, directory.root(), result.files(), plan.mergedColumns());
        }
    }

    /** Returns empty if validation failed during a concurrent commit, whose partial state the listing may have seen. */
    private Optional<PlannedCommit> planManifest(
            List<CommitLogState> states, StagedResult result, CommitRequest request) {
        try {
            return Optional.of(manifestPlanner.planManifest(states, result, request));
        } catch (QueryFailure | StorageException validationError) {
            if (logs.readStates().equals(states)) {
                throw validationError;
            }
            return Optional.empty();
        }
    }

    /**
     * Any process completes a commit whose manifest exists, so an ordinary failure may be reported only if the log
     * shows that the commit did not start. Returns empty in that case, and otherwise completes the commit.
     */
    private Optional<CommitResult> resolveFailedCommit(StorageException cause) {
        for (int attempt = 0; attempt < MAX_RESOLUTION_ATTEMPTS; attempt++) {
            Uninterruptibles.sleepUninterruptibly(ownerTimeout.multipliedBy(attempt));
            try {
                logs.completePendingCommits(target.queryId());
                return findOwnResult();
            } catch (StorageException e) {
                rethrowIfOutage(e);
            }
        }
        throw OutputCommitter.createUnknownStateFailure(cause);
    }

    /** The caller repeats the commit until an outage ends. */
    private static void rethrowIfOutage(StorageException e) {
        if (e.getKind() == StorageException.Kind.UNAVAILABLE) {
            throw e;
        }
    }

    @Override
    public void abort() {
        deleteStagingDirectory(target.queryId());
    }

    private void deleteStagingDirectory(String queryId) {
        logs.completePendingCommits(queryId);
        Location stagingDirectory = directory.getStagingDirectory(queryId);
        store.deletePrefix(stagingDirectory);
        if (stagingLocks != null) {
            stagingLocks.deleteLock(queryId);
        }
        store.deleteEmptyDirectories(stagingDirectory, directory.root());
    }

    private static CommittedOutput toOutput(CommitResult result, List<List<@Nullable String>> preview) {
        return new CommittedOutput(result.rowCount(), result.fileCount(), result.sizeBytes(), preview, null);
    }

    private Optional<CommitResult> findOwnResult() {
        return logs.getOutputLog()
                .readCommitResult(directory.getQueryResultLocation(target.queryId()))
                .or(() -> readIdempotencyResult()
                        .filter(result -> result.queryId().equals(target.queryId())));
    }

    private Optional<CommittedOutput> findCommitWithSameKey() {
        return readIdempotencyResult()
                .map(previousCommit -> new CommittedOutput(
                        0,
                        0,
                        0,
                        List.of(),
                        "Nothing was committed: idempotencyKey \"" + target.idempotencyKey()
                                + "\" was already committed to " + directory.root() + ", with "
                                + previousCommit.rowCount() + " rows, by query " + previousCommit.queryId() + "."));
    }

    private Optional<CommitResult> readIdempotencyResult() {
        return Optional.ofNullable(target.idempotencyKey())
                .flatMap(key -> logs.getOutputLog().readCommitResult(directory.getIdempotencyResultLocation(key)));
    }

    private boolean overwritesAll() {
        return target.mode() == OutputMode.OVERWRITE || target.mode() == OutputMode.OVERWRITE_ALL;
    }
}
