package dev.adaptivequery.coordinator.scheduler;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import dev.adaptivequery.coordinator.executor.ExecutorHandle;
import dev.adaptivequery.coordinator.executor.TaskAssignment;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.history.TaskRecord.EndState;
import dev.adaptivequery.coordinator.log.StageMetrics;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tracks the pending tasks, the running attempts and the successful attempts of one running stage. */
public final class StageExecution {
    /** Exceeds the maximum of {@code maxTaskAttempts}, with a margin for attempts that do not count against it. */
    private static final int ATTEMPTS_PER_EPOCH = 1000;

    private static final int SPECULATION_MULTIPLIER = 3;
    /** For a shorter task, a speculative attempt on a cold executor would not finish first. */
    private static final long MIN_SPECULATION_MILLIS = 10_000;

    private static final TaskResult EMPTY_RESULT = new TaskResult(0, 0, 0, 0, null);

    private final int stageId;
    private final int taskCount;
    private final int epoch;
    private final int maxAttempts;
    private final Function<TaskAttempt, Instruction> instructionFactory;
    private final AttemptListener attemptListener;
    private final int[] attemptCounts;
    private final int[] failureCounts;
    private final Deque<Integer> pendingTasks = new ArrayDeque<>();
    private final Deque<Integer> speculatableTasks = new ArrayDeque<>();
    private final ListMultimap<Integer, TaskAssignment> runningAttempts = LinkedListMultimap.create();
    private final List<Long> successfulDurationsMillis = new ArrayList<>();
    private int retryCount;
    private long rowCount;
    private long byteCount;
    private @Nullable RedactableText lastError;

    public interface AttemptListener {
        /** @param attempt has no error text, because each of its readers gets another form of {@code error} */
        void onAttemptEnded(TaskRecord attempt, @Nullable RedactableText error);
    }

    public StageExecution(
            int stageId,
            int firstTaskIndex,
            int taskCount,
            int epoch,
            int maxAttempts,
            Function<TaskAttempt, Instruction> instructionFactory,
            AttemptListener attemptListener) {
        this.stageId = stageId;
        this.taskCount = taskCount;
        this.epoch = epoch;
        this.maxAttempts = maxAttempts;
        this.instructionFactory = instructionFactory;
        this.attemptListener = attemptListener;
        attemptCounts = new int[firstTaskIndex + taskCount];
        failureCounts = new int[firstTaskIndex + taskCount];
        IntStream.range(firstTaskIndex, firstTaskIndex + taskCount).forEach(pendingTasks::add);
    }

    public int getStageId() {
        return stageId;
    }

    int getPendingTaskCount() {
        return pendingTasks.size();
    }

    int getSpeculatableTaskCount() {
        return speculatableTasks.size();
    }

    /** Returns the number of executors that the stage could use. */
    int getExecutorDemand() {
        return pendingTasks.size() + speculatableTasks.size() + runningAttempts.size();
    }

    public boolean isFinished() {
        return successfulDurationsMillis.size() == taskCount;
    }

    public StageMetrics getMetrics() {
        return new StageMetrics(successfulDurationsMillis.size(), retryCount, rowCount, byteCount, lastError);
    }

    /** Starts a pending task or, if there is none, a speculative attempt. */
    void startNextAttempt(ExecutorHandle executor, long nowMillis) {
        int taskIndex = pendingTasks.isEmpty() ? speculatableTasks.remove() : pendingTasks.remove();
        if (++attemptCounts[taskIndex] >= ATTEMPTS_PER_EPOCH) {
            throw QueryFailure.ofSafe(
                    FailureReason.ExecutorLost,
                    describeTask(taskIndex) + " reached the limit of " + ATTEMPTS_PER_EPOCH + " attempts in epoch "
                            + epoch + ".");
        }
        retryCount += attemptCounts[taskIndex] > 1 ? 1 : 0;
        TaskAttempt attempt =
                new TaskAttempt(stageId, taskIndex, epoch * ATTEMPTS_PER_EPOCH + attemptCounts[taskIndex]);
        runningAttempts.put(taskIndex, executor.assignTask(attempt, instructionFactory.apply(attempt), nowMillis));
    }

    public void recordSuccess(TaskAssignment assignment, long nowMillis) {
        recordSuccess(assignment, EMPTY_RESULT, 0, nowMillis);
    }

    public void recordSuccess(TaskAssignment assignment, TaskResult result, long bytesWritten, long nowMillis) {
        int taskIndex = assignment.getAttempt().taskIndex();
        runningAttempts.remove(taskIndex, assignment);
        attemptListener.onAttemptEnded(assignment.toTaskRecord(EndState.Won, result, bytesWritten, nowMillis), null);
        successfulDurationsMillis.add(nowMillis - assignment.getStartMillis());
        rowCount += result.rowsWritten();
        byteCount += bytesWritten;
        speculatableTasks.remove(taskIndex);
        runningAttempts.removeAll(taskIndex).forEach(duplicate -> cancelAttempt(duplicate, nowMillis));
    }

    /** Records a failed attempt, and requeues its task unless another attempt of it is running. */
    public void recordFailure(TaskAssignment assignment, RedactableText error, long nowMillis) {
        int taskIndex = assignment.getAttempt().taskIndex();
        runningAttempts.remove(taskIndex, assignment);
        attemptListener.onAttemptEnded(assignment.toTaskRecord(EndState.Failed, EMPTY_RESULT, 0, nowMillis), error);
        lastError = error;
        if (!runningAttempts.containsKey(taskIndex)) {
            speculatableTasks.remove(taskIndex);
            pendingTasks.addFirst(taskIndex);
        }
    }

    /** Counts a failure against {@code maxAttempts}, and throws if the task has no attempt left. */
    public void countFailure(int taskIndex, QueryFailure failure) {
        if (++failureCounts[taskIndex] >= maxAttempts && !runningAttempts.containsKey(taskIndex)) {
            String separator = failureCounts[taskIndex] == 1
                    ? " failed: "
                    : " failed " + failureCounts[taskIndex] + " times. The last error: ";
            throw new QueryFailure(
                    failure.getReason(),
                    RedactableText.ofSafe(describeTask(taskIndex) + separator).append(failure.getText()));
        }
    }

    public String describeTask(int taskIndex) {
        return stageId == TaskAttempt.PLANNING_STAGE ? "Planning" : "Task " + taskIndex + " of stage " + stageId;
    }

    void cancelAllAttempts(long nowMillis) {
        runningAttempts.values().forEach(assignment -> cancelAttempt(assignment, nowMillis));
        runningAttempts.clear();
    }

    private void cancelAttempt(TaskAssignment assignment, long nowMillis) {
        assignment.cancel(nowMillis);
        attemptListener.onAttemptEnded(assignment.toTaskRecord(EndState.Cancelled, EMPTY_RESULT, 0, nowMillis), null);
    }

    public boolean hasAttemptStartedBefore(long cutoffMillis) {
        return runningAttempts.values().stream().anyMatch(assignment -> assignment.getStartMillis() < cutoffMillis);
    }

    /**
     * Once half of the tasks have succeeded, marks those that exceed a multiple of the median duration for speculation.
     */
    void findSpeculatableTasks(long nowMillis) {
        if (!pendingTasks.isEmpty() || runningAttempts.isEmpty() || successfulDurationsMillis.size() * 2 < taskCount) {
            return;
        }
        double thresholdMillis = Math.max(
                MIN_SPECULATION_MILLIS,
                SPECULATION_MULTIPLIER * Quantiles.median().compute(successfulDurationsMillis));
        speculatableTasks.clear();
        for (TaskAssignment assignment : runningAttempts.values()) {
            int taskIndex = assignment.getAttempt().taskIndex();
            if (nowMillis - assignment.getStartMillis() > thresholdMillis
                    && runningAttempts.get(taskIndex).size() == 1
                    && attemptCounts[taskIndex] < maxAttempts) {
                speculatableTasks.add(taskIndex);
            }
        }
    }
}
