package dev.adaptivequery.planner;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs the planner on synthetic stage statistics. Sizes are in MiB. */
public final class PlannerSimulation implements QueryProgress {
    public static final long ROW_BYTES = 16;

    private final Planner planner;
    private final SortedMap<Integer, Stage> stages = new TreeMap<>();
    private final Map<Integer, List<List<Long>>> blocks = new HashMap<>();
    private final List<Decision> decisions = new ArrayList<>();
    private final List<BlockRange> requestedRanges = new ArrayList<>();
    private PlannerStep step;

    public PlannerSimulation(PlanNode root, PlannerSettings settings, ScanStatistics... scans) {
        this(Plan.of(root, root.columns()), 1, settings, scans);
    }

    public PlannerSimulation(Plan plan, int firstStageId, PlannerSettings settings, ScanStatistics... scans) {
        planner = Planner.of(new ImportedQuery(plan, List.of(scans), List.of()), settings);
        applyStep(planner.planFirstStep(firstStageId));
    }

    /** Spark's defaults on one executor, with the given partitions, threshold and rules. */
    public static PlannerSettings createSettings(Integer partitionCount, Long threshold, AdaptiveRule... rules) {
        return createSettingsForExecutors(1, partitionCount, threshold, rules);
    }

    public static PlannerSettings createSettingsForExecutors(
            int executorCount, Integer partitionCount, Long threshold, AdaptiveRule... rules) {
        return new PlannerSettings(
                true,
                Set.of(rules),
                executorCount,
                mib(4096),
                mib(128),
                partitionCount,
                threshold,
                mib(64),
                new PlannerSettings.Coalescing(true, mib(1), null),
                new PlannerSettings.Skew(5, mib(256), false));
    }

    public static long mib(double amount) {
        return (long) (amount * Units.MIB);
    }

    public static List<Long> parseSizes(String amounts) {
        return Arrays.stream(amounts.split(" +"))
                .map(amount -> mib(Double.parseDouble(amount)))
                .toList();
    }

    public static Column createKeyColumn(String table) {
        return new Column(table + "_key#1", "BIGINT");
    }

    public static Scan createScan(int id, String table) {
        return new Scan(
                id,
                table,
                List.of(createKeyColumn(table), new Column(table + "_value#2", "BIGINT")),
                List.of("key", "value"),
                false,
                false);
    }

    public static ScanStatistics createTableStatistics(int sizeMib) {
        return new ScanStatistics(mib(sizeMib) / ROW_BYTES, Collections.nCopies(sizeMib, mib(1)), Map.of());
    }

    /** Statistics of a table in four splits. Both of its columns have {@code distinctCount} values of 8 bytes. */
    public static ScanStatistics createKeyedTable(long rowCount, long distinctCount, boolean clustered) {
        ColumnStatistics column = new ColumnStatistics(8, distinctCount, 0, clustered);
        return new ScanStatistics(
                rowCount, Collections.nCopies(4, rowCount * ROW_BYTES / 4), Map.of("key", column, "value", column));
    }

    public static PlanNode addFilter(Scan scan) {
        return new Filter(
                scan,
                new Expression(
                        scan.columns().get(1).toSql() + " > 0",
                        List.of(scan.columns().get(1)),
                        true),
                0.5);
    }

    public static Join createJoin(JoinType type, PlanNode left, PlanNode right) {
        return new Join(
                1,
                type,
                left,
                right,
                List.of(new Join.Key(left.columns().getFirst(), right.columns().getFirst(), type == JoinType.MARK)),
                List.of(),
                type == JoinType.MARK ? new Column("mark#9", "BOOLEAN") : null,
                Join.Strategy.UNPLANNED);
    }

    /** @param partitions sizes in MiB; a space separates partitions, and a plus sign the blocks of one partition */
    public PlannerSimulation finishStage(String table, String partitions) {
        return recordBlocks(
                getRunningStage(table),
                Arrays.stream(partitions.split(" "))
                        .map(partition -> parseSizes(partition.replace('+', ' ')))
                        .toList());
    }

    /** Finishes a stage with {@code rowCount} rows, distributed evenly across its partitions. */
    public PlannerSimulation finishStageWithRowCount(String table, long rowCount) {
        Stage stage = getRunningStage(table);
        int partitionCount = stage.getPartitionCount();
        return recordBlocks(stage, Collections.nCopies(partitionCount, List.of(rowCount * ROW_BYTES / partitionCount)));
    }

    private PlannerSimulation recordBlocks(Stage stage, List<List<Long>> blockSizesByPartition) {
        blocks.put(stage.id(), blockSizesByPartition);
        applyStep(resolveStep(blockSizes -> planner.planNextStep(step.remainingPlan(), this, blockSizes)));
        return this;
    }

    public boolean failWithOutOfMemory(Stage stage) {
        Optional<PlannerResponse> next =
                planner.replanWithoutBroadcasts(step.remainingPlan(), this, Map.of(), stage.id());
        next.map(PlannerStep.class::cast).ifPresent(this::applyStep);
        return next.isPresent();
    }

    public Stage getRunningStage(String table) {
        return stages.values().stream()
                .filter(stage -> !blocks.containsKey(stage.id())
                        && stage.plan().findNodes(Scan.class).stream()
                                .anyMatch(scan -> scan.table().equals(table)))
                .reduce((_, later) -> later)
                .orElseThrow(() -> new AssertionError("No stage is scanning " + table + " in\n" + formatPlan()));
    }

    public PlannerStep getLastStep() {
        return step;
    }

    public Stage getLastStage() {
        return stages.lastEntry().getValue();
    }

    /** The last stage's tasks, each as the block ranges that it reads of its inputs. */
    public List<String> formatTasks() {
        return IntStream.range(0, getLastStage().getTaskCount())
                .mapToObj(task -> getLastStage().getTask(task).taskInputs().stream()
                        .map(input -> (PartitionSpec.BlockRange) input.partitionSpec())
                        .map(range -> range.from() + "-" + range.to())
                        .collect(joining(" ")))
                .toList();
    }

    public List<String> getDecisionMessages(AdaptiveRule rule) {
        assertThat(decisions).noneMatch(decision -> decision.message().startsWith("Failed"));
        return decisions.stream()
                .filter(decision -> decision.rule().equals(rule.name()))
                .map(Decision::message)
                .toList();
    }

    public String formatPlan() {
        return String.join("\n", planner.formatPlan(step.remainingPlan(), this, false));
    }

    /** Returns the ranges of all block size requests so far. */
    public List<BlockRange> getRequestedRanges() {
        return requestedRanges;
    }

    /** Answers at most one block size request, so a test fails if the planner makes a second one. */
    private PlannerStep resolveStep(Function<Map<BlockRange, List<Long>>, PlannerResponse> planStep) {
        return switch (planStep.apply(Map.of())) {
            case PlannerStep next -> next;
            case BlockSizeRequest(List<BlockRange> ranges) -> {
                requestedRanges.addAll(ranges);
                yield (PlannerStep) planStep.apply(
                        ranges.stream().collect(Collectors.toMap(Function.identity(), this::getBlockSizes)));
            }
        };
    }

    private void applyStep(PlannerStep next) {
        step = next;
        next.launchedStages().forEach(stage -> stages.put(stage.id(), stage));
        decisions.addAll(next.decisions());
    }

    @Override
    public Stage getStage(int id) {
        return stages.get(id);
    }

    @Override
    public Optional<StageStatistics> findStatistics(int stage) {
        return Optional.ofNullable(blocks.get(stage))
                .map(partitions -> new StageStatistics(
                        stages.get(stage).getTaskCount(),
                        partitions.stream()
                                .map(sizes -> {
                                    long bytes = sizes.stream()
                                            .mapToLong(Long::longValue)
                                            .sum();
                                    return new StageStatistics.Partition(bytes / ROW_BYTES, bytes, bytes, sizes.size());
                                })
                                .toList(),
                        List.of()));
    }

    private List<Long> getBlockSizes(BlockRange range) {
        return blocks.get(range.stageId()).stream()
                .flatMap(List::stream)
                .toList()
                .subList(range.from(), range.to());
    }
}
