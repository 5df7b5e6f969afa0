package dev.adaptivequery.coordinator.executor;

import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.TaskResult;
import org.jspecify.annotations.Nullable;

/** A task attempt that is assigned to an executor. */
public final class TaskAssignment {
    private final TaskAttempt attempt;
    private final ExecutorHandle executor;
    private final long startMillis;
    private @Nullable Long cancelMillis;
    private boolean colocated;

    TaskAssignment(TaskAttempt attempt, ExecutorHandle executor, long startMillis) {
        this.attempt = attempt;
        this.executor = executor;
        this.startMillis = startMillis;
    }

    public TaskAttempt getAttempt() {
        return attempt;
    }

    public ExecutorHandle getExecutor() {
        return executor;
    }

    public long getStartMillis() {
        return startMillis;
    }

    public void cancel(long nowMillis) {
        cancelMillis = nowMillis;
        executor.send(new Instruction.Cancel(attempt));
    }

    public boolean isCancelled() {
        return cancelMillis != null;
    }

    public boolean wasCancelledBefore(long cutoffMillis) {
        return cancelMillis != null && cancelMillis < cutoffMillis;
    }

    void markColocated() {
        colocated = true;
    }

    /** Returns whether another task ran on the same executor at the same time. */
    public boolean wasColocated() {
        return colocated;
    }

    public TaskRecord toTaskRecord(TaskRecord.EndState endState, TaskResult result, long bytesWritten, long endMillis) {

        return new TaskRecord(
                attempt.stageId(),
                attempt.taskIndex(),
                attempt.attemptNumber(),
                executor.getSpec().id(),
                startMillis,
                endMillis,
                endState,
                null,
                result.rowsRead(),
                result.tableBytesRead(),
                result.shuffleBytesRead(),
                result.rowsWritten(),
                bytesWritten);
    }
}
