package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Throwables;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.coordinator.SimulatedCluster.LaunchedTask;
import dev.adaptivequery.coordinator.SimulatedCluster.TaskBehavior;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.history.TaskRecord.EndState;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.RedactedException;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class TaskAttemptTest {
    private static final long GIB = 1 << 30;
    private static final ScriptedPlanner TWO_STAGES = ScriptedPlanner.of(Round.of(4), Round.of(1));

    private static Simulation runQuery(
            String spec, ScriptedPlanner planner, Predicate<LaunchedTask> taskFilter, TaskBehavior behavior) {
        Simulation simulation = new Simulation(spec, planner);
        simulation.cluster.taskBehaviors =
                task -> taskFilter.test(task) ? behavior : TaskBehavior.succeedAfter(SimulatedCluster.TASK_MILLIS);
        simulation.runToCompletion();
        return simulation;
    }

    private static boolean isFirstTask(LaunchedTask task) {
        return task.attempt().stageId() == 1 && task.attempt().taskIndex() == 0;
    }

    private static boolean isFirstAttempt(LaunchedTask task) {
        return task.attempt().equals(new TaskAttempt(1, 0, 1));
    }

    @Test
    void aUserErrorIsNotRetriedAndKeepsItsMessage() {
        Simulation simulation = runQuery(
                "{}", TWO_STAGES, TaskAttemptTest::isFirstTask, TaskBehavior.failWith(FailureReason.QueryError));

        simulation.assertFailed(FailureReason.QueryError, "Simulated failure.");
        assertThat(simulation.cluster.launchedTasks)
                .filteredOn(TaskAttemptTest::isFirstTask)
                .hasSize(1);
        assertThat(simulation.getStatus().stages())
                .extracting(StageStatus::phase, StageStatus::lastError)
                .containsExactly(tuple(State.Failed, "Simulated failure."));
    }

    @Test
    void theMessageOfAnUnknownExceptionReachesOnlyTheHistory() {
        IllegalStateException error = new IllegalStateException("row 1234", new NumberFormatException("1234x"));
        QueryFailure failure = FailureClassifier.classify(error);
        Simulation simulation = runQuery(
                "maxTaskAttempts: 2",
                TWO_STAGES,
                TaskAttemptTest::isFirstTask,
                TaskBehavior.transformOutcome(
                        outcome -> new TaskOutcome.Failed(outcome.attempt(), failure.getReason(), failure.getText())));

        simulation.assertFailed(FailureReason.InternalError, "java.lang.IllegalStateException: [redacted]");
        assertThat(simulation.statuses.toString()).doesNotContain("row 1234");
        assertThat(simulation.readHistory().message()).endsWith("java.lang.IllegalStateException: row 1234");
        assertThat(Throwables.getStackTraceAsString(RedactedException.of(error)))
                .contains("NumberFormatException", "TaskAttemptTest.java")
                .doesNotContain("1234");
    }

    @Test
    void aTransientFailureIsRetriedOnOtherExecutorsUpToTheLimit() {
        Simulation simulation = runQuery(
                "maxTaskAttempts: 3",
                TWO_STAGES,
                TaskAttemptTest::isFirstTask,
                TaskBehavior.failWith(FailureReason.InternalError));

        simulation.assertFailed(
                FailureReason.InternalError, "Task 0 of stage 1 failed 3 times. The last error: Simulated failure.");
        assertThat(simulation.cluster.launchedTasks)
                .filteredOn(TaskAttemptTest::isFirstTask)
                .extracting(LaunchedTask::executor)
                .hasSize(3)
                .doesNotHaveDuplicates();
    }

    @Test
    void onlyTheRunningTasksOfALostExecutorAreRetried() {
        Simulation simulation = new Simulation("executors: {max: 1}", TWO_STAGES);
        simulation.runUntil(() -> simulation.getAttempts(1).size() == 4);
        simulation.clock.runFor(Duration.ofMillis(10));
        int runningTaskCount = 4
                - (int) simulation.listKeys(Simulation.QUERY_DIRECTORY + "work/").stream()
                        .filter(key -> key.endsWith(".data"))
                        .count();

        simulation.cluster.killPod(simulation.cluster.getPodIds().getFirst(), FailureReason.ExecutorLost);
        AdaptiveQueryStatus status = simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(status.stages().getFirst().retries())
                .isEqualTo(runningTaskCount)
                .isBetween(1, 2);
    }

    @Test
    void aStragglerGetsASpeculativeAttemptAndOneAttemptSucceeds() {
        Simulation simulation =
                runQuery("{}", TWO_STAGES, TaskAttemptTest::isFirstAttempt, TaskBehavior.succeedAfter(3_600_000));

        simulation.assertExactAnswer();
        assertThat(simulation.readHistory().tasks())
                .filteredOn(task -> task.stageId() == 1 && task.taskIndex() == 0)
                .extracting(TaskRecord::attemptNumber, TaskRecord::endState)
                .containsExactly(tuple(1, EndState.Cancelled), tuple(2, EndState.Won));
    }

    @Test
    void anExecutorThatCannotCancelATaskIsReplaced() {
        ScriptedPlanner planner = ScriptedPlanner.of(new Round(1, 1, 1, false, true), Round.of(1));
        Simulation simulation = new Simulation("executors: {max: 2}", planner);
        simulation.cluster.taskBehaviors = task -> task.query().equals(ScriptedPlanner.UNUSED)
                ? new TaskBehavior(3_600_000, false, outcome -> outcome)
                : TaskBehavior.succeedAfter(20_000);
        simulation.runUntilStage(3);
        String unresponsiveExecutorId =
                simulation.getAttempts(2).getFirst().executor().id();

        simulation.clock.runFor(Duration.ofSeconds(17));

        assertThat(simulation.cluster.getPodIds()).isNotEmpty().doesNotContain(unresponsiveExecutorId);
    }

    @Test
    void outOfMemoryFirstTurnsABroadcastIntoAShuffle() {
        ScriptedPlanner planner = ScriptedPlanner.of(Round.of(2), new Round(1, 2, 1, true, false));
        Simulation simulation = runQuery(
                "{}",
                planner,
                task -> task.query().equals(ScriptedPlanner.BROADCAST),
                TaskBehavior.failWith(FailureReason.OutOfMemory));

        simulation.assertExactAnswer();
        assertThat(simulation.decisions)
                .extracting(Decision::rule)
                .contains("Shuffled")
                .doesNotContain("LargerExecutors");
        assertThat(simulation.cluster.startedExecutors)
                .extracting(ExecutorSpec::memoryBytes)
                .containsOnly(4 * GIB);
    }

    @Test
    void outOfMemoryThenDoublesTheExecutorsWithoutUsingUpAttempts() {
        Simulation simulation = runQuery(
                "{maxTaskAttempts: 1, executors: {memory: 2Gi, maxMemory: 7Gi}}",
                TWO_STAGES,
                task -> isFirstTask(task) && task.executor().memoryBytes() < 7 * GIB,
                TaskBehavior.failWith(FailureReason.OutOfMemory));

        simulation.assertExactAnswer();
        assertThat(simulation.getStatus().decisions())
                .filteredOn(decision -> decision.rule().equals("LargerExecutors"))
                .extracting(DecisionStatus::message)
                .containsExactly(
                        "Task 0 of stage 1 ran out of memory on an executor of 2 GiB; executors now get 4 GiB",
                        "Task 0 of stage 1 ran out of memory on an executor of 4 GiB; executors now get 7 GiB");
        assertThat(simulation.cluster.startedExecutors.getLast().scratchFactor())
                .isEqualTo(4);
    }

    @Test
    void aTaskThatExhaustsASharedExecutorIsRetriedWithoutColocation() {
        Simulation simulation = runQuery(
                "executors: {max: 1, maxMemory: 4Gi}",
                TWO_STAGES,
                task -> task.colocatedTaskCount() > 0,
                TaskBehavior.failWith(FailureReason.OutOfScratch));

        simulation.assertExactAnswer();
        assertThat(simulation.getStatus().stages().getFirst().retries()).isPositive();
    }

    @Test
    void outOfMemoryOnTheLargestExecutorFailsWithAdvice() {
        Simulation simulation = runQuery(
                "{}", TWO_STAGES, TaskAttemptTest::isFirstTask, TaskBehavior.failWith(FailureReason.OutOfMemory));

        simulation.assertFailed(FailureReason.OutOfMemory, "on an executor of 8 GiB. Raise executors.maxMemory.");
    }

    @Test
    void planningTimesOut() {
        Simulation simulation =
                runQuery("{}", TWO_STAGES, _ -> true, new TaskBehavior(3_600_000, false, outcome -> outcome));

        simulation.assertFailed(FailureReason.LimitExceeded, "Planning took more than 10 minutes");
    }

    @Test
    void aCrashLoopFailsTheQuery() {
        Simulation simulation = new Simulation("{}", TWO_STAGES);
        simulation.cluster.failsToStart = _ -> true;

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.ExecutorLost, "The pod was killed.");
        assertThat(simulation.cluster.startedExecutors).hasSize(4);
    }

    @Test
    void rejectsMixedEngineVersions() {
        TaskBehavior upgraded = TaskBehavior.transformOutcome(outcome ->
                new TaskOutcome.Finished(outcome.attempt(), "v2", ((TaskOutcome.Finished) outcome).result()));

        runQuery("{}", TWO_STAGES, TaskAttemptTest::isFirstTask, upgraded)
                .assertFailed(FailureReason.InternalError, "began on DuckDB v1, but an executor has v2");
    }

    @Test
    void ignoresAnOutcomeFromAnExecutorThatDoesNotHaveTheTask() {
        Simulation simulation = new Simulation("{}", TWO_STAGES);
        simulation.runUntilStage(1);
        LaunchedTask launchedTask = simulation.getAttempts(1).getFirst();

        Coordinator coordinator = simulation.getLatestOperator().coordinator;
        coordinator.onTaskFinished(
                "unknown-executor",
                new TaskOutcome.Failed(launchedTask.attempt(), FailureReason.QueryError, RedactableText.ofSafe("No.")));
        coordinator.onTaskFinished(
                launchedTask.executor().id(),
                new TaskOutcome.Failed(
                        new TaskAttempt(1, 3, 1), FailureReason.QueryError, RedactableText.ofSafe("No.")));
        simulation.runToCompletion();

        simulation.assertExactAnswer();
    }

    @Test
    void doesNotCommitFilesThatBelongToAnotherAttempt() {
        TaskBehavior wrongFiles = TaskBehavior.transformOutcome(outcome -> new TaskOutcome.Finished(
                outcome.attempt(), "v1", new TaskResult(0, 0, 0, 0, new WrittenFiles(0, 7, 0, List.of(), List.of()))));

        Simulation simulation =
                runQuery("{}", TWO_STAGES, task -> task.attempt().equals(new TaskAttempt(2, 0, 1)), wrongFiles);

        simulation.assertExactAnswer();
        assertThat(simulation.getStatus().stages().get(1).lastError()).contains("another task's files");
    }

    @Test
    void retriesATaskWhoseStatisticsAreCorrupt() {
        Simulation simulation = new Simulation("{}", TWO_STAGES);
        simulation.requestHooks = (_, _) -> (operation, key, completed) -> {
            if (!completed && operation.equals("get") && key.endsWith("s1-t0-a1.statistics")) {
                simulation.objects.get(key)[14] ^= 1;
            }
        };

        AdaptiveQueryStatus status = simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(status.stages().getFirst().lastError()).contains("s1-t0-a1.statistics", "wrong checksum");
    }

    @Test
    void aCommittedObjectThatIsMissingFailsTheQueryByName() {
        Simulation simulation = new Simulation("{}", TWO_STAGES);
        simulation.runUntilStage(2);

        simulation.objects.remove(Simulation.QUERY_DIRECTORY + "work/s1-e0.index");
        simulation.runToCompletion();

        simulation.assertFailed(
                FailureReason.ShuffleDataLost, "s3://bucket/shuffle/team/query/work/s1-e0.index is missing");
        assertThat(simulation.getAttempts(1)).hasSize(4);
    }
}
