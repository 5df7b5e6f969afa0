package dev.adaptivequery.coordinator.scheduler;

import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.coordinator.eventloop.EventDispatcher;
import dev.adaptivequery.coordinator.executor.ExecutorHandle;
import dev.adaptivequery.coordinator.executor.ExecutorRegistry;
import dev.adaptivequery.coordinator.log.ExecutorTemplate;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Scales the number of executors with the demand of the running stages, like Spark's dynamic allocation. */
public final class ExecutorAllocator {
    /** With less input than this, an executor spends more time starting than working. */
    static final long BYTES_PER_EXECUTOR = 32 << 20;

    /** How long an idle executor is kept for the next stage. */
    private static final long IDLE_TIMEOUT_MILLIS = 30_000;

    private final ExecutorRegistry registry;
    private final QuerySettings settings;
    private final Supplier<ExecutorTemplate> executorTemplate;
    private final EventDispatcher events;
    private final Runnable onBacklogTimeout;
    /** Up to this many executors are started or replaced immediately, without waiting for a sustained backlog. */
    private int targetCount = 1;

    private int preallocationCount;
    private @Nullable Long backlogStartMillis;
    private int lossesSinceProgress;
    private int peakExecutorCount = 1;

    ExecutorAllocator(
            ExecutorRegistry registry,
            QuerySettings settings,
            Supplier<ExecutorTemplate> executorTemplate,
            EventDispatcher events,
            Runnable onBacklogTimeout) {
        this.registry = registry;
        this.settings = settings;
        this.executorTemplate = executorTemplate;
        this.events = events;
        this.onBacklogTimeout = onBacklogTimeout;
    }

    /** Requests enough executors for {@code inputBytes}, so that they start while earlier stages run. */
    public void preallocateForInput(long inputBytes) {
        preallocationCount = Ints.saturatedCast(inputBytes / BYTES_PER_EXECUTOR + 1);
        targetCount = Math.max(targetCount, preallocationCount);
    }

    public void onTaskSucceeded() {
        lossesSinceProgress = 0;
    }

    /** The loss of an idle executor counts against no task's attempts, so a crash loop needs its own limit. */
    public void onIdleExecutorLost(RedactableText message) {
        lossesSinceProgress++;
        if (isCrashLooping() && registry.getConnectedCount() == 0) {
            throw new QueryFailure(
                    FailureReason.ExecutorLost,
                    RedactableText.ofSafe("Executors keep failing. The last error: ")
                            .append(message));
        }
    }

    private boolean isCrashLooping() {
        return lossesSinceProgress >= Math.max(2, settings.maxTaskAttempts()) * peakExecutorCount;
    }

    /** Stops the idle executors that are unused, unschedulable or above {@code maxExecutors}. */
    void scaleDown(List<StageExecution> stages, int maxExecutors) {
        int demand = stages.stream().mapToInt(StageExecution::getExecutorDemand).sum();
        long idleCutoffMillis = events.getCurrentTimeMillis() - IDLE_TIMEOUT_MILLIS;
        List<ExecutorHandle> idleExecutors = new ArrayList<>();
        for (ExecutorHandle executor : registry.getExecutors()) {
            if (executor.getTaskCount() == 0) {
                idleExecutors.add(executor);
            }
        }
        // The newest are stopped first, because they have cached the least and may not have started yet.
        for (ExecutorHandle executor : idleExecutors.reversed()) {
            int executorCount = registry.getExecutors().size();
            boolean unused = executor.getSpec().stageId() == null
                    ? executorCount > Math.max(1, demand) && executor.getIdleSinceMillis() < idleCutoffMillis
                    : !hasPendingTasks(executor, stages);
            if (unused
                    || executorCount > maxExecutors
                    || !executor.isSchedulable(executorTemplate.get().memoryBytes())) {
                registry.stopExecutor(executor);
            }
        }
    }

    private static boolean hasPendingTasks(ExecutorHandle executor, List<StageExecution> stages) {
        return stages.stream()
                .anyMatch(stage -> executor.servesStage(stage.getStageId())
                        && stage.getPendingTaskCount() + stage.getSpeculatableTaskCount() > 0);
    }

    void scaleUp(List<StageExecution> stages, int maxExecutors) {
        if (isCrashLooping() && registry.getConnectedCount() > 0) {
            return;
        }
        if (settings.executors().reuse()) {
            int demand =
                    stages.stream().mapToInt(StageExecution::getExecutorDemand).sum();
            if (hasSustainedBacklog(stages)) {
                targetCount = Math.max(targetCount, Math.min(demand, maxExecutors));
            }
            startExecutors(
                    null,
                    Math.max(preallocationCount, Math.min(demand, targetCount))
                            - registry.getExecutors().size(),
                    maxExecutors);
            preallocationCount = 0;
            return;
        }
        for (StageExecution stage : stages) {
            long startingCount = registry.getExecutors().stream()
                    .filter(executor -> executor.servesStage(stage.getStageId()) && !executor.isConnected())
                    .count();
            startExecutors(
                    stage.getStageId(),
                    stage.getPendingTaskCount() + stage.getSpeculatableTaskCount() - (int) startingCount,
                    maxExecutors);
        }
    }

    private boolean hasSustainedBacklog(List<StageExecution> stages) {
        if (stages.stream().allMatch(stage -> stage.getPendingTaskCount() + stage.getSpeculatableTaskCount() == 0)) {
            backlogStartMillis = null;
            return false;
        }
        if (backlogStartMillis == null) {
            backlogStartMillis = events.getCurrentTimeMillis();
            if (!registry.getStartupTime().isZero()) {
                events.schedule(registry.getStartupTime(), onBacklogTimeout);
            }
        }
        return events.getCurrentTimeMillis() - backlogStartMillis
                >= registry.getStartupTime().toMillis();
    }

    private void startExecutors(@Nullable Integer stageId, int count, int maxExecutors) {
        long memoryBytes = executorTemplate.get().memoryBytes();
        int scratchFactor =
                (int) LongMath.divide(memoryBytes, settings.executors().memoryBytes(), RoundingMode.CEILING);
        for (int i = 0; i < count && registry.getExecutors().size() < maxExecutors; i++) {
            registry.startExecutor(
                    stageId, memoryBytes, scratchFactor, executorTemplate.get().image(), events.getCurrentTimeMillis());
        }
        peakExecutorCount = Math.max(peakExecutorCount, registry.getExecutors().size());
    }
}
