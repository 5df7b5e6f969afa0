package dev.adaptivequery.planner.rule;

import static dev.adaptivequery.planner.PlannerSimulation.createKeyColumn;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static dev.adaptivequery.planner.PlannerSimulation.createTableStatistics;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSimulation;
import dev.adaptivequery.planner.plan.Rebalance;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExpandPartitionsTest {
    private static PlannerSimulation simulateWindow(String partitions) {
        return new PlannerSimulation(
                        new Window(createScan(0, "a"), List.of(createKeyColumn("a")), List.of()),
                        createSettings(3, -1L, AdaptiveRule.ExpandPartitions, AdaptiveRule.SplitSkewedJoin),
                        createTableStatistics(9000))
                .finishStage("a", partitions);
    }

    @Test
    void splitsPartitionsAboveOneEighthOfExecutorMemory() {
        PlannerSimulation simulation = simulateWindow("1500 1500 500");
        assertThat(simulation.formatTasks()).containsExactly("0-1", "0-1", "0-1", "1-2", "1-2", "1-2", "2-3");
        assertThat(simulation.getLastStage().getTask(4).taskInputs().getFirst().condition())
                .endsWith("// 3) % 3 = 1");
    }

    @Test
    void reportsAHotKeyInsteadOfFetchingItManyTimes() {
        PlannerSimulation simulation = simulateWindow("10 9000 10");
        assertThat(simulation.formatTasks()).hasSize(3);
        assertThat(simulation.getDecisionMessages(AdaptiveRule.SplitSkewedJoin).getFirst())
                .contains("8.8 GiB", "not split");
    }

    @Test
    void splitsRebalancedPartitionAtBlockBoundaries() {
        PlannerSimulation simulation = new PlannerSimulation(
                        new Rebalance(createScan(0, "a"), List.of(createKeyColumn("a"))),
                        createSettings(2, -1L, AdaptiveRule.ExpandPartitions),
                        createTableStatistics(500))
                .finishStage("a", "60+60+60 5");
        assertThat(simulation.formatTasks()).containsExactly("0-1", "1-2", "2-3", "3-4");
        assertThat(simulation.getRequestedRanges()).containsExactly(new BlockRange(1, 0, 3));
    }
}
