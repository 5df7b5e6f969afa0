package dev.adaptivequery.planner.estimate;

import dev.adaptivequery.planner.QueryProgress;
import dev.adaptivequery.planner.estimate.Estimate.ColumnEstimate;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.AggregateCall;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.DistinctOn;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Lateral;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.Rebalance;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.Sort;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.plan.Unary;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.plan.Unnest;
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.ScanStatistics;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Estimates the output of plan nodes from the statistics of their leaves. Results are cached by node identity. */
public final class Estimator {
    private static final double ROWS_PER_LIST = 4;
    private static final double JOIN_CONDITION_SELECTIVITY = 0.3;
    private static final double UNBOUNDED = Double.MAX_VALUE;

    private final List<ScanStatistics> scans;
    private final QueryProgress progress;
    private final Plan plan;
    private final IdentityHashMap<PlanNode, Estimate> cache = new IdentityHashMap<>();

    /** @param plan resolves each {@link SharedRead} */
    public Estimator(List<ScanStatistics> scans, QueryProgress progress, Plan plan) {
        this.scans = scans;
        this.progress = progress;
        this.plan = plan;
    }

    public Estimate getEstimate(PlanNode node) {
        Estimate estimate = cache.get(node);
        if (estimate == null) {
            estimate = computeEstimate(node);
            cache.put(node, estimate);
        }
        return estimate;
    }

    /** Returns the fraction of rows whose value in the column {@code filtered} occurs in the column {@code keys}. */
    public static double estimateMatchFraction(ColumnEstimate filtered, ColumnEstimate keys) {
        double domainSize = Math.min(filtered.domainSize(), keys.domainSize());
        return Math.min(1, keys.distinctCount() / Math.min(filtered.distinctCount(), domainSize));
    }

    /** Returns the number of row pairs with equal keys, on which the join evaluates its other conditions. */
    public double estimatePairCount(Join join) {
        double keyCount = Math.max(estimateDistinctKeys(join, Side.LEFT), estimateDistinctKeys(join, Side.RIGHT));
        return getEstimate(join.left()).rowCount() * getEstimate(join.right()).rowCount() / keyCount;
    }

    private Estimate computeEstimate(PlanNode node) {
        return switch (node) {
            case Scan scan -> LeafEstimates.estimateScan(scan, scans.get(scan.id()));
            case StageRead read -> LeafEstimates.estimateStageRead(read, progress);
            case SharedRead read -> getEstimate(plan.getSharedPlan(read));
            case Values values -> inheritColumns(node, values.rowCount(), values.rowCount());
            case EmptyRelation _ -> inheritColumns(node, 0, 0);
            case Join join -> estimateJoin(join);
            case RuntimeFilterNode filter -> estimateRuntimeFilter(filter);
            case Union _ ->
                inheritColumns(
                        node,
                        Math.max(1, sumChildren(node, Estimate::rowCount)),
                        sumChildren(node, Estimate::maxRowCount));
            case SingleTaskQuery _ ->
                inheritColumns(node, Math.max(1, sumChildren(node, Estimate::rowCount)), UNBOUNDED);
            case SampledInput _, SetOperation _ ->
                inheritRowCount(node, getEstimate(node.children().getFirst()));
            case Unary unary -> estimateUnary(unary, getEstimate(unary.child()));
        };
    }

    private Estimate estimateUnary(Unary node, Estimate input) {
        return switch (node) {
            case Project project -> estimateProject(project, input);
            case Filter filter -> inheritColumns(node, input.rowCount() * filter.selectivity(), input.maxRowCount());
            case Aggregate aggregate -> estimateAggregate(aggregate, input);
            case DistinctOn distinct ->
                inheritColumns(node, estimateGroupCount(input, distinct.keys()), input.maxRowCount());
            case Limit limit -> estimateLimit(limit, input);
            case Unnest _, Lateral _ -> inheritColumns(node, input.rowCount() * ROWS_PER_LIST, UNBOUNDED);
            case Exchange _, Rebalance _, Sort _, TableWrite _, Window _ -> inheritRowCount(node, input);
        };
    }

    private double sumChildren(PlanNode node, ToDoubleFunction<Estimate> metric) {
        return node.children().stream()
                .map(this::getEstimate)
                .mapToDouble(metric)
                .sum();
    }

    private Estimate estimateRuntimeFilter(RuntimeFilterNode filter) {
        Estimate input = getEstimate(filter.child());
        ColumnEstimate keys =
                getEstimate(filter.source()).getColumn(filter.key().right());
        double selectivity = estimateMatchFraction(input.getColumn(filter.key().left()), keys);
        return narrowColumns(
                inheritColumns(filter, input.rowCount() * selectivity, input.maxRowCount()),
                Map.of(filter.key().left(), keys));
    }

    private Estimate estimateLimit(Limit limit, Estimate input) {
        Long count = limit.count();
        if (count == null) {
            return inheritRowCount(limit, input);
        }
        double maxRowCount = limit.partial() ? input.maxRowCount() : Math.min(input.maxRowCount(), count);
        return inheritColumns(limit, Math.min(input.rowCount(), count), maxRowCount);
    }

    private static Estimate estimateProject(Project project, Estimate input) {
        Map<String, ColumnEstimate> columns = new LinkedHashMap<>();
        for (Assignment assignment : project.assignments()) {
            List<Column> sources = assignment.expression().columns();
            ColumnEstimate column = estimateComputedColumn(assignment, input, input.rowCount(), 1);
            if (sources.size() == 1) {
                ColumnEstimate source = input.getColumn(sources.getFirst());
                boolean sameType =
                        sources.getFirst().type().equals(assignment.column().type());
                column = sameType ? source : source.scaleWidth(column.width() / Math.max(0.1, source.width()));
            } else if (sources.isEmpty() && assignment.expression().deterministic()) {
                column = column.withUpperBounds(1, 1);
            }
            columns.put(assignment.column().name(), column);
        }
        return new Estimate(input.rowCount(), input.maxRowCount(), columns);
    }

    private Estimate estimateAggregate(Aggregate aggregate, Estimate input) {
        double setCount =
                aggregate.expandsGroupingSets() ? aggregate.groupingSets().size() : 1;
        boolean singleRow = aggregate.getGroupColumns().isEmpty() && aggregate.requiresColocation();
        double maxRowCount = singleRow ? 1 : setCount * Math.max(1, input.maxRowCount());
        Estimate output = inheritColumns(aggregate, estimateGroupCount(input, aggregate.keys()), maxRowCount);
        Map<String, ColumnEstimate> columns = new LinkedHashMap<>(output.columns());
        for (AggregateCall call : aggregate.calls()) {
            // A function without a partial form, such as list(), is assumed to retain every value of its group.
            double rowsPerValue =
                    call.phases() == null ? Math.max(1, input.rowCount() / Math.max(1, output.rowCount())) : 1;
            columns.put(
                    call.column().name(),
                    estimateComputedColumn(
                            call.toAssignment(aggregate.phase()), input, output.rowCount(), rowsPerValue));
        }
        return new Estimate(output.rowCount(), output.maxRowCount(), columns);
    }

    private static ColumnEstimate estimateComputedColumn(
            Assignment assignment, Estimate input, double rowCount, double rowsPerValue) {
        ColumnEstimate unknown = ColumnEstimate.createUnknown(assignment.column(), rowCount);
        double sourceWidth = assignment.expression().columns().stream()
                .mapToDouble(source -> input.getColumn(source).width())
                .sum();
        return assignment.column().hasVariableWidth()
                ? unknown.scaleWidth(Math.max(1, sourceWidth * rowsPerValue / unknown.width()))
                : unknown;
    }

    private Estimate estimateJoin(Join join) {
        Estimate left = getEstimate(join.left());
        Estimate right = getEstimate(join.right());
        boolean boundedByLeft = !join.type().returnsRightColumns() || join.type() == JoinType.SINGLE;
        double rowCount = estimatePairCount(join) * (join.conditions().isEmpty() ? 1 : JOIN_CONDITION_SELECTIVITY);
        double maxRowCount = Math.max(1, left.maxRowCount()) * Math.max(1, right.maxRowCount());
        if (join.type() == JoinType.SEMI) {
            rowCount = left.rowCount()
                    * Math.min(1, estimateDistinctKeys(join, Side.RIGHT) / estimateDistinctKeys(join, Side.LEFT));
        } else if (boundedByLeft || join.type().isAsOf()) {
            rowCount = left.rowCount();
        }
        Map<Column, ColumnEstimate> keyBounds = new HashMap<>();
        for (Side side : Side.values()) {
            if (join.type().discardsUnmatched(side)) {
                Estimate other = getEstimate(join.getChild(side.getOpposite()));
                join.keys()
                        .forEach(key ->
                                keyBounds.put(key.getColumn(side), other.getColumn(key.getColumn(side.getOpposite()))));
            } else {
                Estimate preserved = getEstimate(join.getChild(side));
                rowCount = Math.max(rowCount, preserved.rowCount());
                maxRowCount += preserved.maxRowCount();
            }
        }
        return narrowColumns(
                inheritColumns(join, rowCount, boundedByLeft ? left.maxRowCount() : maxRowCount), keyBounds);
    }

    /** File footers rarely have distinct counts, so a key is also bounded by the domain size of the other side's key. */
    private double estimateDistinctKeys(Join join, Side side) {
        Estimate input = getEstimate(join.getChild(side));
        Estimate other = getEstimate(join.getChild(side.getOpposite()));
        double combinationCount = 1;
        double sourceRowCount = 1;
        for (Join.Key key : join.keys()) {
            ColumnEstimate column = input.getColumn(key.getColumn(side));
            ColumnEstimate otherColumn = other.getColumn(key.getColumn(side.getOpposite()));
            combinationCount *= Math.min(column.distinctCount(), otherColumn.domainSize());
            sourceRowCount = Math.max(sourceRowCount, Math.min(column.sourceRowCount(), otherColumn.sourceRowCount()));
        }
        return Math.max(1, Math.min(Math.min(combinationCount, sourceRowCount), input.rowCount()));
    }

    private static double estimateGroupCount(Estimate input, List<Column> keys) {
        double combinationCount = keys.stream()
                .mapToDouble(key -> input.getColumn(key).distinctCount())
                .reduce(1, (first, second) -> first * second);
        return Math.max(1, Math.min(combinationCount, input.rowCount()));
    }

    private Estimate inheritRowCount(PlanNode node, Estimate input) {
        return inheritColumns(node, input.rowCount(), input.maxRowCount());
    }

    /** Takes each column's estimate from the child in which the column has the most distinct values. */
    private Estimate inheritColumns(PlanNode node, double rowCount, double maxRowCount) {
        Map<String, ColumnEstimate> columns = new LinkedHashMap<>();
        for (Column column : node.columns()) {
            columns.put(
                    column.name(),
                    node.children().stream()
                            .map(this::getEstimate)
                            .filter(child -> child.columns().containsKey(column.name()))
                            .map(child -> child.getColumn(column))
                            .max(Comparator.comparingDouble(ColumnEstimate::distinctCount))
                            .orElseGet(() -> ColumnEstimate.createUnknown(column, rowCount)));
        }
        return new Estimate(rowCount, maxRowCount, columns);
    }

    private static Estimate narrowColumns(Estimate estimate, Map<Column, ColumnEstimate> bounds) {
        Map<String, ColumnEstimate> columns = new LinkedHashMap<>(estimate.columns());
        bounds.forEach((column, bound) -> columns.computeIfPresent(
                column.name(), (_, current) -> current.withUpperBounds(bound.distinctCount(), bound.domainSize())));
        return new Estimate(estimate.rowCount(), estimate.maxRowCount(), columns);
    }
}
