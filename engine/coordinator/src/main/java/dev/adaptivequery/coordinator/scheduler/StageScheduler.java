package dev.adaptivequery.coordinator.scheduler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.coordinator.eventloop.EventDispatcher;
import dev.adaptivequery.coordinator.executor.ExecutorHandle;
import dev.adaptivequery.coordinator.executor.ExecutorRegistry;
import dev.adaptivequery.coordinator.executor.TaskAssignment;
import dev.adaptivequery.coordinator.log.ExecutorTemplate;
import dev.adaptivequery.coordinator.log.StageMetrics;
import dev.adaptivequery.types.RedactableText;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Holds the running stages of one epoch, and keeps their tasks assigned to a suitable number of executors. */
public final class StageScheduler {
    private static final Duration CANCELLATION_TIMEOUT = Duration.ofSeconds(15);

    private final ExecutorRegistry registry;
    private final Supplier<ExecutorTemplate> executorTemplate;
    private final EventDispatcher events;
    private final TaskScheduler taskScheduler;
    private final ExecutorAllocator allocator;

    /** By stage id, in descending priority. */
    private Map<Integer, StageExecution> runningStages = Map.of();

    private int maxExecutors;
    private boolean schedulingRequested;

    public StageScheduler(
            ExecutorRegistry registry,
            QuerySettings settings,
            Supplier<ExecutorTemplate> executorTemplate,
            EventDispatcher events,
            int maxExecutors) {
        this.registry = registry;
        this.executorTemplate = executorTemplate;
        this.events = events;
        this.maxExecutors = maxExecutors;
        taskScheduler = new TaskScheduler(registry);
        allocator = new ExecutorAllocator(registry, settings, executorTemplate, events, this::requestScheduling);
    }

    /**
     * Launches the listed stages that are not running yet, and cancels the running stages that are not listed.
     *
     * @param stageIds in descending priority
     */
    public void setRunningStages(List<Integer> stageIds, IntFunction<StageExecution> launcher) {
        Map<Integer, StageExecution> previousStages = runningStages;
        Map<Integer, StageExecution> stages = new LinkedHashMap<>();
        for (int stageId : stageIds) {
            StageExecution running = previousStages.get(stageId);
            stages.put(stageId, running == null ? launcher.apply(stageId) : running);
        }
        runningStages = stages;
        Maps.filterKeys(previousStages, stageId -> !stages.containsKey(stageId))
                .values()
                .forEach(stage -> stage.cancelAllAttempts(events.getCurrentTimeMillis()));
        scheduleTasks();
    }

    public boolean isRunning(int stageId) {
        return runningStages.containsKey(stageId);
    }

    public StageExecution getStage(int stageId) {
        return requireNonNull(runningStages.get(stageId), () -> "Stage " + stageId + " is not running");
    }

    public Map<Integer, StageMetrics> getStageMetrics() {
        return new TreeMap<>(Maps.transformValues(runningStages, StageExecution::getMetrics));
    }

    public ExecutorAllocator getAllocator() {
        return allocator;
    }

    public int getMaxExecutors() {
        return maxExecutors;
    }

    public void setMaxExecutors(int maxExecutors) {
        this.maxExecutors = maxExecutors;
        requestScheduling();
    }

    public void disableColocation() {
        taskScheduler.disableColocation();
    }

    public void cancelAllAttempts() {
        runningStages.values().forEach(stage -> stage.cancelAllAttempts(events.getCurrentTimeMillis()));
    }

    /** Retries interrupted attempts without counting them against {@code maxTaskAttempts}. */
    public void requeueAttempts(List<TaskAssignment> assignments, RedactableText message) {
        for (TaskAssignment assignment : assignments) {
            if (!assignment.isCancelled()) {
                getStage(assignment.getAttempt().stageId())
                        .recordFailure(assignment, message, events.getCurrentTimeMillis());
            }
        }
        requestScheduling();
    }

    /** Stops the executors that ignore a cancellation, and marks slow tasks for speculative execution. */
    public void checkTimeouts() {
        long nowMillis = events.getCurrentTimeMillis();
        long cutoffMillis = nowMillis - CANCELLATION_TIMEOUT.toMillis();
        for (ExecutorHandle executor : List.copyOf(registry.getExecutors())) {
            if (executor.getAssignments().stream()
                    .anyMatch(assignment -> assignment.wasCancelledBefore(cutoffMillis))) {
                requeueAttempts(
                        registry.stopExecutor(executor),
                        RedactableText.ofSafe("The executor was stopped because a cancelled task did not end within "
                                + CANCELLATION_TIMEOUT.toSeconds() + " seconds."));
            }
        }
        runningStages.values().forEach(stage -> stage.findSpeculatableTasks(nowMillis));
        requestScheduling();
    }

    /** Coalesces a burst of events into one scheduling pass. */
    public void requestScheduling() {
        if (!schedulingRequested) {
            schedulingRequested = true;
            events.post(() -> {
                schedulingRequested = false;
                scheduleTasks();
            });
        }
    }

    private void scheduleTasks() {
        List<StageExecution> stages = List.copyOf(runningStages.values());
        allocator.scaleDown(stages, maxExecutors);
        taskScheduler.assignTasks(
                stages, maxExecutors, executorTemplate.get().memoryBytes(), events.getCurrentTimeMillis());
        allocator.scaleUp(stages, maxExecutors);
    }
}
