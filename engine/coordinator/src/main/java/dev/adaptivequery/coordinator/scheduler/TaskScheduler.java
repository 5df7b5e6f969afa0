package dev.adaptivequery.coordinator.scheduler;

import dev.adaptivequery.coordinator.executor.ExecutorHandle;
import dev.adaptivequery.coordinator.executor.ExecutorRegistry;
import dev.adaptivequery.protocol.TaskHandler;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Assigns the tasks of the running stages to executors. */
final class TaskScheduler {
    private final ExecutorRegistry registry;
    private boolean colocationEnabled = true;

    TaskScheduler(ExecutorRegistry registry) {
        this.registry = registry;
    }

    /** Limits each executor to one task, which then has all its memory and scratch space. */
    void disableColocation() {
        colocationEnabled = false;
    }

    /** @param stages in descending priority */
    void assignTasks(List<StageExecution> stages, int maxExecutors, long memoryBytes, long nowMillis) {
        for (StageExecution stage : stages) {
            assignWhile(stage, 0, memoryBytes, nowMillis, () -> stage.getPendingTaskCount() > 0);
        }
        for (StageExecution stage : stages) {
            // Only idle executors are stopped above maxExecutors, and one with two tasks may never become idle.
            if (colocationEnabled
                    && registry.getExecutors().size() <= maxExecutors
                    && stage.getPendingTaskCount() > 0) {
                assignSecondTasks(stage, stages, memoryBytes, nowMillis);
            }
        }
        for (StageExecution stage : stages) {
            assignWhile(stage, 0, memoryBytes, nowMillis, () -> stage.getSpeculatableTaskCount() > 0);
        }
    }

    /**
     * A second task lets an executor fetch while it computes. Near the end of a stage it would only queue behind the
     * first while another executor is idle, so it is assigned only while pending tasks outnumber executors.
     */
    private void assignSecondTasks(
            StageExecution stage, List<StageExecution> stages, long memoryBytes, long nowMillis) {
        int executorCount = 0;
        boolean executorsReused = false;
        for (ExecutorHandle executor : registry.getExecutors()) {
            executorCount += executor.servesStage(stage.getStageId()) ? 1 : 0;
            executorsReused |= executor.getSpec().stageId() == null;
        }
        int otherPendingCount = executorsReused
                ? stages.stream().mapToInt(StageExecution::getPendingTaskCount).sum() - stage.getPendingTaskCount()
                : 0;
        int reservedTaskCount = Math.max(0, executorCount - otherPendingCount);
        assignWhile(
                stage,
                TaskHandler.SLOT_COUNT - 1,
                memoryBytes,
                nowMillis,
                () -> stage.getPendingTaskCount() > reservedTaskCount);
    }

    private void assignWhile(
            StageExecution stage, int taskCount, long memoryBytes, long nowMillis, BooleanSupplier hasTask) {
        for (ExecutorHandle executor : registry.getExecutors()) {
            if (!hasTask.getAsBoolean()) {
                return;
            }
            if (executor.getTaskCount() == taskCount
                    && executor.isConnected()
                    && executor.isSchedulable(memoryBytes)
                    && executor.servesStage(stage.getStageId())) {
                stage.startNextAttempt(executor, nowMillis);
            }
        }
    }
}
