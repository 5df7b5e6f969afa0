package dev.adaptivequery.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.coordinator.SimulatedCluster.LaunchedTask;
import dev.adaptivequery.coordinator.SimulatedCluster.TaskBehavior;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    private final Simulation simulation =
            new Simulation("{}", ScriptedPlanner.of(Round.of(4), Round.of(2), Round.of(2)));

    @Test
    void aRestartAdoptsTheExecutorsAndRunsNoFinishedStageAgain() {
        simulation.runUntilStage(2);
        int executorCount = simulation.cluster.startedExecutors.size();

        simulation.getLatestOperator().kill();
        simulation.startOperator();
        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.getAttempts(TaskAttempt.PLANNING_STAGE)).hasSize(1);
        assertThat(simulation.getAttempts(1)).hasSize(4);
        assertThat(simulation.cluster.startedExecutors).hasSize(executorCount);
        assertThat(simulation.decisions).hasSize(3);
    }

    @Test
    void aDiscardedExecutorIsReplacedWithoutCountingAFailure() {
        Simulation singleAttempt = new Simulation("maxTaskAttempts: 1", ScriptedPlanner.of(Round.of(1)));
        singleAttempt.runUntilStage(1);

        singleAttempt
                .getLatestOperator()
                .coordinator
                .onExecutorDiscarded(singleAttempt.cluster.getPodIds().getFirst());
        singleAttempt.runToCompletion();

        singleAttempt.assertExactAnswer();
        assertThat(singleAttempt.getAttempts(1))
                .extracting(LaunchedTask::executor)
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    @Test
    void anUpgradeWithTheSameProtocolVersionKeepsTheOriginalImage() {
        simulation.runUntilStage(2);
        simulation.getLatestOperator().kill();
        simulation.cluster.getPodIds().forEach(pod -> simulation.cluster.killPod(pod, FailureReason.ExecutorLost));

        simulation.executorImage = "executor:2";
        simulation.startOperator();
        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.cluster.startedExecutors)
                .extracting(ExecutorSpec::image)
                .hasSizeGreaterThan(1)
                .containsOnly("executor:1");
    }

    @Test
    void aStaleCoordinatorIsFencedByTheLog() {
        simulation.cluster.taskBehaviors =
                task -> TaskBehavior.succeedAfter(task.attempt().attemptNumber() > 1_000 ? 5_000 : 10);
        simulation.runUntilStage(2);
        Simulation.OperatorProcess staleProcess = simulation.getLatestOperator();

        simulation.startOperator();
        simulation.runUntil(staleProcess::hasEnded);

        assertThat(simulation.statuses).noneMatch(status -> status.phase().isFinished());
        assertThat(simulation.getAttempts(3)).isEmpty();
        simulation.runToCompletion();
        simulation.assertExactAnswer();
    }

    @Test
    void aFinishedQueryIsReportedAgainButNotRun() {
        AdaptiveQueryStatus first = simulation.runToCompletion();
        int attempts = simulation.cluster.launchedTasks.size();

        simulation.startOperator();

        assertThat(simulation.runToCompletion()).isEqualTo(first);
        assertThat(simulation.cluster.launchedTasks).hasSize(attempts);
    }

    @Test
    void aCommitThatHasBegunFinishesEvenIfTheQueryIsThenDeleted() {
        simulation.requestHooks = (process, processIndex) -> (operation, _, completed) -> {
            if (processIndex == 0 && completed && operation.equals("copy")) {
                process.kill();
            }
        };
        simulation.runUntilIdle();
        assertThat(simulation.objects).doesNotContainKey("out/_SUCCESS");

        simulation.updateRuntimeSettings(simulation.runtimeSettings.withCancellation());
        simulation.startOperator();
        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.objects).containsKey("out/_SUCCESS");
    }

    @Test
    void coordinatorThatIsDeniedAccessAfterTheCommitBeganReportsAnUnknownState() {
        simulation.requestHooks = (process, processIndex) -> (operation, _, completed) -> {
            if (processIndex == 0 && completed && operation.equals("copy")) {
                process.kill();
            } else if (processIndex > 0 && !completed && operation.equals("create")) {
                throw new StorageException(StorageException.Kind.DENIED, "ExpiredToken");
            }
        };
        simulation.runUntilIdle();

        simulation.startOperator();
        simulation.runToCompletion();

        assertThat(simulation.getStatus().reason()).isEqualTo("CommitStateUnknown");
        assertThat(simulation.getStatus().message()).contains("may still appear", "ExpiredToken");
    }

    @Test
    void retriesThroughAnOutageOfSomeMinutes() {
        failStorageFromStageTwo(Simulation.createOutageException(), Duration.ofMinutes(3));

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.statuses)
                .anyMatch(status -> status.message().equals("Waiting for storage: The store is unavailable."));
    }

    @Test
    void failsWhenAnOutageExceedsTheTimeout() {
        failStorageFromStageTwo(Simulation.createOutageException(), Duration.ofDays(1));

        assertThat(simulation.runToCompletion().reason()).isEqualTo("StorageUnavailable");
        assertThat(simulation.cluster.getPodIds()).isEmpty();
    }

    @Test
    void failsImmediatelyWhenTheCredentialsExpire() {
        long startMillis = simulation.clock.getCurrentTimeMillis();
        failStorageFromStageTwo(
                new StorageException(StorageException.Kind.DENIED, "The key has expired."), Duration.ofDays(1));

        AdaptiveQueryStatus status = simulation.runToCompletion();

        assertThat(status.reason()).isEqualTo("AccessDenied");
        assertThat(status.message()).isEqualTo("The key has expired.");
        assertThat(simulation.cluster.getPodIds()).isEmpty();
        assertThat(simulation.clock.getCurrentTimeMillis() - startMillis).isLessThan(5_000);
    }

    @Test
    void failsAQueryThatHitsTheSameFaultInEveryEpoch() {
        simulation.requestHooks = (_, _) -> (operation, key, _) -> {
            if (operation.equals("put") && key.endsWith(".index")) {
                throw Simulation.createOutageException();
            }
        };

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.InternalError, "resumed 30 times");
    }

    @Test
    void namesACorruptLogEntry() {
        simulation.runUntilStage(2);
        simulation.getLatestOperator().kill();
        simulation.objects.put(Simulation.QUERY_DIRECTORY + "log/1", "{".getBytes(UTF_8));

        simulation.startOperator();

        assertThat(simulation.runToCompletion().message()).contains("log/1 cannot be read");
        assertThat(simulation.getStatus().reason()).isEqualTo("ShuffleDataLost");
    }

    private void failStorageFromStageTwo(StorageException error, Duration duration) {
        simulation.requestHooks = (_, _) -> (_, _, _) -> {
            List<LaunchedTask> attempts = simulation.getAttempts(2);
            if (!attempts.isEmpty()
                    && simulation.clock.getCurrentTimeMillis()
                            < attempts.getFirst().millis() + duration.toMillis()) {
                throw error;
            }
        };
    }
}
