package dev.adaptivequery.connector.committer;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Lists a directory that queries may be committing to, and sees each commit completely or not at all. */
public final class ConsistentListing {

    private static final int MAX_ATTEMPTS = 20;

    private ConsistentListing() {}

    /**
     * Retries the listing until no commit overlaps it, and completes a commit that stays pending.
     *
     * @param directory the deepest directory that contains everything that is listed
     * @param listing must include the keys under {@code _aq/log/}, which identify nested output directories
     */
    public static List<StoredObject> listObjects(
            ObjectStore store, Location directory, Supplier<List<StoredObject>> listing) {
        List<Location> outputs = new ArrayList<>(List.of(directory.asDirectory()));
        outputs.addAll(TableFormatDetector.getEnclosingTables(directory));
        Map<Location, List<String>> nestedLogs = Map.of();
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            List<Optional<CommitLogState>> statesBefore = recoverPendingCommits(store, outputs);
            List<StoredObject> objects = listing.get();
            Map<Location, List<String>> previousNestedLogs = nestedLogs;
            nestedLogs = groupLogEntries(objects);
            outputs.forEach(nestedLogs::remove);
            List<Location> pendingNestedOutputs = nestedLogs.entrySet().stream()
                    .filter(log -> CommitLogState.of(log.getValue()).hasPendingCommit())
                    .map(Map.Entry::getKey)
                    .toList();
            recoverPendingCommits(store, pendingNestedOutputs);
            if (pendingNestedOutputs.isEmpty()
                    && nestedLogs.equals(previousNestedLogs)
                    && recoverPendingCommits(store, outputs).equals(statesBefore)) {
                return objects;
            }
        }
        throw QueryFailure.ofSafe(
                FailureReason.InputChanged,
                directory + " was committed to during each of " + MAX_ATTEMPTS + " attempts to list it.");
    }

    /** Returns the names of the commit log entries, by output directory. */
    private static Map<Location, List<String>> groupLogEntries(List<StoredObject> objects) {
        Map<Location, List<String>> logs = new HashMap<>();
        for (StoredObject object : objects) {
            Location entry = object.location();
            OutputDirectory.findByLogEntry(entry)
                    .ifPresent(output -> logs.computeIfAbsent(output.root(), _ -> new ArrayList<>())
                            .add(entry.getFileName()));
        }
        return logs;
    }

    private static List<Optional<CommitLogState>> recoverPendingCommits(ObjectStore store, List<Location> outputs) {
        return outputs.stream()
                .map(output -> recoverPendingCommits(store, output))
                .toList();
    }

    /** Returns empty if the credentials cannot list the commit log. */
    private static Optional<CommitLogState> recoverPendingCommits(ObjectStore store, Location output) {
        CommitLog log = new CommitLog(store, new OutputDirectory(output), CommitLog.DEFAULT_OWNER_TIMEOUT);
        boolean pending = false;
        try {
            CommitLogState state = log.readState();
            pending = state.hasPendingCommit();
            return Optional.of(pending ? log.recoverPendingCommits() : state);
        } catch (StorageException e) {
            if (e.getKind() != StorageException.Kind.DENIED) {
                throw e;
            }
            if (!pending) {
                return Optional.empty();
            }
            throw QueryFailure.ofSafe(
                    FailureReason.InputChanged,
                    output + " is in the middle of a commit, which these credentials may not finish. Run again once"
                            + " it has ended; any query that may write there finishes it.",
                    e);
        }
    }
}
