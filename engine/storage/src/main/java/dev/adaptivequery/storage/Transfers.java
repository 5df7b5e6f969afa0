package dev.adaptivequery.storage;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs blocking storage calls concurrently on virtual threads, so the calls must not use DuckDB. After a failure no
 * further call starts, and the failure is thrown only when all running calls have ended.
 *
 * <p>{@code Gatherers.mapConcurrent} is not used because it interrupts the running calls on failure, and an interrupted
 * write can still take effect after the caller has cleaned up.
 */
public final class Transfers {
    private static final int MAX_CONCURRENCY = 16;
    private static final Executor VIRTUAL_THREADS =
            task -> Thread.ofVirtual().name("transfer").start(task);

    private Transfers() {}

    /** Returns the results in the order of {@code items}. */
    public static <T, R> List<R> mapInParallel(List<T> items, Function<T, R> transfer) {
        return mapInParallel(items, MAX_CONCURRENCY, transfer);
    }

    public static <T, R> List<R> mapInParallel(List<T> items, int maxConcurrency, Function<T, R> transfer) {
        ConcurrentSkipListMap<Integer, R> results = new ConcurrentSkipListMap<>();
        runInParallel(
                IntStream.range(0, items.size()).boxed().toList(),
                maxConcurrency,
                index -> results.put(index, transfer.apply(items.get(index))));
        return List.copyOf(results.values());
    }

    public static <T> void runInParallel(List<T> items, Consumer<T> transfer) {
        runInParallel(items, MAX_CONCURRENCY, transfer);
    }

    private static <T> void runInParallel(List<T> items, int maxConcurrency, Consumer<T> transfer) {
        if (items.size() == 1) {
            transfer.accept(items.getFirst());
            return;
        }
        Queue<T> pending = new ConcurrentLinkedQueue<>(items);
        try {
            CompletableFuture.allOf(Stream.generate(() ->
                                    CompletableFuture.runAsync(() -> drainQueue(pending, transfer), VIRTUAL_THREADS))
                            .limit(Math.min(maxConcurrency, items.size()))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    // Local file I/O never unmounts a virtual thread, so on one CPU it would otherwise starve the other virtual
    // threads.
    @SuppressWarnings("ThreadPriorityCheck")
    private static <T> void drainQueue(Queue<T> pending, Consumer<T> transfer) {
        try {
            for (T item = pending.poll(); item != null; item = pending.poll()) {
                transfer.accept(item);
                Thread.yield();
            }
        } finally {
            pending.clear();
        }
    }
}
