package dev.adaptivequery.planner.exchange;

import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.Sort;
import dev.adaptivequery.planner.plan.SortKey;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Distributes the result's ORDER BY: one task for a small result, and ranges for a large one. */
public final class SortPlacement {
    private static final int SAMPLES_PER_PARTITION = 500;

    private final RuleContext context;

    SortPlacement(RuleContext context) {
        this.context = context;
    }

    /**
     * Turns the input of a result's sort into a shared subplan if it cannot be evaluated twice. A range exchange reads
     * its input a second time for the sample, and without adaptive execution no later step can materialize it.
     */
    public static Plan shareSortInputs(Plan plan, RuleContext context) {
        SortedMap<Integer, PlanNode> sharedPlans = new TreeMap<>(plan.sharedPlans());
        Plan rewritten = plan.mapResults(tree -> {
            if (!(tree.skipProjections() instanceof Sort(PlanNode input, List<SortKey> order))
                    || input.isReevaluable()
                    || new SortPlacement(context).fitsInSingleTask(input)) {
                return tree;
            }
            int id = sharedPlans.isEmpty() ? 1 : sharedPlans.lastKey() + 1;
            sharedPlans.put(id, input);
            return replaceSort(tree, new Sort(new SharedRead(id, input.columns(), false), order));
        });
        return rewritten.withSharedPlans(sharedPlans);
    }

    private static PlanNode replaceSort(PlanNode node, PlanNode sort) {
        return node instanceof Sort ? sort : node.mapChildren(child -> replaceSort(child, sort));
    }

    PlanNode placeSort(Sort sort, UnaryOperator<PlanNode> placeChild) {
        PlanNode child = placeChild.apply(sort.child());
        if (child.getDistribution().rangePartitioned()) {
            return sort.withChild(child);
        }
        if (child instanceof SampledInput(PlanNode input, PlanNode sample)) {
            return addRangeExchange(sort, input, sample);
        }
        boolean unmeasured = context.getSettings().adaptive() && !context.isReady(child);
        if (child.getDistribution().singlePartition()
                || fitsInSingleTask(child)
                || !child.isReevaluable()
                || unmeasured) {
            return sort.withChild(ExchangePlacement.ensureSinglePartition(child));
        }
        double sampleRowCount =
                (double) SAMPLES_PER_PARTITION * PartitionCount.choosePartitionCount(context, List.of(child));
        double sampleFraction = Math.min(
                1, sampleRowCount / Math.max(1, context.getEstimate(child).rowCount()));
        PlanNode keys = Project.selectColumns(
                child, SortKey.getColumns(sort.order()).stream().distinct().toList());
        return addRangeExchange(
                sort,
                child,
                new Filter(keys, new Expression("random() < " + sampleFraction, List.of(), false), sampleFraction));
    }

    private boolean fitsInSingleTask(PlanNode child) {
        Estimate estimate = context.getEstimate(child);
        return estimate.maxRowCount() <= 1
                || (context.getSettings().getFixedPartitionCount() == null
                        && estimate.getMaxBytes() <= context.getSettings().advisoryPartitionBytes());
    }

    private PlanNode addRangeExchange(Sort sort, PlanNode input, PlanNode sample) {
        PlanNode gathered = sample.isReevaluable() ? sample : new Exchange(sample, Partitioning.BROADCAST);
        return sort.withChild(new Exchange(
                new SampledInput(input, gathered),
                Partitioning.range(sort.order(), PartitionCount.choosePartitionCount(context, List.of(input)))));
    }
}
