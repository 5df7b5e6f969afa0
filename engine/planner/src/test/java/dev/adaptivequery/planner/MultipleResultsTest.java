package dev.adaptivequery.planner;

import static dev.adaptivequery.planner.PlannerSimulation.addFilter;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static dev.adaptivequery.planner.PlannerSimulation.createTableStatistics;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class MultipleResultsTest {
    private static final Scan A = createScan(0, "a");
    private static final SharedRead SHARED_A = new SharedRead(1, A.columns(), false);
    private static final PlannerSettings SETTINGS = createSettings(2, -1L, AdaptiveRule.values());

    /** The column of result N is named {@code rN}. The shared subplan filters table {@code a}. */
    private static PlannerSimulation startSimulation(int firstStageId, PlanNode... results) {
        List<TableWrite> roots = IntStream.range(0, results.length)
                .mapToObj(index -> new TableWrite(
                        Project.selectColumns(
                                results[index], List.of(results[index].columns().getFirst())),
                        index,
                        createResultColumns(index)))
                .toList();
        Plan plan = new Plan(roots, new TreeMap<>(Map.of(1, addFilter(A)))).removeUnusedSharedPlans();
        return new PlannerSimulation(
                plan, firstStageId, SETTINGS, createTableStatistics(500), createTableStatistics(500));
    }

    private static List<Column> createResultColumns(int resultIndex) {
        return List.of(new Column("r" + resultIndex, "BIGINT"));
    }

    private static ResultSink createResultSink(int resultIndex) {
        return new ResultSink(resultIndex, createResultColumns(resultIndex));
    }

    @Test
    void computesSharedSubplanOnceAndLaunchesOneStagePerResult() {
        PlannerSimulation simulation = startSimulation(1, SHARED_A, SHARED_A);
        assertThat(simulation.getLastStep().launchedStages())
                .map(Stage::writesResult)
                .containsExactly(false);

        simulation.finishStage("a", "50+50");

        assertThat(simulation.getLastStep().launchedStages())
                .map(Stage::id, Stage::sink, Stage::getInputStageIds)
                .containsExactly(tuple(2, createResultSink(0), List.of(1)), tuple(3, createResultSink(1), List.of(1)));
        assertThat(simulation.formatPlan())
                .containsSubsequence(
                        ":- TableWrite result 0 [r0]",
                        "ResultQueryStage 2",
                        "Scan a",
                        "+- TableWrite result 1 [r1]",
                        "ResultQueryStage 3",
                        "ShuffleQueryStage 1 (reused)");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"0", "5"})
    void neitherCancelsNorRelaunchesResultStage(String resultSize) {
        PlannerSimulation simulation = startSimulation(1, createScan(1, "b"), SHARED_A);
        assertThat(simulation.getRunningStage("b").sink()).isEqualTo(createResultSink(0));
        if (resultSize != null) {
            assertThat(simulation.finishStage("b", resultSize).getLastStep().launchedStages())
                    .isEmpty();
        }

        PlannerStep step = simulation.finishStage("a", "50+50").getLastStep();

        assertThat(step.launchedStages()).map(Stage::sink).containsExactly(createResultSink(1));
        assertThat(step.cancelledStageIds()).isEmpty();
    }

    @Test
    void propagatesEmptySharedSubplanToEveryResult() {
        PlannerStep step =
                startSimulation(1, SHARED_A, SHARED_A).finishStage("a", "0").getLastStep();

        assertThat(step.launchedStages())
                .map(Stage::sink, Stage::getInputStageIds)
                .containsExactly(tuple(createResultSink(0), List.of()), tuple(createResultSink(1), List.of()));
    }

    @Test
    void numbersStagesFromFirstStageId() {
        PlannerSimulation simulation = startSimulation(7, SHARED_A, SHARED_A);
        assertThat(simulation.getLastStage().id()).isEqualTo(7);

        assertThat(simulation.finishStage("a", "50+50").getLastStep().launchedStages())
                .map(Stage::id)
                .containsExactly(8, 9);
    }

    @Test
    void omitsTableWriteFromTextOfPlanWithOneResult() {
        assertThat(startSimulation(1, A).formatPlan())
                .startsWith("AdaptiveQueryPlan isFinalPlan=false\n+- ResultQueryStage 1");
    }
}
