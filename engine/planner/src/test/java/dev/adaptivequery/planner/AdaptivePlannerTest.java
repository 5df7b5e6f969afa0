package dev.adaptivequery.planner;

import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static dev.adaptivequery.planner.PlannerSimulation.createTableStatistics;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AdaptivePlannerTest {
    @Test
    void keepsPlanAndReportsErrorWhenRuleFails() {
        PlanNode root = createJoin(JoinType.INNER, createScan(0, "a"), createScan(1, "b"));
        PlannerSettings settings = createSettings(2, -1L, AdaptiveRule.PropagateEmptyRelation);
        PlannerSimulation simulation =
                new PlannerSimulation(root, settings, createTableStatistics(500), createTableStatistics(500));
        AtomicInteger calls = new AtomicInteger();
        QueryProgress failingOnce = new QueryProgress() {
            @Override
            public Stage getStage(int id) {
                return simulation.getStage(id);
            }

            @Override
            public Optional<StageStatistics> findStatistics(int stage) {
                if (calls.getAndIncrement() == 0) {
                    throw new ArithmeticException("injected failure");
                }
                return simulation.findStatistics(stage);
            }
        };
        PlannerStep step = (PlannerStep) Planner.of(
                        new ImportedQuery(
                                Plan.of(root, root.columns()),
                                List.of(createTableStatistics(500), createTableStatistics(500)),
                                List.of()),
                        settings)
                .planNextStep(simulation.getLastStep().remainingPlan(), failingOnce, Map.of());
        assertThat(step.decisions())
                .map(Decision::rule, Decision::message)
                .singleElement()
                .asString()
                .contains("PropagateEmptyRelation", "previous plan is kept", "injected failure");
        assertThat(step.remainingPlan().plan().findNodes(StageRead.class))
                .map(StageRead::stageId)
                .containsExactly(1, 2);
    }

    @Test
    void scanTaskCountIsMultipleOfExecutorCount() {
        Stage stage = new PlannerSimulation(
                        createScan(0, "a"),
                        PlannerSimulation.createSettingsForExecutors(4, null, null),
                        createTableStatistics(1100))
                .getLastStage();
        assertThat(IntStream.range(0, stage.getTaskCount())
                        .mapToObj(task -> (PartitionSpec.SplitRange)
                                stage.getTask(task).taskInputs().getFirst().partitionSpec())
                        .map(slice -> slice.to() - slice.from()))
                .hasSize(12)
                .allMatch(size -> size == 91 || size == 92);
    }
}
