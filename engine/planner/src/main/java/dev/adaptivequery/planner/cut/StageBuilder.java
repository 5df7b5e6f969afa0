package dev.adaptivequery.planner.cut;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.planner.rule.CoalescePartitions;
import dev.adaptivequery.planner.rule.IndexRange;
import dev.adaptivequery.planner.rule.PartitionAssignment;
import dev.adaptivequery.planner.rule.PartitionedRead;
import dev.adaptivequery.planner.rule.SplitSkewedJoin;
import dev.adaptivequery.planner.rule.SpreadDistinct;
import dev.adaptivequery.planner.sql.FragmentSql;
import dev.adaptivequery.planner.stage.Fragment;
import dev.adaptivequery.planner.stage.PartitionSpec.SplitRange;
import dev.adaptivequery.planner.stage.Sink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.TaskInput;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Turns a subtree whose inputs are all available into a stage with its tasks. */
final class StageBuilder {
    private static final double HASH_ENTRY_BYTES = 24;

    /** The factor by which a join's non-broadcast side must be estimated smaller to become the build side. */
    private static final double ESTIMATE_MARGIN = 8;

    private final RuleContext context;
    private final PlanNode plan;
    private final IdentityHashMap<PlanNode, List<String>> labelsByRead = new IdentityHashMap<>();

    StageBuilder(PlanNode plan, RuleContext context) {
        this.plan = plan;
        this.context = context;
    }

    Stage buildStage(int stageId, Sink sink) {
        List<Fragment> fragments =
                splitUnionBranches(plan).stream().map(this::buildFragment).toList();
        if (context.getSettings().adaptive()) {
            SpreadDistinct.reportDistribution(plan, context);
        }
        return new Stage(stageId, annotateReads(plan), context.getEstimate(plan), fragments, sink);
    }

    /** Returns one tree for each branch of the distributed unions, so that a task evaluates only one branch. */
    private static List<PlanNode> splitUnionBranches(PlanNode node) {
        if (node instanceof Leaf
                || node.requiresColocation()
                || node.getDistribution().singlePartition()) {
            return List.of(node);
        }
        if (node instanceof Union(List<PlanNode> branches)) {
            return branches.stream()
                    .flatMap(branch -> splitUnionBranches(Project.selectColumns(branch, node.columns())).stream())
                    .toList();
        }
        int partitionedIndex = node.isChildReplicated(0) ? 1 : 0;
        return splitUnionBranches(node.children().get(partitionedIndex)).stream()
                .map(branch -> node.replaceChild(partitionedIndex, branch))
                .toList();
    }

    private Fragment buildFragment(PlanNode branch) {
        FragmentSql sql = new FragmentSql(this::shouldBuildLeft);
        String query = sql.renderQuery(branch, plan.columns(), false);
        String sampleQuery =
                branch instanceof SampledInput(PlanNode _, PlanNode sample) ? sql.renderReplicatedQuery(sample) : null;
        List<FragmentSql.Source> sources = sql.getSources();
        List<List<TaskInput>> tasks = new ArrayList<>();
        for (List<TaskInput> partitionedInputs : assignInputs(branch, sources)) {
            Iterator<TaskInput> remainingInputs = partitionedInputs.iterator();
            List<TaskInput> taskInputs = new ArrayList<>();
            for (FragmentSql.Source source : sources) {
                taskInputs.add(source.input().replicated() ? createFullInput(source.leaf()) : remainingInputs.next());
            }
            tasks.add(List.copyOf(taskInputs));
        }
        return new Fragment(
                query,
                sampleQuery,
                sources.stream().map(FragmentSql.Source::input).toList(),
                List.copyOf(tasks));
    }

    /** The build side is the one with fewer bytes per task. DuckDB cannot mirror a semi or anti join without keys. */
    private boolean shouldBuildLeft(Join join) {
        Side broadcast = join.strategy().broadcast();
        double taskCount = broadcast == null ? 1 : context.estimateTaskCount(join);
        ToDoubleFunction<Side> bytesPerTask = side -> {
            Estimate estimate = context.getEstimate(join.getChild(side));
            return estimate.rowCount()
                    * (estimate.getRowBytes() + HASH_ENTRY_BYTES)
                    / (side == broadcast ? 1 : taskCount);
        };
        // The size of a broadcast side is known, whereas the other side can be far larger than its estimate.
        double margin = switch (broadcast) {
            case null -> 1;
            case LEFT -> 1 / ESTIMATE_MARGIN;
            case RIGHT -> ESTIMATE_MARGIN;
        };
        return (join.type().returnsRightColumns() || !join.keys().isEmpty())
                && bytesPerTask.applyAsDouble(Side.LEFT) * margin < bytesPerTask.applyAsDouble(Side.RIGHT);
    }

    /** Returns, for each task, its part of every input that is not replicated. */
    private List<List<TaskInput>> assignInputs(PlanNode branch, List<FragmentSql.Source> sources) {
        List<PartitionedRead> reads = PartitionedRead.findAll(branch);
        if (branch.getDistribution().singlePartition()) {
            reads.forEach(read -> recordSingleTaskRead(read.leaf()));
            return List.of(
                    reads.stream().map(read -> createFullInput(read.leaf())).toList());
        }
        if (reads.size() == 1
                && reads.getFirst().leaf() instanceof Scan scan
                && !reads.getFirst().colocated()) {
            boolean pruned = sources.stream()
                    .map(FragmentSql.Source::input)
                    .anyMatch(
                            input -> !input.replicated() && !input.keyQueries().isEmpty());
            return ScanAssigner.assignSplits(scan.id(), context.getStatistics(scan), pruned, context.getSettings())
                    .stream()
                    .map(range -> List.of(TaskInput.of(range)))
                    .toList();
        }
        requireCopartitioned(reads);
        double inputFraction = context.estimateInputBytes(branch) / Math.max(1, context.estimateInputBytes(plan));
        PartitionAssignment assignment = ShuffleAssigner.assignPartitions(branch, reads, inputFraction, context);
        reads.forEach(read -> labelsByRead.put(read.leaf(), assignment.labels()));
        return assignment.getTasks();
    }

    /** Guards against a wrong result: inputs that are assigned to tasks together must have the same partitioning. */
    private static void requireCopartitioned(List<PartitionedRead> reads) {
        List<Partitioning> partitionings = reads.stream()
                .flatMap(read -> read.asStageRead().stream())
                .map(StageRead::partitioning)
                .toList();
        long distinctCount = partitionings.stream()
                .map(partitioning -> List.of(
                        partitioning.kind(),
                        partitioning.partitionCount(),
                        partitioning.keys().stream().map(Column::type).toList()))
                .distinct()
                .count();
        if (partitionings.size() != reads.size()
                || distinctCount != 1
                || (reads.size() > 1 && !reads.stream().allMatch(PartitionedRead::colocated))) {
            throw new IllegalStateException("The inputs of a stage are not co-partitioned: " + partitionings);
        }
    }

    private void recordSingleTaskRead(Leaf leaf) {
        if (leaf instanceof StageRead read
                && read.partitioning().partitionCount() > 1
                && context.getSettings().isEnabled(AdaptiveRule.CoalescePartitions)) {
            CoalescePartitions.reportSingleTask(read, context);
            labelsByRead.put(leaf, List.of("coalesced into one task, which needs no further Exchange"));
        }
    }

    private TaskInput createFullInput(Leaf leaf) {
        return TaskInput.of(
                switch (leaf) {
                    case Scan scan ->
                        SplitRange.of(
                                scan.id(),
                                0,
                                context.getStatistics(scan).splitBytes().size());
                    case StageRead read ->
                        context.getBlockRange(
                                read, new IndexRange(0, read.partitioning().partitionCount()));
                    case EmptyRelation _, SharedRead _, Values _ ->
                        throw new IllegalArgumentException("Not a stored input: " + leaf);
                });
    }

    /** Records how partitions were assigned in the plan nodes, for the plan text. */
    private PlanNode annotateReads(PlanNode node) {
        if (node instanceof StageRead read && labelsByRead.containsKey(read)) {
            return read.withReadDescription(String.join(" and ", getLabels(read)));
        }
        PlanNode annotated = node.mapChildren(this::annotateReads);
        return annotated instanceof Join join && hasSkewedInput(node)
                ? join.withStrategy(join.strategy().withSkew())
                : annotated;
    }

    private boolean hasSkewedInput(PlanNode join) {
        return join.requiresColocation()
                && join.findNodes(StageRead.class).stream()
                        .anyMatch(read -> getLabels(read).contains(SplitSkewedJoin.LABEL));
    }

    private List<String> getLabels(StageRead read) {
        return labelsByRead.getOrDefault(read, List.of());
    }
}
