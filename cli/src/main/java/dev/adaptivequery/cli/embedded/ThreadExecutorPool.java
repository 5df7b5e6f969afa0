package dev.adaptivequery.cli.embedded;

import com.sun.management.OperatingSystemMXBean;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.coordinator.Coordinator;
import dev.adaptivequery.coordinator.executor.ExecutorPool;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.executor.worker.Worker;
import dev.adaptivequery.storage.StoreRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Runs executors as threads, each with its own DuckDB instance and scratch directory. */
final class ThreadExecutorPool implements ExecutorPool {
    /** Closing a worker waits for its task, which must not block the coordinator's thread. */
    private static final Executor CLOSE_EXECUTOR =
            task -> Thread.ofPlatform().name("executor-close").daemon().start(task);
    /** DuckDB is not always interruptible, and a thread cannot be killed like a pod. */
    private static final long STOP_TIMEOUT_SECONDS = 10;

    private final CompletableFuture<Coordinator> coordinator;
    private final StoreRegistry stores;
    private final Path scratchDirectory;
    private final int threadCount;
    private final Map<String, Worker> workers = new HashMap<>();
    private final List<CompletableFuture<?>> pendingCloses = new ArrayList<>();

    ThreadExecutorPool(
            CompletableFuture<Coordinator> coordinator, StoreRegistry stores, Path scratchDirectory, int threadCount) {
        this.coordinator = coordinator;
        this.stores = stores;
        this.scratchDirectory = scratchDirectory;
        this.threadCount = threadCount;
    }

    /** Limits {@code executors.max} by this machine's cores and memory, but not below two. */
    static int computeMaxExecutors(QuerySettings.Executors executors) {
        int maxByCores = Runtime.getRuntime().availableProcessors() / executors.getThreadCount();
        if (Math.min(executors.max(), maxByCores) <= 2) {
            return Math.min(executors.max(), 2);
        }
        long totalMemoryBytes =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return (int) Math.max(
                2, Math.min(Math.min(executors.max(), maxByCores), totalMemoryBytes / executors.memoryBytes()));
    }

    @Override
    public List<ExecutorSpec> listExistingExecutors() {
        return List.of();
    }

    @Override
    public void startExecutor(ExecutorSpec executor) {
        Worker worker = new Worker(
                query -> Worker.createTaskHandler(
                        query, stores, createScratchDirectory(executor.id()), threadCount, executor.memoryBytes()),
                outcome -> coordinator.join().onTaskFinished(executor.id(), outcome));
        workers.put(executor.id(), worker);
        coordinator.join().onExecutorConnected(executor.id(), worker::handleInstruction);
    }

    private Path createScratchDirectory(String id) {
        try {
            return Files.createDirectories(scratchDirectory.resolve(id));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void stopExecutor(String id) {
        Worker worker = workers.remove(id);
        if (worker != null) {
            pendingCloses.add(CompletableFuture.runAsync(worker::close, CLOSE_EXECUTOR));
        }
    }

    @Override
    public CompletableFuture<?> stopAllExecutors() {
        List.copyOf(workers.keySet()).forEach(this::stopExecutor);
        return CompletableFuture.allOf(pendingCloses.toArray(CompletableFuture<?>[]::new))
                .orTimeout(STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public Duration getStartupTime() {
        return Duration.ZERO;
    }
}
