package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.coordinator.SimulatedCluster.LaunchedTask;
import dev.adaptivequery.coordinator.SimulatedCluster.TaskBehavior;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.planner.stage.TaskAttempt;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchedulingTest {
    private static Simulation createSlowSimulation(String spec, Round... rounds) {
        Simulation simulation = new Simulation(spec, ScriptedPlanner.of(rounds));
        simulation.cluster.taskBehaviors = _ -> TaskBehavior.succeedAfter(5_000);
        return simulation;
    }

    @Test
    void aSmallQueryUsesOneExecutor() {
        Simulation simulation = new Simulation("{}", ScriptedPlanner.of(Round.of(3), Round.of(2)));

        simulation.runToCompletion();

        assertThat(simulation.cluster.startedExecutors).hasSize(1);
    }

    @Test
    void aBacklogStartsExecutorsUpToTheLimitAndLaterStagesReuseThem() {
        Simulation simulation = createSlowSimulation("executors: {max: 5}", Round.of(20), Round.of(1), Round.of(4));

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.cluster.startedExecutors).hasSize(5);
        assertThat(simulation.getAttempts(3)).extracting(LaunchedTask::executor).doesNotHaveDuplicates();
    }

    @Test
    void largeTablesStartMoreExecutorsBeforePlanningEnds() {
        Simulation simulation =
                createSlowSimulation("{tables: [{name: t, path: 'in/*.parquet'}], executors: {max: 2}}", Round.of(2));
        byte[] file = new byte[1 << 20];
        IntStream.range(0, 200).forEach(number -> simulation.objects.put("in/" + number + ".parquet", file));

        simulation.runUntilStage(TaskAttempt.PLANNING_STAGE);

        assertThat(simulation.cluster.startedExecutors).hasSize(2);
    }

    @Test
    void theNextStageWaitsOnlyForTheLastStatistics() {
        Simulation simulation = createSlowSimulation("{}", Round.of(1), Round.of(1));

        simulation.runToCompletion();

        assertThat(simulation.getAttempts(2).getFirst().millis()
                        - simulation.getAttempts(1).getFirst().millis())
                .isBetween(5_000L, 5_020L);
    }

    @Test
    void withoutReuseEachStageHasDedicatedExecutors() {
        Simulation simulation = createSlowSimulation(
                "executors: {max: 3, reuse: false}", new Round(2, 4, 4, false, false), Round.of(2));

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.cluster.launchedTasks)
                .allMatch(task -> task.executor().stageId() == task.attempt().stageId());
        assertThat(simulation.cluster.peakPodCount).isEqualTo(3);
    }

    @Test
    void anExecutorGetsASecondTaskOnlyWhileMoreWaitThanThereAreExecutors() {
        Simulation simulation = createSlowSimulation("executors: {max: 2}", Round.of(8), Round.of(10));

        simulation.runToCompletion();

        List<LaunchedTask> tasks = simulation.getAttempts(2);
        assertThat(tasks.subList(0, 4))
                .extracting(LaunchedTask::colocatedTaskCount)
                .containsExactly(0, 0, 1, 1);
        assertThat(tasks.subList(8, 10))
                .extracting(LaunchedTask::colocatedTaskCount)
                .containsOnly(0);
    }

    @Test
    void runsOnTheExecutorsThatQuotaAllowsWithoutUsingUpAttempts() {
        Simulation simulation = createSlowSimulation("maxTaskAttempts: 1", Round.of(12), Round.of(4));
        simulation.cluster.quota = 2;

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.cluster.launchedTasks.stream()
                        .map(LaunchedTask::executor)
                        .distinct())
                .hasSize(2);
    }

    @Test
    void aLowerLimitStopsExecutorsAsTheyFinishTheirTasks() {
        Simulation simulation = createSlowSimulation("executors: {max: 4}", Round.of(40), Round.of(1));
        simulation.runUntil(() -> simulation.getAttempts(1).size() >= 8);

        simulation.updateRuntimeSettings(new RuntimeSettings(false, 1, null, false));
        simulation.clock.runFor(Duration.ofSeconds(11));

        assertThat(simulation.cluster.getPodIds()).hasSize(1);
        assertThat(simulation.runToCompletion().stages().getFirst().retries()).isZero();
    }

    @Test
    void idleExecutorsAreStopped() {
        Simulation simulation = createSlowSimulation("executors: {max: 4}", Round.of(8), Round.of(1));
        simulation.cluster.taskBehaviors =
                task -> TaskBehavior.succeedAfter(task.attempt().stageId() == 2 ? 100_000 : 5_000);
        simulation.runUntilStage(2);
        assertThat(simulation.cluster.getPodIds()).hasSize(4);

        simulation.clock.runFor(Duration.ofSeconds(35));

        assertThat(simulation.cluster.getPodIds()).hasSize(1);
    }
}
