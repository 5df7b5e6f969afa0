package dev.adaptivequery.coordinator.log;

import static dev.adaptivequery.coordinator.log.LogEntries.DECISION;
import static dev.adaptivequery.coordinator.log.LogEntries.MEMORY_BYTES;
import static dev.adaptivequery.coordinator.log.LogEntries.createPlanned;
import static dev.adaptivequery.coordinator.log.LogEntries.createResultStaged;
import static dev.adaptivequery.coordinator.log.LogEntries.createStarted;
import static dev.adaptivequery.coordinator.log.LogEntries.createStep;
import static dev.adaptivequery.coordinator.log.LogEntries.replay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.protocol.IntermediateResult;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.RedactableText;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class QueryStateTest {
    private static final IntermediateResult VALUES = new IntermediateResult(List.of(List.of("a"), List.of("b")), null);

    @Test
    void applyLeavesThePreviousStateUnchanged() {
        QueryState planning = replay(createStarted(1));

        QueryState running = planning.apply(createPlanned(0, 1), 1);

        assertThat(QueryState.EMPTY.getLifecycle()).isEqualTo(new QueryLifecycle.Pending());
        assertThat(planning.getLifecycle()).isEqualTo(new QueryLifecycle.Planning(List.of()));
        assertThat(planning.getStages()).isEmpty();
        assertThat(running.getLifecycle()).isEqualTo(new QueryLifecycle.Running(createPlanned(0, 1)));
    }

    @Test
    void stagesKeepTheirLaunchOrderAndTheNewestHavePriority() {
        QueryState state =
                replay(createStarted(1), createPlanned(0, 3, 1, 2), new LogEntry.Replanned(createStep(List.of(1), 4)));

        assertThat(state.getRunningStageIds()).containsExactly(4, 3, 2);
        assertThat(state.getStages())
                .extracting(stage -> stage.stage().id(), StageState::phase)
                .containsExactly(
                        tuple(3, State.Running),
                        tuple(1, State.Cancelled),
                        tuple(2, State.Running),
                        tuple(4, State.Running));
    }

    @Test
    void theCommitBeginsWithTheLastResultAndOrdersResultsByIndex() {
        QueryState oneStaged = replay(createStarted(2), createPlanned(0, 1, 2), createResultStaged(2, 1));

        QueryState bothStaged = oneStaged.apply(createResultStaged(1, 0), 3_000);

        assertThat(oneStaged.getLifecycle()).isInstanceOf(QueryLifecycle.Running.class);
        assertThat(bothStaged.getLifecycle())
                .isEqualTo(new QueryLifecycle.Committing(
                        createPlanned(0, 1, 2), List.of(createResultStaged(1, 0), createResultStaged(2, 1))));
    }

    @Test
    void anIntermediateResultStartsTheNextPlanningStep() {
        QueryState state = replay(
                createStarted(1),
                createPlanned(0, 1, 2),
                new LogEntry.IntermediateResultCollected(2, VALUES, StageMetrics.EMPTY));

        assertThat(state.getLifecycle()).isEqualTo(new QueryLifecycle.Planning(List.of(VALUES)));
        assertThat(state.getNextStageId()).isEqualTo(3);
        assertThat(state.getStages()).extracting(StageState::phase).containsExactly(State.Cancelled, State.Succeeded);
    }

    @Test
    void aRestartDiscardsAllResultsButKeepsStageIdsAndExecutorMemory() {
        QueryState state = replay(
                createStarted(2, 1),
                createPlanned(0, 1),
                new LogEntry.IntermediateResultCollected(1, VALUES, StageMetrics.EMPTY),
                createPlanned(1, 2, 3),
                createResultStaged(2, 0),
                new LogEntry.ExecutorMemoryIncreased(2 * MEMORY_BYTES, DECISION),
                new LogEntry.Restarted(2, "executor:2", DECISION));

        assertThat(state.getLifecycle()).isEqualTo(new QueryLifecycle.Planning(List.of()));
        assertThat(state.getExecutorTemplate()).isEqualTo(new ExecutorTemplate("executor:2", 2, 2 * MEMORY_BYTES));
        assertThat(state.getNextStageId()).isEqualTo(4);
        assertThat(state.getRunningStageIds()).isEmpty();
        assertThat(state.getTimeline().epoch()).isEqualTo(1);
        assertThat(state.apply(createPlanned(0, 4, 5), 0)
                        .apply(createResultStaged(5, 1), 0)
                        .areAllResultsStaged())
                .isFalse();
    }

    @Test
    void aFailureMarksOnlyTheStagesWithAnErrorAsFailed() {
        LogEntry.Ended failure = new LogEntry.Ended(
                FailureReason.QueryError,
                RedactableText.ofSafe("Failed"),
                List.of(),
                Map.of(2, new StageMetrics(0, 0, 0, 0, RedactableText.ofSafe("Overflow"))));

        QueryState state = replay(createStarted(1), createPlanned(0, 1, 2), failure);

        assertThat(state.getLifecycle()).isEqualTo(new QueryLifecycle.Ended(failure));
        assertThat(state.getStages()).extracting(StageState::phase).containsExactly(State.Cancelled, State.Failed);
    }

    @Test
    void theActiveTimeExcludesSuspensions() {
        QueryState state = replay(createStarted(1), new LogEntry.Suspended()).apply(new LogEntry.Resumed(), 61_000);

        assertThat(state.getTimeline().getActiveTime(63_000)).isEqualTo(Duration.ofSeconds(3));
    }

    @Test
    void progressResetsTheConsecutiveResumeCountButNotTheEpoch() {
        QueryState state = replay(
                createStarted(1),
                new LogEntry.Resumed(),
                new LogEntry.Resumed(),
                createPlanned(0, 1),
                new LogEntry.Resumed());

        assertThat(state.getTimeline().epoch()).isEqualTo(3);
        assertThat(state.getTimeline().consecutiveResumeCount()).isEqualTo(1);
    }

    /** Copying the stages for each entry would take 5 billion steps. */
    @Test
    @Timeout(60)
    void replayIsNotQuadraticInTheNumberOfStages() {
        QueryState state = replay(createStarted(1), createPlanned(0, 1));

        for (int stageId = 2; stageId <= 100_000; stageId++) {
            state = state.apply(new LogEntry.Replanned(createStep(List.of(stageId - 1), stageId)), 0);
        }

        assertThat(state.getStages()).hasSize(100_000);
        assertThat(state.getRunningStageIds()).containsExactly(100_000);
    }
}
