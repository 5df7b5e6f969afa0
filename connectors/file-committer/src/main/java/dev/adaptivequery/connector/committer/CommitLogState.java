package dev.adaptivequery.connector.committer;

import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The highest started and completed commit numbers of an output directory. Commit N starts by creating {@code N} and
 * completes by writing {@code N.done}; commit N + 1 starts only after that.
 */
record CommitLogState(long lastStarted, long lastCompleted) {
    static final CommitLogState EMPTY = new CommitLogState(0, 0);

    private static final String DONE_SUFFIX = ".done";
    private static final Pattern ENTRY_NAME = Pattern.compile("(\\d{1,18})(\\.done)?");

    static CommitLogState of(Collection<String> entryNames) {
        long lastStarted = 0;
        long lastCompleted = 0;
        for (String name : entryNames) {
            lastStarted = Math.max(lastStarted, parseCommitNumber(name));
            lastCompleted =
                    name.endsWith(DONE_SUFFIX) ? Math.max(lastCompleted, parseCommitNumber(name)) : lastCompleted;
        }
        return new CommitLogState(lastStarted, lastCompleted);
    }

    /** Returns 0 if {@code entryName} is not the name of a log entry. */
    static long parseCommitNumber(String entryName) {
        Matcher entry = ENTRY_NAME.matcher(entryName);
        return entry.matches() ? Long.parseLong(entry.group(1)) : 0;
    }

    static String formatManifestName(long commitNumber) {
        return Long.toString(commitNumber);
    }

    static String formatDoneName(long commitNumber) {
        return commitNumber + DONE_SUFFIX;
    }

    CommitLogState merge(CommitLogState other) {
        return new CommitLogState(
                Math.max(lastStarted, other.lastStarted), Math.max(lastCompleted, other.lastCompleted));
    }

    boolean hasPendingCommit() {
        return lastStarted > lastCompleted;
    }
}
