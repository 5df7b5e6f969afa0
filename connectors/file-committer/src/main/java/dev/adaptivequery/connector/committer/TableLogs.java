package dev.adaptivequery.connector.committer;

import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.Transfers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The commit logs that order a write: that of the output directory and, if it is a partition such as {@code t/day=1/},
 * those of the tables above it. Lists of states have one element for each log, the output directory's first.
 */
final class TableLogs {
    private final ObjectStore store;
    private final List<CommitLog> logs;

    TableLogs(ObjectStore store, OutputDirectory directory, Duration ownerTimeout) {
        this.store = store;
        this.logs = Stream.concat(Stream.of(directory), directory.getEnclosingTables().stream())
                .map(table -> new CommitLog(store, table, ownerTimeout))
                .toList();
    }

    List<CommitLog> getLogs() {
        return logs;
    }

    CommitLog getOutputLog() {
        return logs.getFirst();
    }

    List<CommitLogState> readStates() {
        return Transfers.mapInParallel(
                logs,
                log -> log.equals(getOutputLog())
                        ? log.readState()
                        : Permissions.callIfPermitted(log::readState, CommitLogState.EMPTY));
    }

    /** Returns once no log has a pending commit. */
    List<CommitLogState> recoverPendingCommits() {
        while (true) {
            List<CommitLogState> states = readStates();
            List<CommitLog> pendingLogs = selectPendingLogs(states);
            if (pendingLogs.isEmpty()) {
                return states;
            }
            pendingLogs.forEach(CommitLog::recoverPendingCommits);
        }
    }

    /** Completes the pending commits that belong to {@code queryId}. */
    void completePendingCommits(String queryId) {
        selectPendingLogs(readStates()).forEach(log -> log.completePendingCommit(queryId));
    }

    /** Returns the outermost log first, because its commit may start one in a nested log. */
    private List<CommitLog> selectPendingLogs(List<CommitLogState> states) {
        return IntStream.range(0, logs.size())
                .filter(index -> states.get(index).hasPendingCommit())
                .mapToObj(logs::get)
                .toList()
                .reversed();
    }

    /**
     * Starts and completes the commit, unless another commit has started since {@code states}. A commit to a partition
     * starts in the log of each enclosing table that queries write to, so that it cannot overlap a commit to that table.
     *
     * @return true only if this call published the files and completed the commit
     */
    boolean tryCommit(List<CommitLogState> states, CommitManifest manifest) {
        List<Attempt> attempts = new ArrayList<>(
                List.of(new Attempt(getOutputLog(), states.getFirst().lastCompleted() + 1, manifest)));
        for (int index = 1; index < logs.size(); index++) {
            CommitLog log = logs.get(index);
            long lastCompleted = states.get(index).lastCompleted();
            if (lastCompleted > 0 || hasMetadata(log.getDirectory())) {
                attempts.add(attempts.getLast().nestIn(log, lastCompleted + 1));
            }
        }
        while (true) {
            Attempt attempt = attempts.removeLast();
            Supplier<Optional<Boolean>> create =
                    () -> Optional.of(attempt.log.tryCreateManifest(attempt.commitNumber, attempt.manifest));
            Optional<Boolean> created =
                    attempts.isEmpty() ? create.get() : Permissions.callIfPermitted(create, Optional.empty());
            if (created.isPresent()) {
                return created.get() && attempt.log.completeCreatedCommit(attempt.commitNumber, attempt.manifest);
            }
        }
    }

    /** Detects the first query that writes to {@code table}, which has staged files but no log yet. */
    private boolean hasMetadata(OutputDirectory table) {
        return Permissions.callIfPermitted(
                () -> !store.listChildren(table.root().resolve(OutputDirectory.METADATA_PREFIX), 1)
                        .isEmpty(),
                false);
    }

    private record Attempt(CommitLog log, long commitNumber, CommitManifest manifest) {
        Attempt nestIn(CommitLog tableLog, long tableCommitNumber) {
            String path =
                    tableLog.getDirectory().root().relativize(log.getDirectory().root());
            return new Attempt(
                    tableLog,
                    tableCommitNumber,
                    CommitManifest.of(new CommitManifest.NestedCommit(path, commitNumber, manifest)));
        }
    }
}
