package dev.adaptivequery.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.coordinator.SimulatedCluster.TaskBehavior;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.history.StageRecord;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.history.TaskRecord.EndState;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.planning.QueryPlanning;
import dev.adaptivequery.coordinator.status.QuerySnapshot;
import dev.adaptivequery.coordinator.status.Redaction;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.RedactableText;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CoordinatorTest {
    private static final ScriptedPlanner THREE_STAGES = ScriptedPlanner.of(Round.of(4), Round.of(2), Round.of(2));

    @Test
    void reportsPlansStagesDecisionsAndTheResult() {
        Simulation simulation = new Simulation("output: {previewRows: 3}", THREE_STAGES);

        AdaptiveQueryStatus status = simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(simulation.statuses.stream().map(AdaptiveQueryStatus::phase).distinct())
                .containsExactly(Phase.Planning, Phase.Running, Phase.Succeeded);
        assertThat(status.initialPlan()).isEqualTo(THREE_STAGES.formatInitialPlan());
        assertThat(status.currentPlan()).isEmpty();
        assertThat(status.finalPlan()).containsExactly("round=2 isFinalPlan=true");
        assertThat(status.stages())
                .extracting(
                        StageStatus::id, StageStatus::phase, StageStatus::tasks, StageStatus::rows, StageStatus::bytes)
                .containsExactly(
                        tuple(1, State.Succeeded, 4, 20L, 50L),
                        tuple(2, State.Succeeded, 2, 20L, 50L),
                        tuple(3, State.Succeeded, 2, 20L, 50L));
        assertThat(status.decisions())
                .extracting(DecisionStatus::message)
                .containsExactly("Round 0", "Round 1", "Round 2");
        assertThat(status.conditions()).extracting(QueryCondition::type).containsExactly(QueryCondition.COMPLETE);
        assertThat(status.result().path()).isEqualTo("s3://bucket/out/");
        assertThat(status.result().preview())
                .isEqualTo(simulation.readOutputRows().stream()
                        .limit(3)
                        .map(row -> List.of(row.toString()))
                        .toList());
    }

    @Test
    void keepsAHistoryThatCanBeReadWhileTheQueryRuns() {
        Simulation simulation = new Simulation("{}", THREE_STAGES);
        simulation.cluster.taskBehaviors =
                task -> TaskBehavior.succeedAfter(task.attempt().stageId() == 2 ? 8_000 : 100);
        simulation.runUntilStage(2);
        simulation.clock.runFor(Duration.ofSeconds(6));

        assertThat(simulation.readHistory().stages())
                .extracting(StageRecord::phase)
                .containsExactly(State.Succeeded, State.Running);
        assertThat(simulation.readHistory().tasks()).hasSize(1 + 4);

        simulation.runToCompletion();
        QueryHistory history = simulation.readHistory();
        assertThat(history.phase()).isEqualTo(Phase.Succeeded);
        assertThat(history.stages())
                .extracting(StageRecord::inputStageIds)
                .containsExactly(List.of(), List.of(1), List.of(2));
        assertThat(history.stages().getFirst().partitions()).hasSize(4);
        assertThat(history.tasks()).hasSize(1 + 4 + 2 + 2);
        assertThat(history.getShuffleBytesWritten()).isEqualTo(100);
    }

    @Test
    void cancelsAStageThatThePlanNoLongerNeeds() {
        Simulation simulation = new Simulation("{}", ScriptedPlanner.of(new Round(1, 1, 2, false, true), Round.of(1)));
        simulation.cluster.taskBehaviors =
                task -> TaskBehavior.succeedAfter(task.query().equals(ScriptedPlanner.UNUSED) ? 600_000 : 5_000);

        AdaptiveQueryStatus status = simulation.runToCompletion();

        simulation.assertExactAnswer();
        assertThat(status.stages())
                .extracting(StageStatus::phase)
                .containsExactly(State.Succeeded, State.Cancelled, State.Succeeded);
        assertThat(simulation.readHistory().tasks())
                .filteredOn(task -> task.stageId() == 2)
                .extracting(TaskRecord::endState)
                .containsExactly(EndState.Cancelled);
    }

    @Test
    void explainOnlyPlansAndTouchesNoOutput() {
        Simulation simulation = new Simulation("explainOnly: true", THREE_STAGES);
        simulation.objects.put("out/part-old.csv", "1\n".getBytes(UTF_8));

        AdaptiveQueryStatus status = simulation.runToCompletion();

        assertThat(status.phase()).isEqualTo(Phase.Succeeded);
        assertThat(status.initialPlan()).isNotEmpty();
        assertThat(simulation.cluster.launchedTasks).hasSize(1);
        assertThat(simulation.listKeys("out/")).containsExactly("out/part-old.csv");
    }

    @Test
    void rejectsANonEmptyOutputBeforeAnyExecutorStarts() {
        Simulation simulation = new Simulation("{}", THREE_STAGES);
        simulation.objects.put("out/part-old.csv", "1\n".getBytes(UTF_8));

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.OutputRefused, "s3://bucket/out/");
        assertThat(simulation.cluster.startedExecutors).isEmpty();
    }

    @Test
    void aRejectedCommitLeavesNoFiles() {
        Simulation simulation = new Simulation("output: {minRows: 21}", THREE_STAGES);

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.OutputRefused, "minRows");
        assertThat(simulation.readOutputRows()).isEmpty();
    }

    @Test
    void aPlannerThatThrowsFailsTheQuery() {
        Simulation simulation = new Simulation("{}", new ScriptedPlanner(List.of()));

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.InternalError, "IndexOutOfBounds");
    }

    @Test
    void aStageWithoutTasksFinishesImmediately() {
        Simulation simulation = new Simulation("{}", ScriptedPlanner.of(Round.of(0), Round.of(1)));

        simulation.runToCompletion();

        simulation.assertExactAnswer();
    }

    @Test
    void rejectsAStageWithTooManyTasks() {
        Simulation simulation = new Simulation("{}", ScriptedPlanner.of(Round.of(QueryPlanning.MAX_TASKS + 1)));

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.LimitExceeded, "200000 tasks");
    }

    @Test
    void suspensionStopsExecutorsKeepsStagesAndPausesTheDeadline() {
        Simulation simulation = new Simulation("activeDeadlineSeconds: 60", THREE_STAGES);
        simulation.runUntilStage(2);

        simulation.setSuspended(true);
        simulation.clock.runFor(Duration.ofMinutes(5));

        assertThat(simulation.getStatus().phase()).isEqualTo(Phase.Suspended);
        assertThat(simulation.cluster.getPodIds()).isEmpty();

        simulation.setSuspended(false);
        simulation.runToCompletion();
        simulation.assertExactAnswer();
        assertThat(simulation.getAttempts(1)).hasSize(4);
    }

    @Test
    void aQueryAppliedSuspendedStartsNothing() {
        Simulation simulation = new Simulation("suspend: true", THREE_STAGES);
        simulation.startOperator();
        simulation.clock.runFor(Duration.ofMinutes(1));

        assertThat(simulation.getStatus().phase()).isEqualTo(Phase.Suspended);
        assertThat(simulation.cluster.startedExecutors).isEmpty();
        assertThat(simulation.objects).isEmpty();
    }

    @Test
    void theDeadlineCountsAcrossARestart() {
        Simulation simulation = new Simulation("activeDeadlineSeconds: 60", THREE_STAGES);
        simulation.cluster.taskBehaviors = _ -> TaskBehavior.succeedAfter(600_000);
        long startMillis = simulation.clock.getCurrentTimeMillis();
        simulation.startOperator();
        simulation.clock.runFor(Duration.ofSeconds(50));

        simulation.getLatestOperator().kill();
        simulation.startOperator();
        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.DeadlineExceeded, "60");
        assertThat(simulation.clock.getCurrentTimeMillis() - startMillis).isBetween(60_000L, 62_000L);
    }

    @Test
    void cancellationCleansUp() {
        Simulation simulation = new Simulation("{}", THREE_STAGES);
        simulation.runUntil(() -> !simulation.listKeys("out/_aq/staging/").isEmpty()
                && !simulation.getAttempts(3).isEmpty());

        simulation.updateRuntimeSettings(simulation.runtimeSettings.withCancellation());
        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.Cancelled, "cancelled");
        assertThat(simulation.listKeys("out/")).isEmpty();
    }

    @Test
    void theStatusStaysUnder256KiBWhateverItHolds() {
        String longEscapedText = "\"<\u00e9\n".repeat(2_000);
        List<String> lines = Collections.nCopies(5_000, longEscapedText);
        Simulation simulation = new Simulation("{}", new ScriptedPlanner(Collections.nCopies(400, Round.of(1))));
        simulation.runToCompletion();
        QueryState state = simulation.loadLog().getState();
        LogEntry.Planned planned = state.getPlanned().orElseThrow();
        PlannerStep step = new PlannerStep(
                state.getRemainingPlan(),
                List.of(),
                List.of(),
                Collections.nCopies(5_000, new Decision("Rule", 1, longEscapedText)));
        state = state.apply(new LogEntry.Planned(0, planned.successfulAttempt(), "", planned.result(), lines, step), 0);
        List<List<String>> preview = Collections.nCopies(1_000, List.of("x".repeat(500)));
        state = state.apply(
                new LogEntry.Ended(
                        null,
                        RedactableText.ofSafe(longEscapedText),
                        List.of(new CommittedOutput(1, 1, 1, preview, null)),
                        Map.of()),
                0);

        AdaptiveQueryStatus status = QuerySnapshot.of(state, false, null, lines, Map.of(), 0)
                .toStatus(new QueryLayout(Simulation.BUCKET), Redaction.NONE);

        assertThat(Json.write(status).length).isLessThan(250 << 10);
        assertThat(status.finalPlan().getLast()).contains("more lines");
        assertThat(status.stages().getLast().id()).isEqualTo(400);
        assertThat(status.result().preview()).isNotEmpty();
        assertThat(status.message())
                .endsWith("Only " + status.result().preview().size() + " rows of the preview fit in the status.");
    }
}
