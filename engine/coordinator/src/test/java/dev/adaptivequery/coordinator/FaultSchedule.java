package dev.adaptivequery.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.coordinator.SimulatedCluster.TaskBehavior;
import dev.adaptivequery.coordinator.log.StageState;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.types.FailureReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * A random query under random faults. The seed determines everything except the order of a commit's parallel copies.
 */
final class FaultSchedule {
    private static final int OLD_ROW = -1;

    enum Fault {
        OPERATOR_KILLED,
        OPERATOR_KILLED_IN_COMMIT,
        OPERATOR_REPLACED_WHILE_FROZEN,
        OPERATOR_UPGRADED,
        STORAGE_ERROR,
        EXECUTOR_KILLED,
        TASK_FAILED,
        OUT_OF_MEMORY,
        STRAGGLER,
        DUPLICATE_OUTCOME,
        SUSPENDED,
        RESIZED,
        CANCELLED
    }

    private final Random random;
    private final Simulation simulation;
    private final Set<Fault> injectedFaults = EnumSet.noneOf(Fault.class);
    private final Thread simulationThread = Thread.currentThread();
    private int remainingFaultCount;
    /** A superseded coordinator may delete {@code _SUCCESS} late, and cannot restore it during an outage. */
    private boolean staleCommitterFailed;

    FaultSchedule(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        List<ScriptedPlanner.Round> rounds = new ArrayList<>();
        for (int remainingRounds = random.nextInt(4); remainingRounds >= 0; remainingRounds--) {
            rounds.add(new ScriptedPlanner.Round(
                    remainingRounds == 0 ? 1 : 1 + random.nextInt(2),
                    1 + random.nextInt(6),
                    1 + random.nextInt(6),
                    random.nextBoolean(),
                    remainingRounds > 0 && random.nextBoolean()));
        }
        String spec =
                "{output: {mode: Overwrite}, maxTaskAttempts: 100, executors: {max: %d, reuse: %b, maxMemory: 8Gi}}"
                        .formatted(1 + random.nextInt(5), random.nextInt(4) > 0);
        simulation = new Simulation(spec, new ScriptedPlanner(rounds), random, new ConcurrentSkipListMap<>());
        simulation.objects.put("out/part-old.csv", (OLD_ROW + "\n").getBytes(UTF_8));
        remainingFaultCount = 1 + random.nextInt(25);
    }

    /** Verifies the outcome, and returns the faults that were injected. */
    Set<Fault> run() {
        simulation.requestHooks = (process, _) -> (_, key, _) -> onRequest(process, key);
        simulation.cluster.taskBehaviors = this::selectBehavior;
        simulation.cluster.network = this::deliverOutcome;
        for (int i = 0; i < 6; i++) {
            simulation.clock.schedule(random.nextInt(12_000), this::injectClusterFault);
        }
        scheduleRestartCheck();
        simulation.runUntil(
                () -> !needsRestart() && simulation.processes.stream().allMatch(Simulation.OperatorProcess::hasEnded));
        assertOutcome();
        return injectedFaults;
    }

    /** Like the operator, restarts a query whose coordinator ended without a final status. */
    private void scheduleRestartCheck() {
        simulation.clock.schedule(random.nextInt(3_000), () -> {
            if (needsRestart()) {
                if (shouldInject(Fault.OPERATOR_UPGRADED, 3)) {
                    simulation.downgradeLoggedProtocolVersion();
                    simulation.executorImage = "executor:2";
                }
                simulation.startOperator();
            }
            scheduleRestartCheck();
        });
    }

    private boolean needsRestart() {
        return simulation.getLatestOperator().killed
                || (simulation.getLatestOperator().hasEnded()
                        && getFinalStatuses().isEmpty());
    }

    private boolean shouldInject(Fault fault, int inverseProbability) {
        if (remainingFaultCount == 0 || random.nextInt(inverseProbability) > 0) {
            return false;
        }
        remainingFaultCount--;
        injectedFaults.add(fault);
        return true;
    }

    private void onRequest(Simulation.OperatorProcess process, String key) {
        if (injectRequestFault(process, key)) {
            simulation.startOperator();
            simulation.clock.runFor(Duration.ofMillis(random.nextInt(10_000)));
        }
    }

    /** Synchronized because a commit sends requests from several threads while the simulation thread waits. */
    private synchronized boolean injectRequestFault(Simulation.OperatorProcess process, String key) {
        if (shouldInject(Fault.STORAGE_ERROR, 120)) {
            staleCommitterFailed |= process != simulation.getLatestOperator() && key.startsWith("out/");
            throw Simulation.createOutageException();
        }
        if (process != simulation.getLatestOperator()) {
            return false;
        }
        boolean committing =
                key.startsWith("out/") && !simulation.listKeys("out/_aq/log/").isEmpty();
        if (committing ? shouldInject(Fault.OPERATOR_KILLED_IN_COMMIT, 80) : shouldInject(Fault.OPERATOR_KILLED, 150)) {
            process.kill();
            return false;
        }
        return Thread.currentThread().equals(simulationThread)
                && shouldInject(Fault.OPERATOR_REPLACED_WHILE_FROZEN, 200);
    }

    private TaskBehavior selectBehavior(SimulatedCluster.LaunchedTask task) {
        boolean recoverable = task.query().equals(ScriptedPlanner.BROADCAST)
                || task.executor().memoryBytes() < 8L << 30;
        if (recoverable && shouldInject(Fault.OUT_OF_MEMORY, 30)) {
            return TaskBehavior.failWith(random.nextBoolean() ? FailureReason.OutOfMemory : FailureReason.OutOfScratch);
        }
        if (shouldInject(Fault.TASK_FAILED, 15)) {
            return TaskBehavior.failWith(
                    random.nextBoolean() ? FailureReason.StorageUnavailable : FailureReason.InternalError);
        }
        long millis = shouldInject(Fault.STRAGGLER, 15) ? 11_000 + random.nextInt(30_000) : random.nextInt(400);
        return new TaskBehavior(millis, random.nextBoolean(), outcome -> outcome);
    }

    private void deliverOutcome(Runnable delivery) {
        simulation.clock.schedule(random.nextInt(50), delivery);
        if (shouldInject(Fault.DUPLICATE_OUTCOME, 15)) {
            simulation.clock.schedule(random.nextInt(2_000), delivery);
        }
    }

    private void injectClusterFault() {
        List<String> pods = simulation.cluster.getPodIds();
        RuntimeSettings runtimeSettings = simulation.runtimeSettings;
        if (!pods.isEmpty() && shouldInject(Fault.EXECUTOR_KILLED, 3)) {
            simulation.cluster.killPod(pods.get(random.nextInt(pods.size())), FailureReason.ExecutorLost);
        } else if (shouldInject(Fault.SUSPENDED, 6)) {
            simulation.setSuspended(true);
            simulation.clock.schedule(random.nextInt(3_000), () -> simulation.setSuspended(false));
        } else if (shouldInject(Fault.RESIZED, 6)) {
            simulation.updateRuntimeSettings(new RuntimeSettings(
                    runtimeSettings.suspended(), 1 + random.nextInt(5), null, runtimeSettings.cancelled()));
        } else if (shouldInject(Fault.CANCELLED, 40)) {
            simulation.updateRuntimeSettings(runtimeSettings.withCancellation());
        } else if (!simulation.getLatestOperator().hasEnded() && shouldInject(Fault.OPERATOR_KILLED, 6)) {
            simulation.getLatestOperator().kill();
        }
    }

    private List<AdaptiveQueryStatus> getFinalStatuses() {
        return simulation.statuses.stream()
                .filter(status -> status.phase().isFinished())
                .toList();
    }

    private void assertOutcome() {
        List<AdaptiveQueryStatus> finalStatuses = getFinalStatuses();
        assertThat(finalStatuses)
                .extracting(status -> status.phase() + status.message())
                .containsOnly(finalStatuses.getFirst().phase()
                        + finalStatuses.getFirst().message());
        simulation.statuses.add(finalStatuses.getFirst());
        if (simulation.getStatus().phase() == Phase.Succeeded) {
            simulation.assertExactAnswer();
            assertThat(simulation.objects.containsKey("out/_SUCCESS") || staleCommitterFailed)
                    .as("_SUCCESS")
                    .isTrue();
        } else {
            // A query that hits an outage before it has started fails immediately.
            boolean cancelled = simulation.getStatus().reason().equals(FailureReason.Cancelled.name());
            assertThat(cancelled ? simulation.runtimeSettings.cancelled() : simulation.cluster.launchedTasks.isEmpty())
                    .as(simulation.getStatus().message())
                    .isTrue();
            simulation.assertFailed(cancelled ? FailureReason.Cancelled : FailureReason.StorageUnavailable, "");
            assertThat(simulation.readOutputRows()).containsExactly(OLD_ROW);
        }
        assertThat(simulation.cluster.launchedTasks)
                .extracting(SimulatedCluster.LaunchedTask::attempt)
                .doesNotHaveDuplicates();
        assertThat(simulation.decisions.stream()
                        .filter(decision -> decision.rule().equals("Round")))
                .doesNotHaveDuplicates();
        assertFinishedStagesNeverRanAgain();
    }

    private void assertFinishedStagesNeverRanAgain() {
        for (StageState stage : simulation.loadLog().getState().getStages()) {
            if (stage.index() != null) {
                assertThat(simulation.getAttempts(stage.stage().id()))
                        .allMatch(task -> task.attempt().attemptNumber() / 1000
                                <= stage.index().epoch());
            }
        }
    }
}
