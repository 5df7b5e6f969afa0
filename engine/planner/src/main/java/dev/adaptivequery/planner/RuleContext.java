package dev.adaptivequery.planner;

import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.estimate.Estimator;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Unary;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.rule.IndexRange;
import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.ScanStatistics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Gives a rule the settings, statistics and estimates of one step, and collects the rule's decisions. */
public final class RuleContext {
    private final PlannerSettings settings;
    private final List<ScanStatistics> scans;
    private final PendingProgress progress;
    private final Map<BlockRange, List<Long>> blockSizes;
    private final Estimator estimator;
    private final Map<Integer, int[]> blockOffsetsByStageId = new HashMap<>();
    private final Set<BlockRange> missingBlockRanges = new LinkedHashSet<>();
    private final List<Decision> decisions = new ArrayList<>();

    /** @param scans indexed by {@link Scan#id} */
    public RuleContext(
            PlannerSettings settings,
            List<ScanStatistics> scans,
            QueryProgress progress,
            Map<BlockRange, List<Long>> blockSizes,
            Plan plan) {
        this.settings = settings;
        this.scans = scans;
        this.progress = new PendingProgress(progress);
        this.blockSizes = blockSizes;
        this.estimator = new Estimator(scans, this.progress, plan);
    }

    public PlannerSettings getSettings() {
        return settings;
    }

    public QueryProgress getProgress() {
        return progress;
    }

    public Estimator getEstimator() {
        return estimator;
    }

    public Estimate getEstimate(PlanNode node) {
        return estimator.getEstimate(node);
    }

    public ScanStatistics getStatistics(Scan scan) {
        return scans.get(scan.id());
    }

    /** The stage must have finished. */
    public StageStatistics getStatistics(StageRead read) {
        return progress.findStatistics(read.stageId()).orElseThrow();
    }

    /** Returns, for each partition index, the sum of {@code metric} over finished, co-partitioned stages. */
    public List<Long> sumByPartition(List<StageRead> reads, ToLongFunction<StageStatistics.Partition> metric) {
        List<StageStatistics> stages = reads.stream().map(this::getStatistics).toList();
        return IntStream.range(0, reads.getFirst().partitioning().partitionCount())
                .mapToObj(index -> stages.stream()
                        .mapToLong(
                                stage -> metric.applyAsLong(stage.partitions().get(index)))
                        .sum())
                .toList();
    }

    /** Returns the blocks that hold {@code partitions} of a finished stage. */
    public BlockRange getBlockRange(StageRead read, IndexRange partitions) {
        int[] offsets = blockOffsetsByStageId.computeIfAbsent(
                read.stageId(), _ -> getStatistics(read).getBlockOffsets());
        return new BlockRange(read.stageId(), offsets[partitions.from()], offsets[partitions.to()]);
    }

    /**
     * Returns the stored bytes of each block in {@code range}, or empty if the planner's caller has not supplied them. In
     * that case the step is discarded, and computed again after a {@link BlockSizeRequest}.
     */
    public Optional<List<Long>> requestBlockSizes(BlockRange range) {
        List<Long> sizes = blockSizes.get(range);
        if (sizes == null) {
            missingBlockRanges.add(range);
        }
        return Optional.ofNullable(sizes);
    }

    List<BlockRange> getMissingBlockRanges() {
        return List.copyOf(missingBlockRanges);
    }

    public boolean isFinished(StageRead read) {
        return progress.findStatistics(read.stageId()).isPresent();
    }

    /** Returns the read of the finished stage whose rows are exactly those of {@code node}, if there is one. */
    public Optional<StageRead> findFinishedStage(PlanNode node) {
        return node.skipProjections() instanceof StageRead read && isFinished(read)
                ? Optional.of(read)
                : Optional.empty();
    }

    /** Returns the ids of the running stages that {@code before} reads and {@code after} does not. */
    public List<Integer> findObsoleteStageIds(Plan before, Plan after) {
        Set<Integer> requiredStageIds = after.findNodes(StageRead.class).stream()
                .map(StageRead::stageId)
                .collect(toSet());
        return before.findNodes(StageRead.class).stream()
                .filter(read -> !isFinished(read) && !requiredStageIds.contains(read.stageId()))
                .map(StageRead::stageId)
                .distinct()
                .toList();
    }

    /** Whether all inputs of the subtree are available, so that it can be launched as a stage. */
    public boolean isReady(PlanNode node) {
        if (node instanceof StageRead read) {
            return isFinished(read);
        }
        return !(node instanceof Exchange || node instanceof SharedRead)
                && node.children().stream().allMatch(this::isReady);
    }

    /** Returns the stored bytes of the subtree's inputs that are partitioned across tasks, not replicated. */
    public double estimateInputBytes(PlanNode node) {
        return switch (node) {
            case Scan scan -> getStatistics(scan).getStoredBytes();
            case StageRead read when isFinished(read) -> getStatistics(read).getStoredBytes();
            case Leaf _, Exchange _ -> getEstimate(node).getStoredBytes();
            case Unary _, Join _, RuntimeFilterNode _, SampledInput _, SetOperation _, SingleTaskQuery _, Union _ ->
                IntStream.range(0, node.children().size())
                        .filter(index -> !node.isChildReplicated(index))
                        .mapToDouble(index -> estimateInputBytes(node.children().get(index)))
                        .sum();
        };
    }

    public double estimateTaskCount(PlanNode node) {
        return node.getDistribution().singlePartition()
                ? 1
                : Math.max(
                        settings.executorCount(),
                        Math.ceil(estimateInputBytes(node) / Math.max(settings.maxPartitionBytes(), Units.MIB)));
    }

    /** Returns the side with fewer estimated bytes, or the right side if they are equal. */
    public Side findSmallerSide(Join join) {
        return getEstimate(join.left()).getBytes() < getEstimate(join.right()).getBytes() ? Side.LEFT : Side.RIGHT;
    }

    /** Registers the stage that {@code builder} returns. Decisions that {@code builder} records get its stage id. */
    public Stage launchStage(Supplier<Stage> builder) {
        int previousDecisionCount = decisions.size();
        Stage stage = builder.get();
        progress.addLaunchedStage(stage);
        decisions
                .subList(previousDecisionCount, decisions.size())
                .replaceAll(decision -> new Decision(decision.rule(), stage.id(), decision.message()));
        return stage;
    }

    public void recordDecision(AdaptiveRule rule, int stageId, String message) {
        recordDecision(rule.name(), stageId, message);
    }

    public void recordDecision(String source, int stageId, String message) {
        decisions.add(new Decision(source, stageId, message));
    }

    public List<Decision> getDecisions() {
        return decisions.stream().distinct().toList();
    }
}
