package dev.adaptivequery.planner.exchange;

import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.cut.ScanAssigner;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.DistinctOn;
import dev.adaptivequery.planner.plan.Distribution;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Lateral;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Rebalance;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.Sort;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.plan.Unnest;
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.planner.rule.CoalescePartitions;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Gives every node its required distribution, with as few exchanges as the available statistics allow. */
public final class ExchangePlacement {
    /** Partial aggregates below this total size are gathered into one partition, to avoid many tiny blocks. */
    private static final double MAX_GATHERED_AGGREGATE_BYTES = Units.MIB / 16.0;

    private final RuleContext context;
    private final PlannerSettings settings;
    private final JoinPlacement joinPlacement;
    private final Set<Integer> singlePartitionSharedIds = new HashSet<>();

    private ExchangePlacement(RuleContext context) {
        this.context = context;
        this.settings = context.getSettings();
        this.joinPlacement = new JoinPlacement(context);
    }

    public static Plan placeExchanges(Plan plan, RuleContext context) {
        ExchangePlacement placement = new ExchangePlacement(context);
        SortedMap<Integer, PlanNode> sharedPlans = new TreeMap<>();
        plan.sharedPlans().forEach((id, tree) -> {
            PlanNode placed = tree.transform(placement::placeNode);
            if (context.getSettings().isAutomatic() && placed.getDistribution().singlePartition()) {
                placement.singlePartitionSharedIds.add(id);
            }
            sharedPlans.put(id, placed);
        });
        return plan.withSharedPlans(sharedPlans).mapResults(placement::placeResult);
    }

    /** Only the ORDER BY of a result can use range partitioning. Any other sort runs in a single task. */
    private PlanNode placeResult(PlanNode node) {
        if (node instanceof Project project) {
            return project.withChild(placeResult(project.child()));
        }
        return node instanceof Sort sort
                ? new SortPlacement(context).placeSort(sort, child -> child.transform(this::placeNode))
                : node.transform(this::placeNode);
    }

    private PlanNode placeNode(PlanNode node) {
        return switch (node) {
            case Scan scan ->
                scan.withSinglePartition(settings.isAutomatic()
                        && ScanAssigner.computeTaskCount(context.getStatistics(scan), settings) == 1);
            case StageRead read ->
                read.withSinglePartition(
                        context.isFinished(read) && CoalescePartitions.fitsInSingleTask(read, context));
            case SharedRead(int id, List<Column> columns, boolean _) ->
                new SharedRead(id, columns, singlePartitionSharedIds.contains(id));
            case Join join -> joinPlacement.placeJoin(join);
            case Aggregate aggregate -> placeAggregate(aggregate);
            case Window window -> window.withChild(ensureColocated(window.child(), window.keys()));
            case DistinctOn distinct -> placeDistinctOn(distinct);
            case Limit limit -> placeLimit(limit);
            case SetOperation operation -> placeSetOperation(operation);
            case Rebalance rebalance -> placeRebalance(rebalance);
            case Sort _, SingleTaskQuery _ -> node.mapChildren(ExchangePlacement::ensureSinglePartition);
            case EmptyRelation _,
                    Exchange _,
                    Filter _,
                    Lateral _,
                    Project _,
                    RuntimeFilterNode _,
                    SampledInput _,
                    TableWrite _,
                    Union _,
                    Unnest _,
                    Values _ -> node;
        };
    }

    /** Adds a gathering exchange, unless the rows are in shuffle storage already, where one task can read them all. */
    static PlanNode ensureSinglePartition(PlanNode node) {
        if (node.getDistribution().singlePartition()) {
            return node;
        }
        if (!readsShuffleStorage(node)) {
            return new Exchange(node, Partitioning.SINGLE);
        }
        return node.transform(descendant -> {
            if (descendant instanceof SharedRead(int id, List<Column> columns, boolean _)) {
                return new SharedRead(id, columns, true);
            }
            return descendant instanceof StageRead read ? read.withSinglePartition(true) : descendant;
        });
    }

    /** Whether {@code node} reads a stage or a shared subplan, with at most projections above the read. */
    static boolean readsShuffleStorage(PlanNode node) {
        PlanNode input = node.skipProjections();
        return input instanceof StageRead || input instanceof SharedRead;
    }

    private PlanNode ensureColocated(PlanNode node, List<Column> keys) {
        if (node.getDistribution().isColocatedOn(keys)) {
            return node;
        }
        return keys.isEmpty()
                ? ensureSinglePartition(node)
                : new Exchange(
                        node, Partitioning.hash(keys, PartitionCount.choosePartitionCount(context, List.of(node))));
    }

    private PlanNode placeDistinctOn(DistinctOn distinct) {
        if (distinct.child().getDistribution().isColocatedOn(distinct.keys())) {
            return distinct;
        }
        DistinctOn partial = new DistinctOn(distinct.child(), distinct.keys(), distinct.order(), true);
        return distinct.withChild(ensureColocated(partial, distinct.keys()));
    }

    private PlanNode placeAggregate(Aggregate aggregate) {
        if (!aggregate.supportsTwoPhases()
                || aggregate.child().getDistribution().isColocatedOn(aggregate.getColocationKeys())) {
            return aggregate.withChild(ensureColocated(aggregate.child(), aggregate.getColocationKeys()));
        }
        List<Column> keys = aggregate.getGroupColumns();
        double partialBytes = context.getEstimate(aggregate).getBytes() * context.estimateTaskCount(aggregate.child());
        // If this estimate is too low, the next step shuffles the gathered groups again.
        boolean fewGroups =
                settings.isAutomatic() && settings.adaptive() && partialBytes < MAX_GATHERED_AGGREGATE_BYTES;
        return aggregate.splitIntoPhases(
                keys.isEmpty() || fewGroups
                        ? Partitioning.SINGLE
                        : Partitioning.hash(keys, PartitionCount.choosePartitionCount(context, List.of(aggregate))));
    }

    private static PlanNode placeLimit(Limit limit) {
        if (limit.child().getDistribution().singlePartition()) {
            return limit;
        }
        Long count = limit.count();
        // A gathering stage below the limit has applied the partial limit already.
        boolean gathered =
                limit.child() instanceof StageRead read && read.partitioning().kind() == Partitioning.Kind.SINGLE;
        if (count == null || count + limit.offset() < 0 || gathered) {
            return limit.withChild(ensureSinglePartition(limit.child()));
        }
        return limit.withChild(
                ensureSinglePartition(new Limit(limit.child(), limit.order(), count + limit.offset(), 0, true)));
    }

    private PlanNode placeSetOperation(SetOperation operation) {
        Distribution distribution = operation.getDistribution();
        if (distribution.singlePartition() || distribution.hashing() != null) {
            return operation;
        }
        List<Column> keys = operation.columns();
        // Reusing the partitioning of a side that is a stage avoids shuffling that side again.
        Partitioning required = operation.children().stream()
                .flatMap(side -> findStagePartitioning(side).stream())
                .filter(partitioning -> partitioning.equals(Partitioning.hash(keys, partitioning.partitionCount())))
                .findFirst()
                .orElseGet(() ->
                        Partitioning.hash(keys, PartitionCount.choosePartitionCount(context, operation.children())));
        return operation.mapChildren(side ->
                findStagePartitioning(side).filter(required::equals).isPresent() ? side : new Exchange(side, required));
    }

    private PlanNode placeRebalance(Rebalance rebalance) {
        PlanNode child = rebalance.child();
        int partitionCount = PartitionCount.choosePartitionCount(context, List.of(child));
        Partitioning required = rebalance.keys().isEmpty()
                ? Partitioning.roundRobin(partitionCount)
                : Partitioning.hash(rebalance.keys(), partitionCount);
        boolean alreadyPartitioned = findStagePartitioning(child)
                .filter(partitioning -> partitioning.kind() == required.kind()
                        && partitioning.keys().equals(required.keys()))
                .isPresent();
        boolean small = settings.isAutomatic()
                && child.getDistribution().singlePartition()
                && context.getEstimate(child).getBytes() < settings.advisoryPartitionBytes();
        return alreadyPartitioned || small ? rebalance : rebalance.withChild(new Exchange(child, required));
    }

    private static Optional<Partitioning> findStagePartitioning(PlanNode node) {
        return node instanceof StageRead read ? Optional.of(read.partitioning()) : Optional.empty();
    }
}
