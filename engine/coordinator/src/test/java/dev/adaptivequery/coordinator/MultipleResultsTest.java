package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.coordinator.ScriptedPlanner.Round;
import dev.adaptivequery.coordinator.SimulatedCluster.TaskBehavior;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.submission.QueryDefinitions;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.types.FailureReason;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A query whose stages 2 and 3 each write the numbers 0 to 9, to {@code out/} and to {@code second/}. */
class MultipleResultsTest {
    private static final List<Integer> ALL_ROWS = IntStream.range(0, 10).boxed().toList();

    private final Simulation simulation =
            new Simulation("{}", ScriptedPlanner.of(Round.of(2), Round.of(1)).withResultCount(2));

    /** The resource has no field for a second output, so the test logs the start of the query itself. */
    private void logStart(String secondOutputSpec) {
        QuerySubmission submission = simulation.createSubmission(simulation.stores);
        QueryDefinition query = QueryDefinitions.createDefinition(submission);
        OutputTarget secondOutput = QueryDefinitions.createDefinition(
                        new Simulation(secondOutputSpec, ScriptedPlanner.of()).createSubmission(simulation.stores))
                .outputs()
                .getFirst();
        QueryDefinition twoOutputs = new QueryDefinition(
                query.sql(),
                query.parameters(),
                query.tables(),
                List.of(query.outputs().getFirst(), secondOutput),
                query.timeZone(),
                query.maxPartitionBytes(),
                query.layout());
        simulation
                .loadLog()
                .append(
                        new LogEntry.Started(
                                twoOutputs,
                                QueryDefinitions.createPlannerSettings(submission.settings()),
                                submission.executorImage(),
                                ProtocolVersion.CURRENT,
                                List.of()),
                        simulation.clock.getCurrentTimeMillis());
    }

    private void runUntilOnlyTheFirstResultIsStaged() {
        logStart("output: {path: second}");
        simulation.cluster.taskBehaviors =
                task -> TaskBehavior.succeedAfter(task.attempt().stageId() == 3 ? 8_000 : 100);
        simulation.runUntilStage(3);
        simulation.clock.runFor(Duration.ofSeconds(4));
        assertThat(simulation.getStatus().stages())
                .extracting(StageStatus::phase)
                .containsExactly(State.Succeeded, State.Succeeded, State.Running);
    }

    @Test
    void theCommitBeginsOnlyWhenAllResultsAreStaged() {
        runUntilOnlyTheFirstResultIsStaged();
        assertThat(simulation.readOutputRows()).isEmpty();

        AdaptiveQueryStatus status = simulation.runToCompletion();

        assertBothOutputsCommitted();
        assertThat(status.message())
                .isEqualTo("Wrote 10 rows to s3://bucket/out/. Wrote 10 rows to s3://bucket/second/.");
    }

    @Test
    void aStagedResultSurvivesACrash() {
        runUntilOnlyTheFirstResultIsStaged();
        simulation.getLatestOperator().kill();
        simulation.startOperator();

        simulation.runToCompletion();

        assertBothOutputsCommitted();
        assertThat(simulation.getAttempts(2)).hasSize(1);
        assertThat(simulation.getAttempts(3)).hasSize(2);
    }

    @Test
    void cancellationBeforeTheLastResultCommitsNothing() {
        runUntilOnlyTheFirstResultIsStaged();
        simulation.updateRuntimeSettings(simulation.runtimeSettings.withCancellation());

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.Cancelled, "cancelled");
        assertThat(simulation.listKeys("out/")).isEmpty();
        assertThat(simulation.listKeys("second/")).isEmpty();
    }

    @Test
    void aCrashBetweenTheCommitsIsRecoveredWithoutExecutors() {
        logStart("output: {path: second}");
        simulation.requestHooks = (process, processIndex) -> (_, key, _) -> {
            if (processIndex == 0 && key.startsWith("second/") && simulation.objects.containsKey("out/_SUCCESS")) {
                process.kill();
            }
        };
        simulation.runUntilIdle();
        assertThat(simulation.readOutputRows()).containsExactlyInAnyOrderElementsOf(ALL_ROWS);
        assertThat(simulation.readRows("second/")).isEmpty();
        int executorCount = simulation.cluster.startedExecutors.size();
        simulation.startOperator();

        simulation.runToCompletion();

        assertBothOutputsCommitted();
        assertThat(simulation.cluster.startedExecutors).hasSize(executorCount);
    }

    @Test
    void aRejectedSecondCommitRecordsTheFirst() {
        logStart("output: {path: second, minRows: 11}");

        simulation.runToCompletion();

        simulation.assertFailed(FailureReason.OutputRefused, "minRows");
        assertThat(getLoggedCommits()).extracting(CommittedOutput::rowCount).containsExactly(10L);
        assertThat(simulation.listKeys("second/")).isEmpty();
    }

    private void assertBothOutputsCommitted() {
        simulation.assertExactAnswer();
        assertThat(simulation.readRows("second/")).containsExactlyInAnyOrderElementsOf(ALL_ROWS);
        assertThat(simulation.listKeys("second/_aq/staging/")).isEmpty();
        assertThat(getLoggedCommits()).extracting(CommittedOutput::rowCount).containsExactly(10L, 10L);
    }

    private List<CommittedOutput> getLoggedCommits() {
        return simulation.loadLog().getState().getEnded().orElseThrow().commits();
    }
}
