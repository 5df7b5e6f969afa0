package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A query with two planning steps. Each step has a shuffle stage and a result stage over the numbers 0 to 9. */
class PlanningStepsTest {
    private final Simulation simulation = new Simulation("{}", ScriptedPlanner.of(Round.of(2), Round.of(2)));
    private final List<Instruction.Plan> planInstructions = new ArrayList<>();
    private final Map<Integer, Location> manifestDirectoryByStageId = new HashMap<>();
    private int maxRowsPerTask = Integer.MAX_VALUE;

    @BeforeEach
    void simulateTwoPlanningSteps() {
        NumberTaskRunner numberTasks = new NumberTaskRunner(simulation.stores, new Random(0));
        simulation.cluster.planningTaskRunner = plan -> {
            planInstructions.add(plan);
            return ScriptedPlanner.createPlanResult(!plan.previousResults().isEmpty());
        };
        simulation.cluster.taskRunner = (query, run) -> {
            manifestDirectoryByStageId.put(run.attempt().stageId(), run.scanManifestDirectory());
            boolean firstStep = run.scanManifestDirectory()
                    .equals(planInstructions.getFirst().scanManifestDirectory());
            return firstStep && run.task().sink() instanceof ResultSink
                    ? createIntermediateTaskResult(run.attempt(), numberTasks.readRows(query, run))
                    : numberTasks.apply(query, run);
        };
    }

    private TaskResult createIntermediateTaskResult(TaskAttempt attempt, List<String> rows) {
        List<List<String>> preview = rows.stream()
                .limit(maxRowsPerTask)
                .map(row -> List.of(row.strip()))
                .toList();
        return new TaskResult(
                rows.size(),
                0,
                0,
                rows.size(),
                new WrittenFiles(attempt.taskIndex(), attempt.attemptNumber(), rows.size(), List.of(), preview));
    }

    @Test
    void theSecondPlanningTaskReceivesTheResultOfTheFirstStep() {
        AdaptiveQueryStatus status = simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(planInstructions).hasSize(2);
        assertThat(planInstructions.getFirst().previousResults()).isEmpty();
        assertReceivedAllNumbers(planInstructions.getLast());
        assertThat(status.stages()).extracting(StageStatus::id).containsExactly(1, 2, 3, 4);
        assertThat(status.stages()).extracting(StageStatus::phase).containsOnly(State.Succeeded);
    }

    @Test
    void theStatusOmitsTheTextOfAPlanThatWasMadeFromTableValues() {
        AdaptiveQueryStatus status = simulation.runToCompletion();

        assertThat(status.result().columns()).isEmpty();
        assertThat(status.finalPlan()).isNotEmpty().allMatch(line -> line.matches("[ :+-]*\\w+( \\[redacted])?"));
        assertThat(simulation.readHistory().plan()).isNotEqualTo(status.finalPlan());
    }

    @Test
    void eachStepReadsItsOwnScanManifests() {
        simulation.runToCompletion();

        Location first = planInstructions.getFirst().scanManifestDirectory();
        Location second = planInstructions.getLast().scanManifestDirectory();
        assertThat(first).isNotEqualTo(second);
        assertThat(manifestDirectoryByStageId).isEqualTo(Map.of(1, first, 2, first, 3, second, 4, second));
    }

    @Test
    void aCrashDuringTheSecondPlanningTaskDoesNotRepeatTheFirstStep() {
        simulation.runUntil(
                () -> simulation.getAttempts(TaskAttempt.PLANNING_STAGE).size() == 2);
        simulation.getLatestOperator().kill();
        simulation.startOperator();

        simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.getAttempts(TaskAttempt.PLANNING_STAGE))
                .extracting(task -> task.attempt().getName())
                .containsExactly("s0-t0-a1", "s0-t1-a1", "s0-t1-a1001");
        assertThat(simulation.getAttempts(1)).hasSize(2);
        assertThat(simulation.getAttempts(2)).hasSize(2);
        assertReceivedAllNumbers(planInstructions.getLast());
    }

    @Test
    void anIncompleteIntermediateResultFailsTheQuery() {
        maxRowsPerTask = 1;

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.LimitExceeded, "Stage 2 produced 10 rows");
        assertThat(planInstructions).hasSize(1);
    }

    private static void assertReceivedAllNumbers(Instruction.Plan plan) {
        assertThat(plan.previousResults()).hasSize(1);
        assertThat(plan.previousResults().getFirst().rows())
                .extracting(row -> Integer.valueOf(row.getFirst()))
                .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    }
}
