package dev.adaptivequery.coordinator.executor;

import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.QueryDefinition;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The executors of a query. They outlive an epoch, so a storage outage does not restart them. */
public final class ExecutorRegistry {
    private final ExecutorPool pool;
    private final String coordinatorId;
    private final Map<String, ExecutorHandle> executors = new LinkedHashMap<>();
    private Instruction.@Nullable Open openInstruction;
    private int startedCount;

    public ExecutorRegistry(ExecutorPool pool, String coordinatorId) {
        this.pool = pool;
        this.coordinatorId = coordinatorId;
    }

    public void adoptExistingExecutors(long nowMillis) {
        pool.listExistingExecutors().forEach(spec -> executors.put(spec.id(), new ExecutorHandle(spec, nowMillis)));
    }

    /** Sends {@code query} to all connected executors, and to each executor that connects later. */
    public void openQuery(QueryDefinition query) {
        if (openInstruction == null) {
            Instruction.Open instruction = new Instruction.Open(query);
            openInstruction = instruction;
            executors.values().forEach(executor -> executor.send(instruction));
        }
    }

    /** Returns the attempts that were assigned on the executor's previous connection, which it has dropped. */
    public List<TaskAssignment> connectExecutor(String executorId, ExecutorConnection connection, long nowMillis) {
        ExecutorHandle executor = executors.get(executorId);
        if (executor == null) {
            pool.stopExecutor(executorId);
            return List.of();
        }
        executor.connect(connection, nowMillis);
        if (openInstruction != null) {
            executor.send(openInstruction);
        }
        return executor.releaseAllTasks();
    }

    public Optional<ExecutorHandle> findExecutor(String executorId) {
        return Optional.ofNullable(executors.get(executorId));
    }

    /** Returns a live view, oldest first. */
    public Collection<ExecutorHandle> getExecutors() {
        return executors.values();
    }

    public int getConnectedCount() {
        return (int)
                executors.values().stream().filter(ExecutorHandle::isConnected).count();
    }

    public Duration getStartupTime() {
        return pool.getStartupTime();
    }

    public void startExecutor(
            @Nullable Integer stageId, long memoryBytes, int scratchFactor, String image, long nowMillis) {
        startedCount++;
        ExecutorSpec spec =
                new ExecutorSpec(startedCount + "-" + coordinatorId, stageId, memoryBytes, scratchFactor, image);
        executors.put(spec.id(), new ExecutorHandle(spec, nowMillis));
        pool.startExecutor(spec);
    }

    /** Returns the attempts that were assigned to {@code executor}. */
    public List<TaskAssignment> stopExecutor(ExecutorHandle executor) {
        executors.remove(executor.getSpec().id());
        pool.stopExecutor(executor.getSpec().id());
        return executor.releaseAllTasks();
    }

    /** Stops the matching executors. They must have no attempts that need a retry. */
    public void stopExecutors(Predicate<ExecutorSpec> filter) {
        executors.values().stream()
                .filter(executor -> filter.test(executor.getSpec()))
                .toList()
                .forEach(this::stopExecutor);
    }

    public CompletableFuture<?> stopAllExecutors() {
        executors.clear();
        return pool.stopAllExecutors();
    }
}
