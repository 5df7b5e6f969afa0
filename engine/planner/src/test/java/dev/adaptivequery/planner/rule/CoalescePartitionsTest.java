package dev.adaptivequery.planner.rule;

import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyColumn;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static dev.adaptivequery.planner.PlannerSimulation.createTableStatistics;
import static dev.adaptivequery.planner.PlannerSimulation.mib;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.PlannerSimulation;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.stage.PartitionSpec;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoalescePartitionsTest {
    @ParameterizedTest
    @CsvSource({
        "10 20 30 4 40 30 70 5, 1, 0-4 4-5 5-6 6-7 7-8",
        "8 8 8 8 8 8 8 8, 4, 0-2 2-4 4-6 6-8",
        "8 8 8 8 8 8 8 8, 1, 0-8",
        "0.25 0.25 0.25 0.25 0.25 0.25 0.25 0.25, 16, 0-4 4-8",
        "64 0.5 70 0.25, 1, 0-2 2-4",
        "70 0.5 64, 1, 0-1 1-3",
        "0 0 100 0 0, 1, 0-5",
        "0 0 0 0 0, 1, 0-5"
    })
    void packsAsSparkDoes(String partitions, int parallelism, String tasks) {
        PlanNode distinct = Aggregate.of(createScan(0, "a"), List.of(createKeyColumn("a")), List.of());
        PlannerSimulation simulation = new PlannerSimulation(
                        distinct,
                        PlannerSimulation.createSettingsForExecutors(
                                parallelism, partitions.split(" ").length, -1L, AdaptiveRule.CoalescePartitions),
                        createTableStatistics(500))
                .finishStage("a", partitions);
        assertThat(String.join(" ", simulation.formatTasks())).isEqualTo(tasks);
        assertThat(simulation.formatPlan()).contains("AQEShuffleRead coalesced");
    }

    @ParameterizedTest
    @CsvSource({"11 10 10 10 10 10 10 10, 2", "17 17 17 17 17 17 17 17, 4"})
    void alignsTaskCountToWavesUnderAutomaticSettings(String partitions, int tasks) {
        PlannerSimulation simulation = new PlannerSimulation(
                        Aggregate.of(createScan(0, "a"), List.of(createKeyColumn("a")), List.of()),
                        PlannerSimulation.createSettingsForExecutors(2, null, null, AdaptiveRule.CoalescePartitions),
                        createTableStatistics(500))
                .finishStage("a", partitions);
        assertThat(simulation.formatTasks()).hasSize(tasks);
    }

    @Test
    void packsBothSidesOfAJoinByTheirSums() {
        PlannerSimulation simulation = new PlannerSimulation(
                        createJoin(JoinType.INNER, createScan(0, "a"), createScan(1, "b")),
                        createSettings(5, -1L, AdaptiveRule.CoalescePartitions),
                        createTableStatistics(500),
                        createTableStatistics(500))
                .finishStage("a", "30 10 5 40 2")
                .finishStage("b", "20 10 5 10 2");
        assertThat(simulation.formatTasks()).containsExactly("0-1 0-1", "1-3 1-3", "3-5 3-5");
        assertThat(simulation.getDecisionMessages(AdaptiveRule.CoalescePartitions))
                .containsExactly(
                        "5 partitions of stage 1 (a) and stage 2 (b) store 134.0 MiB: coalesced into 3 tasks, with a target of 64.0 MiB each (the advisory size).");
    }

    @Test
    void targetsMinPartitionSizeUnderCrossJoin() {
        PlanNode distinct = Aggregate.of(createScan(0, "a"), List.of(createKeyColumn("a")), List.of());
        Join cross = new Join(
                1, JoinType.INNER, distinct, createScan(1, "b"), List.of(), List.of(), null, Join.Strategy.UNPLANNED);
        PlannerSimulation simulation = new PlannerSimulation(
                        cross,
                        createSettings(5, -1L, AdaptiveRule.CoalescePartitions),
                        createTableStatistics(500),
                        createTableStatistics(1))
                .finishStage("a", "2 2 0.5 0.25 2");
        assertThat(IntStream.range(0, simulation.getLastStage().getTaskCount())
                        .mapToObj(task -> simulation
                                .getLastStage()
                                .getTask(task)
                                .taskInputs()
                                .getFirst()
                                .partitionSpec()))
                .containsExactly(
                        new PartitionSpec.BlockRange(1, 0, 1),
                        new PartitionSpec.BlockRange(1, 1, 2),
                        new PartitionSpec.BlockRange(1, 2, 5));
    }

    @Test
    void targetsAdvisorySizeWithoutParallelismFirst() {
        PlannerSettings defaults =
                PlannerSimulation.createSettingsForExecutors(4, 8, -1L, AdaptiveRule.CoalescePartitions);
        PlannerSettings settings = new PlannerSettings(
                true,
                defaults.rules(),
                4,
                defaults.executorMemoryBytes(),
                defaults.maxPartitionBytes(),
                200,
                -1L,
                mib(64),
                new PlannerSettings.Coalescing(false, mib(1), 8),
                defaults.skew());
        PlannerSimulation simulation = new PlannerSimulation(
                Aggregate.of(createScan(0, "a"), List.of(createKeyColumn("a")), List.of()),
                settings,
                createTableStatistics(500));
        assertThat(simulation.getLastStage().getPartitionCount())
                .as("initialPartitionNum")
                .isEqualTo(8);
        assertThat(simulation.finishStage("a", "8 8 8 8 8 8 8 8").formatTasks()).containsExactly("0-8");
    }

    @Test
    void doesNotFireWhenDisabledOrNoTaskIsSaved() {
        PlanNode distinct = Aggregate.of(createScan(0, "a"), List.of(createKeyColumn("a")), List.of());
        for (PlannerSimulation simulation : List.of(
                new PlannerSimulation(distinct, createSettings(3, -1L), createTableStatistics(500))
                        .finishStage("a", "1 1 1"),
                new PlannerSimulation(
                                distinct,
                                createSettings(3, -1L, AdaptiveRule.CoalescePartitions),
                                createTableStatistics(500))
                        .finishStage("a", "60 60 60"))) {
            assertThat(simulation.formatTasks()).containsExactly("0-1", "1-2", "2-3");
            assertThat(simulation.getDecisionMessages(AdaptiveRule.CoalescePartitions))
                    .isEmpty();
        }
    }
}
