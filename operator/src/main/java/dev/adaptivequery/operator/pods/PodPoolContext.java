package dev.adaptivequery.operator.pods;

import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * The dependencies that all pod pools share.
 *
 * @param threadPool runs the pools' event loops, which block on the API server
 * @param timer runs a task after {@link #RECONCILE_INTERVAL}
 */
public record PodPoolContext(
        PodApi podApi, ExecutorSlots slots, InstantSource clock, Executor threadPool, Executor timer) {
    /** Timeouts and released slots cause no event, so each pool also reconciles at this interval. */
    static final Duration RECONCILE_INTERVAL = Duration.ofMillis(500);

    public static PodPoolContext of(PodApi podApi, ExecutorSlots slots, Executor threadPool) {
        Executor timer =
                CompletableFuture.delayedExecutor(RECONCILE_INTERVAL.toMillis(), TimeUnit.MILLISECONDS, threadPool);
        return new PodPoolContext(podApi, slots, InstantSource.system(), threadPool, timer);
    }
}
