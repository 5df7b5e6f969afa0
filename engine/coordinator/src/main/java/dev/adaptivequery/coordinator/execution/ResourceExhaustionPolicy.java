package dev.adaptivequery.coordinator.execution;

import dev.adaptivequery.coordinator.executor.TaskAssignment;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.util.Optional;

/**
 * Selects the recovery action for a task that ran out of memory or scratch space: first replace its broadcasts with
 * shuffles, then increase the executor memory, then run it without a colocated task.
 */
final class ResourceExhaustionPolicy {
    private static final String RULE_NAME = "LargerExecutors";

    private ResourceExhaustionPolicy() {}

    /**
     * Returns the entry to log, or empty if a plain retry is enough.
     *
     * @throws QueryFailure if every recovery action has been tried
     */
    static Optional<LogEntry> selectRecoveryAction(
            QueryContext context, TaskAssignment assignment, String taskDescription, QueryFailure failure) {
        QueryState state = context.getState();
        long memoryBytes = assignment.getExecutor().getSpec().memoryBytes();
        if (memoryBytes < state.getExecutorTemplate().memoryBytes()) {
            return Optional.empty();
        }
        int stageId = assignment.getAttempt().stageId();
        Optional<PlannerStep> shuffleStep = stageId == TaskAttempt.PLANNING_STAGE
                ? Optional.empty()
                : context.planning().replanWithoutBroadcasts(state, stageId);
        if (shuffleStep.isPresent()) {
            return Optional.of(new LogEntry.Replanned(shuffleStep.get()));
        }
        boolean outOfScratch = failure.getReason() == FailureReason.OutOfScratch;
        String problem = taskDescription + " ran out of " + (outOfScratch ? "scratch space" : "memory")
                + " on an executor of " + formatByteSize(memoryBytes);
        long increasedMemoryBytes =
                Math.min(2 * memoryBytes, context.getSettings().executors().maxMemoryBytes());
        if (increasedMemoryBytes > memoryBytes) {
            String action = "; executors now get " + formatByteSize(increasedMemoryBytes)
                    + (outOfScratch ? " and more scratch space" : "");
            return Optional.of(new LogEntry.ExecutorMemoryIncreased(
                    increasedMemoryBytes, new Decision(RULE_NAME, stageId, problem + action)));
        }
        if (assignment.wasColocated()) {
            return Optional.empty();
        }
        throw new QueryFailure(
                failure.getReason(),
                RedactableText.ofSafe(
                                problem + ". Raise executors." + (outOfScratch ? "scratchSize" : "maxMemory") + ". ")
                        .append(failure.getText()));
    }

    private static String formatByteSize(long bytes) {
        return bytes % (1 << 30) == 0 ? (bytes >> 30) + " GiB" : (bytes >> 20) + " MiB";
    }
}
