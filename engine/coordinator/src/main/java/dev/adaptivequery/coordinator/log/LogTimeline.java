package dev.adaptivequery.coordinator.log;

import java.time.Duration;

/**
 * The counters and timestamps of a query's log.
 *
 * @param epoch how many times the query has been resumed or restarted
 * @param suspendedMillis the total duration of the suspensions that have ended
 */
public record LogTimeline(
        int entryCount,
        int epoch,
        int consecutiveResumeCount,
        long firstEntryMillis,
        long lastEntryMillis,
        long suspendedMillis,
        boolean suspended) {

    static final LogTimeline EMPTY = new LogTimeline(0, 0, 0, 0, 0, 0, false);

    LogTimeline apply(LogEntry entry, long timestampMillis) {
        boolean startsEpoch = entry instanceof LogEntry.Resumed || entry instanceof LogEntry.Restarted;
        return new LogTimeline(
                entryCount + 1,
                startsEpoch ? epoch + 1 : epoch,
                startsEpoch ? consecutiveResumeCount + 1 : 0,
                entryCount == 0 ? timestampMillis : firstEntryMillis,
                timestampMillis,
                suspended ? suspendedMillis + timestampMillis - lastEntryMillis : suspendedMillis,
                entry instanceof LogEntry.Suspended);
    }

    /** Returns the time since the first entry, without suspensions. The query must not be suspended. */
    public Duration getActiveTime(long nowMillis) {
        return Duration.ofMillis(nowMillis - firstEntryMillis - suspendedMillis);
    }
}
