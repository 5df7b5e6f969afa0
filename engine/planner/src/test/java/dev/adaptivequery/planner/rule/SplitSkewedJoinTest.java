package dev.adaptivequery.planner.rule;

import static dev.adaptivequery.planner.PlannerSimulation.createJoin;
import static dev.adaptivequery.planner.PlannerSimulation.createKeyColumn;
import static dev.adaptivequery.planner.PlannerSimulation.createScan;
import static dev.adaptivequery.planner.PlannerSimulation.createSettings;
import static dev.adaptivequery.planner.PlannerSimulation.createTableStatistics;
import static dev.adaptivequery.planner.PlannerSimulation.mib;
import static dev.adaptivequery.planner.PlannerSimulation.parseSizes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.PlannerSimulation;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SplitSkewedJoinTest {
    private static final String SKEWED = "10 10 100+100+100 10 10";

    private static PlannerSimulation runSimulation(PlanNode root, String left, String right) {
        return new PlannerSimulation(
                        root,
                        createSettings(5, -1L, AdaptiveRule.CoalescePartitions, AdaptiveRule.SplitSkewedJoin),
                        createTableStatistics(500),
                        createTableStatistics(500))
                .finishStage("a", left)
                .finishStage("b", right);
    }

    private static PlannerSimulation runSimulation(JoinType type, String left, String right) {
        return runSimulation(createJoin(type, createScan(0, "a"), createScan(1, "b")), left, right);
    }

    @Test
    void readsTheOtherSideAgainForEachSlice() {
        PlannerSimulation simulation = runSimulation(JoinType.INNER, SKEWED, "5 5 5 5 5");
        assertThat(simulation.formatTasks()).containsExactly("0-2 0-2", "2-3 2-3", "3-4 2-3", "4-5 2-3", "5-7 3-5");
        assertThat(simulation.formatPlan())
                .contains("ShuffledHashJoin(skew=true)", "AQEShuffleRead coalesced and skewed");
        assertThat(simulation.getDecisionMessages(AdaptiveRule.SplitSkewedJoin).getFirst())
                .contains("Partition 2 of stage 1 (a) stores 300.0 MiB", "limit of 256.0 MiB", "3 slices");
    }

    @ParameterizedTest
    @CsvSource({
        "INNER, 6",
        "LEFT, 3",
        "RIGHT, 2",
        "FULL, 1",
        "SEMI, 3",
        "ANTI, 3",
        "MARK, 1",
        "SINGLE, 3",
        "ASOF_INNER, 3"
    })
    void splitsOnlyTheSidesThatTheJoinTypeAllows(JoinType type, int tasksForThePartition) {
        assertThat(runSimulation(type, SKEWED, "5 5 150+150 5 5").formatTasks()).hasSize(2 + tasksForThePartition);
    }

    @ParameterizedTest
    @EnumSource(names = {"RIGHT", "FULL"})
    void reportsSkewThatItMayNotSplit(JoinType type) {
        PlannerSimulation simulation = runSimulation(type, SKEWED, "5 5 5 5 5");
        assertThat(simulation.formatTasks()).containsExactly("0-2 0-2", "2-5 2-3", "5-7 3-5");
        assertThat(simulation.formatPlan()).doesNotContain("skew=true");
        assertThat(simulation.getDecisionMessages(AdaptiveRule.SplitSkewedJoin).getFirst())
                .contains("300.0 MiB", "not split");
    }

    @Test
    void slicesAreAsLargeAsTheOtherPartitions() {
        String twelve = String.join("+", Collections.nCopies(12, "50"));
        assertThat(runSimulation(JoinType.INNER, "100 100 " + twelve + " 100 100", "1 1 1 1 1")
                        .formatTasks())
                .containsSequence("2-4 2-3", "4-6 2-3", "6-8 2-3", "8-10 2-3", "10-12 2-3", "12-14 2-3");
        assertThat(runSimulation(JoinType.INNER, "100 100 200+200 100 100", "1 1 1 1 1")
                        .getDecisionMessages(AdaptiveRule.SplitSkewedJoin))
                .isEmpty();
    }

    @Test
    void mergesSmallSlicesIntoPredecessor() {
        assertThat(PartitionSplitter.splitBlocks(parseSizes("60 10 60 60 5"), mib(64)))
                .containsExactly(new IndexRange(0, 2), new IndexRange(2, 3), new IndexRange(3, 5));
        assertThat(PartitionSplitter.splitBlocks(parseSizes("5 400 5"), mib(64)))
                .containsExactly(new IndexRange(0, 3));
    }

    @Test
    void requestsBlockSizesOnlyOfPartitionsThatItSplits() {
        assertThat(runSimulation(JoinType.INNER, SKEWED, "5 5 5 5 5").getRequestedRanges())
                .containsExactly(new BlockRange(1, 2, 5));
        assertThat(runSimulation(JoinType.FULL, SKEWED, "5 5 5 5 5").getRequestedRanges())
                .isEmpty();
        assertThat(runSimulation(JoinType.INNER, "100 100 100+100 100 100", "5 5 5 5 5")
                        .getRequestedRanges())
                .isEmpty();
    }

    @Test
    void boundsTheTasksForSkewOnBothSides() {
        String huge = "1 1 " + String.join("+", Collections.nCopies(200, "60")) + " 1 1";
        assertThat(runSimulation(JoinType.INNER, huge, huge).formatTasks().size())
                .isBetween(32, 140);
    }

    @Test
    void addsAShuffleOfPartialAggregatesUnderAGroupByOnTheKey() {
        PlannerSimulation simulation = runSimulation(
                Aggregate.of(
                        createJoin(JoinType.INNER, createScan(0, "a"), createScan(1, "b")),
                        List.of(createKeyColumn("b")),
                        List.of()),
                SKEWED,
                "5 5 5 5 5");
        assertThat(simulation.formatPlan())
                .containsSubsequence(
                        "HashAggregate(final)", "hashpartitioning(b_key, 5)", "HashAggregate(partial)", "skew=true");
    }

    @Test
    void doesNotSplitJoinUnderWindowOnJoinKey() {
        PlannerSimulation simulation = runSimulation(
                new Window(
                        createJoin(JoinType.INNER, createScan(0, "a"), createScan(1, "b")),
                        List.of(createKeyColumn("a")),
                        List.of()),
                SKEWED,
                "5 5 5 5 5");
        assertThat(simulation.getLastStage().writesResult()).isTrue();
        assertThat(simulation.formatTasks()).hasSize(3);
    }
}
