package dev.adaptivequery.connector.committer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.adaptivequery.connector.committer.CommitManifest.FileMove;
import dev.adaptivequery.connector.spi.TableFormat;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * The numbered commits of one output directory. It needs no lock: a commit number is never reused, every step is
 * idempotent, and any number of processes may complete one commit concurrently.
 */
final class CommitLog {
    static final Duration DEFAULT_OWNER_TIMEOUT = Duration.ofSeconds(2);

    /**
     * A listing is not a snapshot, so recent entries are retained long enough that a listing cannot miss all of them.
     */
    private static final int RETAINED_COMMIT_COUNT = 8;

    private static final long POLL_INTERVAL_MILLIS = 20;
    private static final byte[] EMPTY = new byte[0];
    private static final byte[] ROLLED_BACK = "rolled back".getBytes(UTF_8);

    private final ObjectStore store;
    private final OutputDirectory directory;
    private final Duration ownerTimeout;

    /** @param ownerTimeout how long to wait for the owner of a pending commit before completing it; the wait only avoids duplicate work */
    CommitLog(ObjectStore store, OutputDirectory directory, Duration ownerTimeout) {
        this.ownerTimeout = ownerTimeout;
        this.store = store;
        this.directory = directory;
    }

    OutputDirectory getDirectory() {
        return directory;
    }

    CommitLogState readState() {
        return toState(listEntries());
    }

    private static CommitLogState toState(List<Location> entries) {
        return CommitLogState.of(entries.stream().map(Location::getFileName).toList());
    }

    private List<Location> listEntries() {
        return store.list(directory.getLogDirectory())
                .map(StoredObject::location)
                .toList();
    }

    /** Returns once no commit is pending. */
    CommitLogState recoverPendingCommits() {
        long deadline = System.nanoTime() + ownerTimeout.toNanos();
        CommitLogState state = readState();
        while (state.hasPendingCommit()) {
            if (System.nanoTime() - deadline >= 0) {
                long commitNumber = state.lastStarted();
                readManifest(commitNumber).ifPresent(manifest -> completeCommit(commitNumber, manifest));
            } else {
                sleepPollInterval();
            }
            state = readState();
        }
        return state;
    }

    private static void sleepPollInterval() {
        try {
            Thread.sleep(POLL_INTERVAL_MILLIS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for another commit");
        }
    }

    /** Creates the manifest, which starts the commit. Returns false if another commit has that number. */
    boolean tryCreateManifest(long commitNumber, CommitManifest manifest) {
        return store.putIfAbsent(
                getEntryLocation(CommitLogState.formatManifestName(commitNumber)), Json.write(manifest));
    }

    /** Follows {@link #tryCreateManifest}. Returns true only if this call published the files and completed the commit. */
    boolean completeCreatedCommit(long commitNumber, CommitManifest manifest) {
        // After a long pause the commit number may be free again because its entries were pruned, so the state is read
        // again.
        return readState().equals(new CommitLogState(commitNumber, commitNumber - 1))
                && completeCommit(commitNumber, manifest);
    }

    /** Completes the pending commit if it belongs to {@code queryId}. */
    void completePendingCommit(String queryId) {
        CommitLogState state = readState();
        if (state.hasPendingCommit()) {
            readManifest(state.lastStarted())
                    .filter(manifest -> manifest.result().queryId().equals(queryId))
                    .ifPresent(manifest -> completeCommit(state.lastStarted(), manifest));
        }
    }

    Optional<CommitResult> readCommitResult(Location location) {
        return readJson(location, CommitResult.class);
    }

    Optional<CommitManifest> readManifest(long commitNumber) {
        Optional<CommitManifest> manifest =
                readJson(getEntryLocation(CommitLogState.formatManifestName(commitNumber)), CommitManifest.class);
        if (manifest.isPresent() && manifest.get().version() > CommitManifest.NESTED_VERSION) {
            throw QueryFailure.ofSafe(
                    FailureReason.OutputRefused,
                    directory.root() + " has a commit that a later release started and must complete.");
        }
        return manifest;
    }

    private <T> Optional<T> readJson(Location location, Class<T> type) {
        try {
            return store.readIfPresent(location).map(json -> Json.read(json, type));
        } catch (UncheckedIOException e) {
            throw QueryFailure.ofSafe(FailureReason.OutputRefused, "The commit record " + location + " is damaged.", e);
        }
    }

    /** Returns true only if this call published the files and completed the commit. */
    private boolean completeCommit(long commitNumber, CommitManifest manifest) {
        if (manifest.nestedCommit() != null) {
            boolean published = attemptNestedCommit(manifest.nestedCommit());
            markCompleted(commitNumber, EMPTY, listEntries());
            return published;
        }
        Location resultLocation =
                directory.getQueryResultLocation(manifest.result().queryId());
        boolean published = store.stat(resultLocation).isPresent() || publishFiles(manifest);
        if (readState().lastCompleted() >= commitNumber) {
            revertStaleWrites(commitNumber, manifest);
            return false;
        }
        if (published) {
            // The stored result makes the commit irreversible, which it must be before old data is deleted.
            store.put(resultLocation, Json.write(manifest.result()));
            deleteKeys(manifest.deletedKeys());
            if (manifest.idempotencyKey() != null) {
                store.put(
                        directory.getIdempotencyResultLocation(manifest.idempotencyKey()),
                        Json.write(manifest.result()));
            }
            store.put(directory.getSuccessFile(), formatSuccessFile(commitNumber, manifest));
        } else {
            // Staged files were deleted externally. The old data is intact, so the commit is rolled back.
            store.delete(manifest.moves().stream()
                    .map(file -> getStagedLocation(manifest, file))
                    .toList());
            deleteKeys(manifest.getPublishedKeys());
            restoreSuccessFile(commitNumber - 1, manifest);
        }
        List<Location> entries = listEntries();
        if (toState(entries).lastCompleted() >= commitNumber) {
            revertStaleWrites(commitNumber, manifest);
            return false;
        }
        markCompleted(commitNumber, published ? EMPTY : ROLLED_BACK, entries);
        return published;
    }

    /** Returns once the nested log's commit of that number has completed, whichever query it belongs to. */
    private boolean attemptNestedCommit(CommitManifest.NestedCommit nested) {
        CommitLog log =
                new CommitLog(store, new OutputDirectory(directory.root().resolve(nested.path())), ownerTimeout);
        if (log.tryCreateManifest(nested.commitNumber(), nested.manifest())
                && log.completeCreatedCommit(nested.commitNumber(), nested.manifest())) {
            return true;
        }
        log.recoverPendingCommits();
        return false;
    }

    private void markCompleted(long commitNumber, byte[] outcome, List<Location> entries) {
        store.put(getEntryLocation(CommitLogState.formatDoneName(commitNumber)), outcome);
        store.delete(entries.stream()
                .filter(entry ->
                        CommitLogState.parseCommitNumber(entry.getFileName()) <= commitNumber - RETAINED_COMMIT_COUNT)
                .toList());
    }

    /** Returns whether every file is at its final key. A move deletes the staged file, so none is published twice. */
    private boolean publishFiles(CommitManifest manifest) {
        store.delete(List.of(directory.getSuccessFile()));
        AtomicBoolean complete = new AtomicBoolean(true);
        Transfers.runInParallel(manifest.moves(), file -> {
            Location target = directory.root().resolve(file.key());
            try {
                store.move(getStagedLocation(manifest, file), target);
            } catch (StorageException e) {
                if (e.getKind() != StorageException.Kind.MISSING_OBJECT) {
                    throw e;
                }
                if (store.stat(target).isEmpty()) {
                    complete.set(false);
                }
            }
        });
        return complete.get();
    }

    /**
     * Runs when another process completed the commit first. Since then this process may have deleted or written {@code _SUCCESS},
     * or finished a slow copy of a file that a later commit had already deleted.
     */
    private void revertStaleWrites(long commitNumber, CommitManifest manifest) {
        Set<String> published = manifest.getPublishedKeys();
        CommitLogState state = readState();
        while (true) {
            if (state.hasPendingCommit()) {
                // That commit may already have written its own _SUCCESS, so the file is restored after it completes.
                store.delete(List.of(directory.getSuccessFile()));
                state = recoverPendingCommits();
            }
            streamRetainedCommits(state.lastCompleted())
                    .filter(later -> later > commitNumber && !isRolledBack(later))
                    .flatMap(later -> readManifest(later).stream())
                    .forEach(later -> deleteKeys(later.deletedKeys().stream()
                            .filter(published::contains)
                            .toList()));
            restoreSuccessFile(state.lastCompleted(), manifest);
            CommitLogState stateAfter = readState();
            if (stateAfter.equals(state)) {
                return;
            }
            state = stateAfter;
        }
    }

    /** Writes the {@code _SUCCESS} of the last published commit, or an empty one if the log retains no such commit. */
    private void restoreSuccessFile(long lastCommitNumber, CommitManifest manifest) {
        streamRetainedCommits(lastCommitNumber)
                .filter(commitNumber -> !isRolledBack(commitNumber))
                .flatMap(commitNumber -> readManifest(commitNumber)
                        .filter(published -> published.nestedCommit() == null)
                        .map(published -> formatSuccessFile(commitNumber, published))
                        .stream())
                .findFirst()
                .or(() -> manifest.hadSuccessFile() ? Optional.of(EMPTY) : Optional.empty())
                .ifPresent(content -> store.put(directory.getSuccessFile(), content));
    }

    /** Beside text files it stays empty, because a reader of the whole directory would take its content for a row. */
    private static byte[] formatSuccessFile(long commitNumber, CommitManifest manifest) {
        if (manifest.schema() == null || manifest.schema().format() != TableFormat.PARQUET) {
            return EMPTY;
        }
        return ("{\"commit\":" + commitNumber + ",\"queryId\":\""
                        + manifest.result().queryId() + "\"}\n")
                .getBytes(UTF_8);
    }

    /** Returns the latest retained commit in the range {@code (afterCommitNumber, lastCommitNumber]} that added files. */
    Optional<CommitManifest> findLastWrite(long afterCommitNumber, long lastCommitNumber) {
        return streamRetainedCommits(lastCommitNumber)
                .filter(commitNumber -> commitNumber > afterCommitNumber)
                .flatMap(commitNumber -> readManifest(commitNumber).stream())
                .filter(manifest -> manifest.result().fileCount() > 0)
                .findFirst();
    }

    /** Returns the commit numbers in descending order. */
    private static Stream<Long> streamRetainedCommits(long lastCommitNumber) {
        return Stream.iterate(lastCommitNumber, commitNumber -> commitNumber > 0, commitNumber -> commitNumber - 1)
                .limit(RETAINED_COMMIT_COUNT);
    }

    private boolean isRolledBack(long commitNumber) {
        return store.stat(getEntryLocation(CommitLogState.formatDoneName(commitNumber)))
                .filter(doneEntry -> doneEntry.size() > 0)
                .isPresent();
    }

    private void deleteKeys(Collection<String> keys) {
        // Databricks' commit files hide obsolete data files, so they must be deleted after the data.
        for (boolean hidden : List.of(false, true)) {
            store.delete(keys.stream()
                    .filter(key -> FileNames.hasHiddenSegment(key) == hidden)
                    .map(directory.root()::resolve)
                    .toList());
        }
        keys.stream()
                .map(key -> key.substring(0, key.lastIndexOf('/') + 1))
                .distinct()
                .forEach(parent -> store.deleteEmptyDirectories(directory.root().resolve(parent), directory.root()));
    }

    private Location getStagedLocation(CommitManifest manifest, FileMove file) {
        return directory.getStagingDirectory(manifest.result().queryId()).resolve(file.stagedName());
    }

    private Location getEntryLocation(String name) {
        return directory.getLogDirectory().resolve(name);
    }
}
