package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.planner.stage.TaskAttempt;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A query that was started with another protocol version, on image {@code executor:1}. */
class UpgradeTest {
    private final Simulation simulation = new Simulation("{}", ScriptedPlanner.of(Round.of(4), Round.of(2)));

    /** Kills the operator. The next one runs a later release. */
    private void simulateUpgrade() {
        simulation.getLatestOperator().kill();
        simulation.downgradeLoggedProtocolVersion();
        simulation.executorImage = "executor:2";
    }

    @Test
    void anUnfinishedQueryRestartsFromPlanningOnTheCurrentImage() {
        simulation.runUntilStage(2);
        simulateUpgrade();
        int oldTaskCount = simulation.cluster.launchedTasks.size();
        simulation.startOperator();

        AdaptiveQueryStatus status = simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.getAttempts(TaskAttempt.PLANNING_STAGE)).hasSize(2);
        assertThat(simulation.cluster.launchedTasks.stream().skip(oldTaskCount))
                .extracting(task -> task.executor().image())
                .containsOnly("executor:2");
        assertThat(status.stages())
                .extracting(StageStatus::id, StageStatus::phase)
                .containsExactly(
                        tuple(1, State.Succeeded),
                        tuple(2, State.Cancelled),
                        tuple(3, State.Succeeded),
                        tuple(4, State.Succeeded));
        assertThat(getUpgradeMessages())
                .singleElement()
                .asString()
                .contains("protocol version 1", "runs again from planning on executor image executor:2");
    }

    @Test
    void adoptedExecutorsAreStoppedEvenIfTheImageTagIsUnchanged() {
        simulation.runUntilStage(2);
        simulateUpgrade();
        simulation.executorImage = "executor:1";
        List<String> oldPodIds = simulation.cluster.getPodIds();
        simulation.startOperator();

        simulation.runUntilStage(3);

        assertThat(oldPodIds).isNotEmpty();
        assertThat(simulation.cluster.getPodIds()).doesNotContainAnyElementsOf(oldPodIds);
    }

    @Test
    void aCrashAfterTheRestartDoesNotRestartAgain() {
        simulation.runUntilStage(2);
        simulateUpgrade();
        simulation.startOperator();
        simulation.runUntilStage(4);
        simulation.getLatestOperator().kill();
        simulation.startOperator();

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(getUpgradeMessages()).hasSize(1);
        assertThat(simulation.getAttempts(3)).hasSize(4);
    }

    @Test
    void aSuspendedQueryRestartsOnlyWhenItIsResumed() {
        simulation.runUntilStage(2);
        simulation.setSuspended(true);
        simulation.clock.runFor(Duration.ofSeconds(5));
        simulateUpgrade();
        simulation.startOperator();
        simulation.clock.runFor(Duration.ofSeconds(5));
        assertThat(simulation.getStatus().phase()).isEqualTo(Phase.Suspended);
        assertThat(getUpgradeMessages()).isEmpty();

        simulation.setSuspended(false);
        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(getUpgradeMessages()).hasSize(1);
    }

    @Test
    void aCommitInProgressFinishesWithoutAnExecutor() {
        simulation.requestHooks = (process, processIndex) -> (operation, _, completed) -> {
            if (processIndex == 0 && completed && operation.equals("copy")) {
                process.kill();
            }
        };
        simulation.runUntilIdle();
        simulateUpgrade();
        simulation.startOperator();

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(getUpgradeMessages()).isEmpty();
        assertThat(simulation.cluster.startedExecutors)
                .extracting(ExecutorSpec::image)
                .containsOnly("executor:1");
    }

    private List<String> getUpgradeMessages() {
        return simulation.getStatus().decisions().stream()
                .filter(decision -> decision.rule().equals("Upgrade"))
                .map(DecisionStatus::message)
                .toList();
    }
}
