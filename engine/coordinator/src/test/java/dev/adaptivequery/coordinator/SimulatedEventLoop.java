package dev.adaptivequery.coordinator;

import dev.adaptivequery.coordinator.eventloop.EventLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntSupplier;

/** An event loop that can be paused or killed in the middle of an event. */
final class SimulatedEventLoop implements EventLoop {
    private final SimulatedClock clock;
    private final IntSupplier readMillis;
    private final Deque<Runnable> pendingEvents = new ArrayDeque<>();
    private boolean draining;
    private boolean closed;

    /** Unwinds an event without reaching the coordinator's error handler, like a killed process. */
    static final class ProcessKilledError extends Error {
        private static final long serialVersionUID = 1;
    }

    SimulatedEventLoop(SimulatedClock clock, IntSupplier readMillis) {
        this.clock = clock;
        this.readMillis = readMillis;
    }

    @Override
    public void execute(Runnable event) {
        pendingEvents.add(event);
        clock.schedule(0, this::drainEvents);
    }

    private void drainEvents() {
        if (draining) {
            return;
        }
        draining = true;
        try {
            while (!closed && !pendingEvents.isEmpty()) {
                pendingEvents.remove().run();
            }
        } catch (ProcessKilledError _) {
            closed = true;
        }
        draining = false;
    }

    @Override
    public void schedule(Duration delay, Runnable event) {
        clock.schedule(delay.toMillis(), () -> execute(event));
    }

    @Override
    public void executeAsync(Runnable work) {
        schedule(Duration.ofMillis(readMillis.getAsInt()), work);
    }

    @Override
    public long getCurrentTimeMillis() {
        return clock.getCurrentTimeMillis();
    }

    @Override
    public void close() {
        closed = true;
    }
}
