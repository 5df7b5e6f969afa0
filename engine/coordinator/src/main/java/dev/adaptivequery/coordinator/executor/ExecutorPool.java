package dev.adaptivequery.coordinator.executor;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Starts and stops the executors of one query. It is called on the event loop, and must not block. */
public interface ExecutorPool {
    /**
     * Returns the executors that a previous coordinator of the query started. Each must connect or be reported lost.
     */
    List<ExecutorSpec> listExistingExecutors();

    /** The executor may start late or never, for example over quota. The query runs on the executors that connect. */
    void startExecutor(ExecutorSpec executor);

    void stopExecutor(String executorId);

    /** Completes when no executor can write any more. {@link #startExecutor} may be called again after a suspension. */
    CompletableFuture<?> stopAllExecutors();

    /**
     * Returns the approximate startup time of an executor. Tasks wait this long before more executors are requested.
     */
    default Duration getStartupTime() {
        return Duration.ofSeconds(1);
    }
}
