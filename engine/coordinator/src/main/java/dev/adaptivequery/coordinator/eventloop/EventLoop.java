package dev.adaptivequery.coordinator.eventloop;

import java.time.Duration;

/** A coordinator's only source of time and concurrency, so that a simulation can replace both. */
public interface EventLoop {
    /** Runs events one at a time, in order. This is thread-safe, and does nothing after {@link #close}. */
    void execute(Runnable event);

    void schedule(Duration delay, Runnable event);

    /** Runs a blocking read concurrently with the events. */
    void executeAsync(Runnable work);

    long getCurrentTimeMillis();

    void close();
}
