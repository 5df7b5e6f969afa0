package dev.adaptivequery.operator.pods;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** Enforces the limit on executors across queries. A free slot goes to the oldest query that requests one. */
public final class ExecutorSlots {
    private final AtomicLong sequence = new AtomicLong();
    private final int maxTotal;
    private final ToLongFunction<Set<String>> countPodsExcept;
    private final Map<Requester, Demand> demands = new TreeMap<>(
            Comparator.comparing(Requester::creationTimestamp).thenComparingLong(Requester::sequenceNumber));

    /**
     * @param creationTimestamp the query's creation time in RFC 3339, which survives a restart but has a resolution of
     *     one second
     * @param sequenceNumber a unique number that orders the queries with the same {@code creationTimestamp}
     */
    record Requester(String queryUid, String creationTimestamp, long sequenceNumber) {}

    private record Demand(int heldCount, int pendingCount) {}

    /**
     * @param maxTotal 0 for no limit
     * @param countPodsExcept counts the pods of all queries except the given ones, which are the pods of queries that a
     *     restarted operator has not resumed yet
     */
    public ExecutorSlots(int maxTotal, ToLongFunction<Set<String>> countPodsExcept) {
        this.maxTotal = maxTotal;
        this.countPodsExcept = countPodsExcept;
    }

    /**
     * Records that a query has {@code heldCount} pods and requests {@code pendingCount} more.
     *
     * @return whether it may create one pod; the slot is reserved until its next call
     */
    synchronized boolean tryAcquireSlot(Requester requester, int heldCount, int pendingCount) {
        demands.put(requester, new Demand(heldCount, pendingCount));
        if (pendingCount == 0 || (maxTotal > 0 && countAvailableSlots(requester) <= 0)) {
            return false;
        }
        demands.put(requester, new Demand(heldCount + 1, pendingCount - 1));
        return true;
    }

    Requester createRequester(ObjectMeta query) {
        return new Requester(query.getUid(), query.getCreationTimestamp(), sequence.incrementAndGet());
    }

    synchronized void releaseSlots(Requester requester) {
        demands.remove(requester);
    }

    PendingReason getPendingReason() {
        return new PendingReason(
                "ExecutorLimit",
                "All " + maxTotal + " executors that the operator allows (executors.maxTotal) are taken.",
                true);
    }

    private long countAvailableSlots(Requester requester) {
        Set<String> knownQueryUids =
                demands.keySet().stream().map(Requester::queryUid).collect(Collectors.toSet());
        long heldCount = demands.values().stream().mapToLong(Demand::heldCount).sum();
        long pendingCountOfOlderQueries = demands.entrySet().stream()
                .takeWhile(entry -> !entry.getKey().equals(requester))
                .mapToLong(entry -> entry.getValue().pendingCount())
                .sum();
        return maxTotal - heldCount - pendingCountOfOlderQueries - countPodsExcept.applyAsLong(knownQueryUids);
    }
}
