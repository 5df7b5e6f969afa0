package dev.adaptivequery.coordinator;

import dev.adaptivequery.planner.BlockSizeRequest;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.ImportedQuery;
import dev.adaptivequery.planner.Planner;
import dev.adaptivequery.planner.PlannerResponse;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.planner.QueryProgress;
import dev.adaptivequery.planner.RemainingPlan;
import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.stage.Fragment;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.Sink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskInput;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Plans a query as a sequence of rounds. The stages of a round run concurrently and divide the previous round's
 * partitions among them, so every row passes through each round once. The last round has one stage for each result.
 *
 * @param requestsBlockSizes whether each later round first requests the block sizes of its first input
 */
record ScriptedPlanner(List<Round> rounds, int resultCount, boolean requestsBlockSizes) implements Planner {
    /** The SQL of a stage that {@link #replanWithoutBroadcasts} can replace. */
    static final String BROADCAST = "broadcast";
    /** The SQL of a stage that no other stage reads, and that is cancelled when its round ends. */
    static final String UNUSED = "unused";

    private static final int ROWS_PER_SCAN_TASK = 5;

    record Round(int stages, int tasks, int partitions, boolean broadcasts, boolean unused) {
        static Round of(int tasks) {
            return new Round(1, tasks, 4, false, false);
        }
    }

    ScriptedPlanner(List<Round> rounds) {
        this(rounds, 1, false);
    }

    static ScriptedPlanner of(Round... rounds) {
        return new ScriptedPlanner(List.of(rounds));
    }

    ScriptedPlanner withResultCount(int newResultCount) {
        return new ScriptedPlanner(rounds, newResultCount, requestsBlockSizes);
    }

    ScriptedPlanner withBlockSizeRequests() {
        return new ScriptedPlanner(rounds, resultCount, true);
    }

    static PlanResult createPlanResult(boolean finalStep) {
        Plan plan = Plan.of(new EmptyRelation(List.of()), List.of(new Column("n", "BIGINT")));
        return new PlanResult(new ImportedQuery(plan, List.of(), List.of()), List.of(), finalStep);
    }

    /** Returns N, where each result holds the numbers from 0 to N - 1. */
    int getRowCount() {
        return rounds.getFirst().stages * rounds.getFirst().tasks * ROWS_PER_SCAN_TASK;
    }

    @Override
    public List<String> formatInitialPlan() {
        return rounds.stream().map(Round::toString).toList();
    }

    @Override
    public PlannerStep planFirstStep(int firstStageId) {
        return launchRound(0, firstStageId, List.of(), null, List.of());
    }

    @Override
    public PlannerResponse planNextStep(
            RemainingPlan remaining, QueryProgress progress, Map<PartitionSpec.BlockRange, List<Long>> blockSizes) {
        List<Integer> unused = new ArrayList<>();
        List<Integer> inputs = new ArrayList<>();
        for (int id : remaining.plan().sharedPlans().keySet()) {
            (getFragmentSql(progress.getStage(id)).equals(UNUSED) ? unused : inputs).add(id);
        }
        if (inputs.stream().anyMatch(id -> progress.findStatistics(id).isEmpty())) {
            return new PlannerStep(remaining, List.of(), List.of(), List.of());
        }
        unused.removeIf(id -> progress.findStatistics(id).isPresent());
        PlannerStep step = launchRound(getRoundIndex(remaining) + 1, remaining.nextStageId(), inputs, progress, unused);
        return requestsBlockSizes ? reportBlockSizes(step, inputs.getFirst(), progress, blockSizes) : step;
    }

    private static PlannerResponse reportBlockSizes(
            PlannerStep step,
            int stageId,
            QueryProgress progress,
            Map<PartitionSpec.BlockRange, List<Long>> blockSizes) {
        int blockCount = progress.findStatistics(stageId).orElseThrow().partitions().stream()
                .mapToInt(StageStatistics.Partition::blockCount)
                .sum();
        PartitionSpec.BlockRange range = new PartitionSpec.BlockRange(stageId, 0, blockCount);
        List<Long> sizes = blockSizes.get(range);
        if (sizes == null) {
            return new BlockSizeRequest(List.of(range));
        }
        String message = sizes.size() + " blocks, "
                + sizes.stream().mapToLong(Long::longValue).sum() + " bytes";
        return new PlannerStep(
                step.remainingPlan(),
                step.launchedStages(),
                step.cancelledStageIds(),
                List.of(new Decision("BlockSizes", stageId, message)));
    }

    /** The remaining plan encodes the round index in its root, and the round's stages as shared subplans. */
    private static int getRoundIndex(RemainingPlan remaining) {
        return ((StageRead) remaining.plan().roots().getFirst().child()).stageId();
    }

    private PlannerStep launchRound(
            int roundIndex, int firstId, List<Integer> inputs, QueryProgress progress, List<Integer> cancelled) {
        Round round = rounds.get(roundIndex);
        boolean lastRound = roundIndex == rounds.size() - 1;
        int stageCount = lastRound ? resultCount : round.stages;
        List<Stage> stages = new ArrayList<>();
        TreeMap<Integer, PlanNode> pendingStages = new TreeMap<>();
        for (int index = 0; index < stageCount + (round.unused ? 1 : 0); index++) {
            int firstTask = index % round.stages * round.tasks;
            List<List<TaskInput>> tasks = IntStream.range(firstTask, firstTask + round.tasks)
                    .mapToObj(task -> createTaskInputs(task, round.stages * round.tasks, inputs, progress))
                    .toList();
            String query = index == stageCount ? UNUSED : round.broadcasts ? BROADCAST : "shuffle";
            PlanNode plan = new Union(inputs.stream()
                    .<PlanNode>map(ScriptedPlanner::createStageRead)
                    .toList());
            Sink sink = lastRound
                    ? new ResultSink(index, List.of())
                    : new ShuffleSink(List.of(), Partitioning.roundRobin(round.partitions), 0, 0);
            stages.add(createStage(firstId + index, plan, query, tasks, sink));
            pendingStages.put(firstId + index, createStageRead(firstId + index));
        }
        return new PlannerStep(
                new RemainingPlan(
                        Plan.of(createStageRead(roundIndex), List.of()).withSharedPlans(pendingStages),
                        firstId + stages.size()),
                stages,
                cancelled,
                List.of(new Decision("Round", firstId, "Round " + roundIndex)));
    }

    private static List<TaskInput> createTaskInputs(int task, int tasks, List<Integer> inputs, QueryProgress progress) {
        if (inputs.isEmpty()) {
            return List.of(TaskInput.of(
                    PartitionSpec.SplitRange.of(0, task * ROWS_PER_SCAN_TASK, (task + 1) * ROWS_PER_SCAN_TASK)));
        }
        return inputs.stream()
                .map(input -> {
                    StageStatistics statistics = progress.findStatistics(input).orElseThrow();
                    int partitions = statistics.partitions().size();
                    return TaskInput.of(new PartitionSpec.MapRange(
                            input,
                            0,
                            statistics.mapCount(),
                            partitions * task / tasks,
                            partitions * (task + 1) / tasks));
                })
                .toList();
    }

    @Override
    public Optional<PlannerResponse> replanWithoutBroadcasts(
            RemainingPlan remaining,
            QueryProgress progress,
            Map<PartitionSpec.BlockRange, List<Long>> blockSizes,
            int id) {
        Stage failed = progress.getStage(id);
        if (!getFragmentSql(failed).equals(BROADCAST)) {
            return Optional.empty();
        }
        int newId = remaining.nextStageId();
        TreeMap<Integer, PlanNode> pendingStages =
                new TreeMap<>(remaining.plan().sharedPlans());
        pendingStages.remove(id);
        pendingStages.put(newId, createStageRead(newId));
        return Optional.of(new PlannerStep(
                new RemainingPlan(remaining.plan().withSharedPlans(pendingStages), newId + 1),
                List.of(createStage(
                        newId,
                        failed.plan(),
                        "shuffle",
                        failed.fragments().getFirst().tasks(),
                        failed.sink())),
                List.of(id),
                List.of(new Decision("Shuffled", id, "No broadcast"))));
    }

    @Override
    public List<String> formatPlan(RemainingPlan remaining, QueryProgress progress, boolean isFinal) {
        return List.of("round=" + getRoundIndex(remaining) + " isFinalPlan=" + isFinal);
    }

    private static String getFragmentSql(Stage stage) {
        return stage.fragments().getFirst().query();
    }

    private static StageRead createStageRead(int stage) {
        return new StageRead(stage, List.of(), Partitioning.SINGLE, false, "");
    }

    private static Stage createStage(int id, PlanNode plan, String query, List<List<TaskInput>> tasks, Sink sink) {
        return new Stage(
                id, plan, new Estimate(0, 0, Map.of()), List.of(new Fragment(query, null, List.of(), tasks)), sink);
    }
}
