package dev.adaptivequery.coordinator.executor;

import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A requested executor, with its connection and its assigned task attempts. */
public final class ExecutorHandle {
    private final ExecutorSpec spec;
    private final Map<TaskAttempt, TaskAssignment> assignments = new LinkedHashMap<>();
    private @Nullable ExecutorConnection connection;
    private boolean excluded;
    private long idleSinceMillis;

    ExecutorHandle(ExecutorSpec spec, long nowMillis) {
        this.spec = spec;
        this.idleSinceMillis = nowMillis;
    }

    public ExecutorSpec getSpec() {
        return spec;
    }

    void connect(ExecutorConnection newConnection, long nowMillis) {
        connection = newConnection;
        idleSinceMillis = nowMillis;
    }

    public boolean isConnected() {
        return connection != null;
    }

    void send(Instruction instruction) {
        if (connection != null) {
            connection.send(instruction);
        }
    }

    public TaskAssignment assignTask(TaskAttempt attempt, Instruction instruction, long nowMillis) {
        TaskAssignment assignment = new TaskAssignment(attempt, this, nowMillis);
        assignments.put(attempt, assignment);
        if (assignments.size() > 1) {
            assignments.values().forEach(TaskAssignment::markColocated);
        }
        send(instruction);
        return assignment;
    }

    /** Returns empty if {@code attempt} was never assigned to this executor, or was already released. */
    public Optional<TaskAssignment> releaseTask(TaskAttempt attempt, long nowMillis) {
        idleSinceMillis = nowMillis;
        return Optional.ofNullable(assignments.remove(attempt));
    }

    List<TaskAssignment> releaseAllTasks() {
        List<TaskAssignment> released = getAssignments();
        assignments.clear();
        return released;
    }

    /** Includes cancelled attempts, which occupy their slots until the executor reports their end. */
    public List<TaskAssignment> getAssignments() {
        return List.copyOf(assignments.values());
    }

    public int getTaskCount() {
        return assignments.size();
    }

    public long getIdleSinceMillis() {
        return idleSinceMillis;
    }

    /**
     * Stops scheduling on this executor. If it caused a failure, it would otherwise get the retry too, and exhaust the
     * task's attempts.
     */
    public void exclude() {
        excluded = true;
    }

    public boolean isSchedulable(long requiredMemoryBytes) {
        return !excluded && spec.memoryBytes() >= requiredMemoryBytes;
    }

    public boolean servesStage(int stageId) {
        return spec.stageId() == null || spec.stageId() == stageId;
    }
}
