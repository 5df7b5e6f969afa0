package dev.adaptivequery.operator.pods;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The lifecycle of a {@link PodPool}. Every transition returns a new state and has no side effect. */
sealed interface PoolState {
    record Running() implements PoolState {}

    /**
     * All executors were stopped, and some of their pods may still exist. New executors can still be requested.
     *
     * @param waiters the futures to complete when those pods are deleted
     */
    record Draining(List<CompletableFuture<?>> waiters) implements PoolState {}

    /** The pool sends no more requests to the API server. This state is final. */
    record Closed() implements PoolState {}

    default PoolState onDrainRequested(CompletableFuture<?> waiter) {
        return switch (this) {
            case Running _ -> new Draining(List.of(waiter));
            case Draining(List<CompletableFuture<?>> waiters) ->
                new Draining(Stream.concat(waiters.stream(), Stream.of(waiter)).toList());
            case Closed _ -> this;
        };
    }
}
