package dev.adaptivequery.coordinator;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/** A clock that jumps from one event to the next, on the caller's thread. */
final class SimulatedClock {
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::sequenceNumber));
    private long nowMillis = 1_800_000_000_000L;
    private long sequenceNumber;

    private record Event(long millis, long sequenceNumber, Runnable action) {}

    long getCurrentTimeMillis() {
        return nowMillis;
    }

    void schedule(long millis, Runnable action) {
        events.add(new Event(nowMillis + millis, sequenceNumber++, action));
    }

    /** Returns whether {@code condition} became true within {@code timeout}. */
    boolean runUntil(BooleanSupplier condition, Duration timeout) {
        long deadlineMillis = nowMillis + timeout.toMillis();
        while (!condition.getAsBoolean() && !events.isEmpty() && events.peek().millis <= deadlineMillis) {
            Event event = events.remove();
            nowMillis = event.millis;
            event.action.run();
        }
        if (!condition.getAsBoolean()) {
            nowMillis = Math.max(nowMillis, deadlineMillis);
        }
        return condition.getAsBoolean();
    }

    void runFor(Duration duration) {
        runUntil(() -> false, duration);
    }
}
