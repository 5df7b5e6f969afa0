package dev.adaptivequery.planner.cut;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RemainingPlan;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.rule.ScatterNullKeys;
import dev.adaptivequery.planner.rule.SkewedJoinShuffle;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.Sink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.text.Units;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Launches a stage for each exchange and each result whose inputs are available, unless a join defers it. */
public final class StageCutter {
    /** A stage with at most this much input is not deferred for a join's first side, since that could save little. */
    private static final long MAX_UNDEFERRED_BYTES = 16 * Units.MIB;

    private static final long MAX_BLOCK_BYTES = 8 * Units.MIB;

    private final RuleContext context;
    private final List<Stage> launchedStages = new ArrayList<>();
    private final Map<Integer, StageRead> readsBySharedId = new HashMap<>();
    private int nextStageId;

    public record Cut(RemainingPlan remaining, List<Stage> launchedStages) {}

    private StageCutter(RuleContext context, int nextStageId) {
        this.context = context;
        this.nextStageId = nextStageId;
    }

    public static Cut cutStages(RemainingPlan remaining, RuleContext context) {
        StageCutter cutter = new StageCutter(context, remaining.nextStageId());
        SortedMap<Integer, PlanNode> sharedPlans = new TreeMap<>();
        remaining.plan().sharedPlans().forEach((id, tree) -> {
            PlanNode remainder = cutter.cutFragment(tree, false);
            if (context.isReady(remainder)) {
                cutter.readsBySharedId.put(id, cutter.launchShuffleStage(remainder, Partitioning.SINGLE));
            } else {
                sharedPlans.put(id, remainder);
            }
        });
        List<TableWrite> roots =
                remaining.plan().roots().stream().map(cutter::cutRoot).toList();
        return new Cut(
                new RemainingPlan(new Plan(roots, sharedPlans), cutter.nextStageId),
                List.copyOf(cutter.launchedStages));
    }

    private TableWrite cutRoot(TableWrite root) {
        PlanNode remainder = cutFragment(root.child(), false);
        return root.withChild(
                context.isReady(remainder)
                        ? launchStage(
                                remainder,
                                new ResultSink(root.resultIndex(), root.resultColumns()),
                                Partitioning.SINGLE)
                        : remainder);
    }

    /** Cuts the exchanges below the root of a stage. If there are none, a skewed join can require an additional one. */
    private PlanNode cutFragment(PlanNode fragmentRoot, boolean deferred) {
        PlanNode remainder = cutExchanges(fragmentRoot, deferred, false);
        if (!deferred
                && context.isReady(remainder)
                && context.getSettings().isEnabled(AdaptiveRule.SplitSkewedJoin)
                && !remainder.getDistribution().singlePartition()) {
            return cutExchanges(SkewedJoinShuffle.addShuffles(remainder, context), false, false);
        }
        return remainder;
    }

    /**
     * @param deferred whether an ancestor join waits for its other side
     * @param directlyDeferred whether {@code node} is the exchange that this join may not need
     */
    private PlanNode cutExchanges(PlanNode node, boolean deferred, boolean directlyDeferred) {
        if (node instanceof SharedRead read && readsBySharedId.containsKey(read.id())) {
            return readsBySharedId.get(read.id()).withSinglePartition(read.singlePartition());
        }
        if (node instanceof Exchange(PlanNode input, Partitioning partitioning)) {
            PlanNode child = cutFragment(input, deferred);
            boolean launchable = context.isReady(child) && !directlyDeferred && (!deferred || isSmallInput(child));
            return launchable ? launchShuffleStage(child, partitioning) : new Exchange(child, partitioning);
        }
        if (node instanceof Join join) {
            Side first = join.strategy().first();
            if (first != null && !context.isReady(join.getChild(first))) {
                PlanNode firstInput = cutExchanges(join.getChild(first), deferred, false);
                PlanNode other = join.getChild(first.getOpposite());
                return join.withSide(first, firstInput)
                        .withSide(first.getOpposite(), cutExchanges(other, true, other instanceof Exchange));
            }
        }
        return node.mapChildren(child -> cutExchanges(child, deferred, false));
    }

    private boolean isSmallInput(PlanNode node) {
        return context.getSettings().isAutomatic() && context.estimateInputBytes(node) <= MAX_UNDEFERRED_BYTES;
    }

    private StageRead launchShuffleStage(PlanNode plan, Partitioning partitioning) {
        ShuffleSink sink = new ShuffleSink(
                plan.columns(),
                partitioning,
                Math.min(MAX_BLOCK_BYTES, context.getSettings().advisoryPartitionBytes()),
                (long) Math.ceil(context.getEstimate(plan).getRowBytes()));
        StageRead read = launchStage(plan, sink, partitioning);
        if (partitioning.nullsScattered()) {
            ScatterNullKeys.reportScattering(read.stageId(), plan, partitioning, context);
        }
        return read;
    }

    private StageRead launchStage(PlanNode plan, Sink sink, Partitioning partitioning) {
        Stage stage = context.launchStage(() -> new StageBuilder(plan, context).buildStage(nextStageId++, sink));
        launchedStages.add(stage);
        boolean singlePartition =
                new Exchange(plan, partitioning).getDistribution().singlePartition();
        return new StageRead(stage.id(), plan.columns(), partitioning, singlePartition, "");
    }
}
