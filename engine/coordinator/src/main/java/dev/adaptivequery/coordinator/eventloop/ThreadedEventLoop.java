package dev.adaptivequery.coordinator.eventloop;

import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One thread for each query, so that no query is blocked by the storage requests or the planning of another. */
public final class ThreadedEventLoop implements EventLoop {
    private static final int MAX_CONCURRENT_READS = 16;
    /** Planning and JSON serialization recurse at least once for each plan node. */
    private static final long STACK_BYTES = 32 << 20;

    private final ScheduledThreadPoolExecutor eventExecutor;
    private final ThreadPoolExecutor readExecutor;

    public ThreadedEventLoop(String name) {
        ThreadFactory threadFactory =
                Thread.ofPlatform().name(name).daemon().stackSize(STACK_BYTES).factory();
        RejectedExecutionHandler discardPolicy = new ThreadPoolExecutor.DiscardPolicy();
        eventExecutor = new ScheduledThreadPoolExecutor(1, threadFactory, discardPolicy);
        eventExecutor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        // The pool only limits the number of concurrent requests.
        readExecutor = new ThreadPoolExecutor(
                MAX_CONCURRENT_READS,
                MAX_CONCURRENT_READS,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofVirtual().name(name + "-read").factory(),
                discardPolicy);
        readExecutor.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable event) {
        eventExecutor.execute(event);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // EventDispatcher handles the exceptions of events.
    public void schedule(Duration delay, Runnable event) {
        eventExecutor.schedule(event, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void executeAsync(Runnable work) {
        readExecutor.execute(work);
    }

    @Override
    public long getCurrentTimeMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public void close() {
        eventExecutor.shutdown();
        readExecutor.shutdownNow();
    }
}
