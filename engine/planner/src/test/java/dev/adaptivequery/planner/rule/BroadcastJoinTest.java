package dev.adaptivequery.planner.rule;

import static dev.adaptivequery.planner.PlannerSimulation.addFilter;
import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static dev.adaptivequery.planner.PlannerSimulation.createTableStatistics;
import static dev.adaptivequery.planner.PlannerSimulation.mib;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSimulation;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.stage.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BroadcastJoinTest {
    private static PlannerSimulation startSimulation(JoinType type, Side small, AdaptiveRule... rules) {
        PlanNode large = createScan(0, "large");
        PlanNode filtered = addFilter(createScan(1, "filtered"));
        return new PlannerSimulation(
                small == Side.RIGHT ? createJoin(type, large, filtered) : createJoin(type, filtered, large),
                createSettings(2, mib(10), rules),
                createTableStatistics(900),
                createTableStatistics(200));
    }

    @Test
    void doesNotShuffleLargeSideIfOtherSideIsBelowThreshold() {
        PlannerSimulation simulation = startSimulation(JoinType.INNER, Side.RIGHT, AdaptiveRule.BroadcastJoin);
        assertThat(simulation.getLastStep().launchedStages()).hasSize(1);
        assertThat(simulation.formatPlan()).contains("ShuffledHashJoin");
        assertThat(simulation
                        .finishStage("filtered", "5 5")
                        .getRunningStage("large")
                        .writesResult())
                .isTrue();
        assertThat(simulation.getDecisionMessages(AdaptiveRule.BroadcastJoin).getFirst())
                .contains("measured 10.0 MiB", "threshold of 10.0 MiB", "large is not shuffled");
    }

    @Test
    void shufflesAboveThresholdOrWhenDisabled() {
        assertThat(startSimulation(JoinType.INNER, Side.RIGHT, AdaptiveRule.BroadcastJoin)
                        .finishStage("filtered", "5 5.5")
                        .getRunningStage("large")
                        .getPartitionCount())
                .isEqualTo(2);
        assertThat(startSimulation(JoinType.INNER, Side.RIGHT)
                        .finishStage("filtered", "1 1")
                        .finishStage("large", "400 400")
                        .formatPlan())
                .contains("ShuffledHashJoin");
    }

    @ParameterizedTest
    @CsvSource({
        "INNER, true, true",
        "LEFT, false, true",
        "RIGHT, true, false",
        "FULL, false, false",
        "SEMI, false, true",
        "ANTI, false, true",
        "MARK, false, true",
        "SINGLE, false, true",
        "ASOF_INNER, false, true"
    })
    void broadcastsOnlyTheSidesThatTheJoinTypeAllows(JoinType type, boolean left, boolean right) {
        assertThat(startSimulation(type, Side.LEFT, AdaptiveRule.BroadcastJoin)
                        .finishStage("filtered", "1 1")
                        .formatPlan()
                        .contains("BuildLeft"))
                .isEqualTo(left);
        assertThat(startSimulation(type, Side.RIGHT, AdaptiveRule.BroadcastJoin)
                        .finishStage("filtered", "1 1")
                        .formatPlan()
                        .contains("BuildRight"))
                .isEqualTo(right);
    }

    @Test
    void broadcastsSmallTableWithoutRuleOrStage() {
        PlannerSimulation simulation = new PlannerSimulation(
                createJoin(JoinType.INNER, createScan(0, "large"), createScan(1, "small")),
                createSettings(null, null),
                createTableStatistics(900),
                createTableStatistics(3));
        assertThat(simulation.getLastStage().id()).isEqualTo(1);
        assertThat(simulation.formatPlan()).contains("BroadcastHashJoin", "BuildRight");
    }

    @Test
    void shufflesAfterBroadcastRunsOutOfMemory() {
        PlannerSimulation simulation = startSimulation(JoinType.INNER, Side.RIGHT, AdaptiveRule.BroadcastJoin)
                .finishStage("filtered", "5 5");
        Stage failed = simulation.getLastStage();
        assertThat(simulation.failWithOutOfMemory(failed)).isTrue();
        assertThat(simulation.getLastStep().cancelledStageIds()).containsExactly(failed.id());
        assertThat(simulation.finishStage("large", "400 400").formatPlan())
                .contains("ShuffledHashJoin")
                .doesNotContain("BroadcastHashJoin");
        assertThat(simulation.failWithOutOfMemory(simulation.getLastStage())).isFalse();
    }
}
