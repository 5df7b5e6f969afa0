package dev.adaptivequery.planner.rule;

import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static dev.adaptivequery.planner.PlannerSimulation.createTableStatistics;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSimulation;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Side;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropagateEmptyRelationTest {
    private static PlannerSimulation startSimulation(PlanNode root, AdaptiveRule... rules) {
        return new PlannerSimulation(
                root, createSettings(2, -1L, rules), createTableStatistics(500), createTableStatistics(500));
    }

    @ParameterizedTest
    @CsvSource({
        "INNER, empty, empty",
        "LEFT, empty, other",
        "RIGHT, other, empty",
        "FULL, other, other",
        "SEMI, empty, empty",
        "ANTI, empty, other",
        "MARK, empty, join"
    })
    void followsTheJoinType(JoinType type, String leftEmpty, String rightEmpty) {
        for (Side side : Side.values()) {
            PlannerSimulation simulation = startSimulation(
                            createJoin(type, createScan(0, "left"), createScan(1, "right")),
                            AdaptiveRule.PropagateEmptyRelation)
                    .finishStage(side.getLabel(), "0 0");
            String outcome = simulation.formatPlan().contains("Join")
                    ? "join"
                    : simulation
                                    .formatPlan()
                                    .contains("Scan " + side.getOpposite().getLabel())
                            ? "other"
                            : "empty";
            assertThat(outcome).as(side.getLabel()).isEqualTo(side == Side.LEFT ? leftEmpty : rightEmpty);
        }
    }

    @Test
    void cancelsStagesThatAreNoLongerNeeded() {
        PlannerSimulation simulation = startSimulation(
                        createJoin(JoinType.INNER, createScan(0, "a"), createScan(1, "b")),
                        AdaptiveRule.PropagateEmptyRelation)
                .finishStage("b", "0 0");
        assertThat(simulation.getLastStep().cancelledStageIds()).containsExactly(1);
        assertThat(simulation.getLastStage().writesResult()).isTrue();
        assertThat(simulation.getDecisionMessages(AdaptiveRule.PropagateEmptyRelation))
                .containsExactly(
                        "Stage 2 (b) wrote 0 rows and became an empty relation: 1 join removed, stage 1 cancelled.");
    }

    @Test
    void stopsAtAGlobalAggregate() {
        PlanNode total =
                Aggregate.of(createJoin(JoinType.INNER, createScan(0, "a"), createScan(1, "b")), List.of(), List.of());
        assertThat(startSimulation(total, AdaptiveRule.PropagateEmptyRelation)
                        .finishStage("b", "0 0")
                        .formatPlan())
                .containsSubsequence("HashAggregate", "EmptyRelation");
    }

    @Test
    void doesNotFireWhenDisabled() {
        PlannerSimulation simulation = startSimulation(
                        createJoin(JoinType.INNER, createScan(0, "a"), createScan(1, "b")))
                .finishStage("b", "0 0");
        assertThat(simulation.getLastStep().cancelledStageIds()).isEmpty();
        assertThat(simulation.getLastStep().launchedStages()).isEmpty();
    }
}
