package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.estimate.Estimator;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Unary;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.ScanStatistics;
import dev.adaptivequery.types.ScanStatistics.ColumnStatistics;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Pushes the runtime filter for one join key down the filtered side, and inserts it wherever it saves work. */
final class RuntimeFilterPushdown {
    /** The maximum estimated fraction of rows that pass a filter. */
    private static final double MAX_SELECTIVITY = 0.5;

    /** The signed integer types, by ascending width. */
    private static final List<Type> INTEGER_TYPES = List.of(
            PrimitiveType.TINYINT,
            PrimitiveType.SMALLINT,
            PrimitiveType.INTEGER,
            PrimitiveType.BIGINT,
            PrimitiveType.HUGEINT);

    private final RuleContext context;
    private final PlanNode source;
    private final Column sourceKey;
    private final boolean nullMatchesNull;
    private final List<String> effects = new ArrayList<>();

    RuntimeFilterPushdown(Join join, Side sourceSide, Join.Key key, RuleContext context) {
        this.context = context;
        this.source = join.getChild(sourceSide).skipExchange();
        this.sourceKey = key.getColumn(sourceSide);
        this.nullMatchesNull = key.nullMatchesNull();
    }

    /** Returns a description of each filter that has been inserted. */
    List<String> getEffects() {
        return effects;
    }

    /** @param belowShuffle whether the rows of {@code node} pass a shuffle or an aggregate before they reach the join */
    PlanNode pushFilter(PlanNode node, Column column, boolean belowShuffle) {
        return switch (node) {
            case Project project ->
                project.findExpression(column)
                        .flatMap(expression -> findSourceColumn(expression, column))
                        .map(sourceColumn -> project.withChild(pushFilter(project.child(), sourceColumn, belowShuffle)))
                        .orElseGet(() -> insertFilter(node, column, belowShuffle));
            case Exchange(PlanNode child, Partitioning partitioning) ->
                new Exchange(pushFilter(child, column, true), partitioning);
            case RuntimeFilterNode _ when estimateSelectivity(node, column) > MAX_SELECTIVITY -> node;
            case Filter _, RuntimeFilterNode _ ->
                node.replaceChild(0, pushFilter(node.children().getFirst(), column, belowShuffle));
            case Union _ -> node.mapChildren(branch -> pushFilter(branch, column, belowShuffle));
            case Aggregate aggregate
            when aggregate.groupingSets().isEmpty() && aggregate.keys().contains(column) ->
                aggregate.withChild(pushFilter(
                        aggregate.child(), column, belowShuffle || aggregate.phase() != Aggregate.Phase.FINAL));
            case Join join -> pushIntoJoin(join, column, belowShuffle);
            case Leaf _, Unary _, SampledInput _, SetOperation _, SingleTaskQuery _ ->
                insertFilter(node, column, belowShuffle);
        };
    }

    private PlanNode pushIntoJoin(Join join, Column column, boolean belowShuffle) {
        for (Side side : Side.values()) {
            if (canPushInto(join.type(), side) && join.getChild(side).columns().contains(column)) {
                Side other = side.getOpposite();
                Join filtered = join.withSide(side, pushFilter(join.getChild(side), column, belowShuffle));
                return join.getPartitioningKeys().stream()
                        .filter(key -> key.getColumn(side).equals(column)
                                && join.type().discardsUnmatched(other))
                        .findFirst()
                        .map(key -> filtered.withSide(
                                other, pushFilter(join.getChild(other), key.getColumn(other), belowShuffle)))
                        .orElse(filtered);
            }
        }
        return insertFilter(join, column, belowShuffle);
    }

    /** Removing a row from a NULL-padded side creates a padded row; from an ASOF join's right side, a different match. */
    private static boolean canPushInto(JoinType type, Side side) {
        return switch (side) {
            case LEFT -> !type.isNullPadded(side);
            case RIGHT -> type == JoinType.INNER || type == JoinType.RIGHT;
        };
    }

    private double estimateSelectivity(PlanNode node, Column column) {
        return Estimator.estimateMatchFraction(
                context.getEstimate(node).getColumn(column),
                context.getEstimate(source).getColumn(sourceKey));
    }

    /** Returns the input column that {@code expression} returns unchanged or casts to a wider integer type. */
    private static Optional<Column> findSourceColumn(Expression expression, Column result) {
        return expression
                .asColumnReference()
                .or(() -> expression.columns().stream()
                        .filter(column ->
                                expression.sql().equals("CAST(" + column.toSql() + " AS " + result.type() + ")"))
                        .filter(column -> INTEGER_TYPES.contains(column.type())
                                && INTEGER_TYPES.indexOf(result.type()) > INTEGER_TYPES.indexOf(column.type()))
                        .findFirst());
    }

    private PlanNode insertFilter(PlanNode node, Column column, boolean belowShuffle) {
        Estimate keys = context.getEstimate(source);
        double rowCount = context.getEstimate(node).rowCount();
        double selectivity = estimateSelectivity(node, column);
        boolean sameType = column.type().equals(sourceKey.type());
        if (selectivity > MAX_SELECTIVITY
                || keys.getBytes() > context.getSettings().getMaxBroadcastBytes()
                || node.getDistribution().singlePartition()
                || isFilteredCopy(node)
                || (!sameType && nullMatchesNull)) {
            return node;
        }
        // Every task builds a hash table of the keys, which must cost less than the rows that the filter removes.
        boolean filtersRows =
                belowShuffle && keys.rowCount() * context.estimateTaskCount(node) < rowCount * (1 - selectivity);
        boolean prunesSplits = !nullMatchesNull && node instanceof Scan scan && isClustered(scan, column);
        if (!filtersRows && !prunesSplits) {
            return node;
        }
        effects.add("in %s, %s. About %s of its %s should remain; a filter must leave at most %s."
                .formatted(
                        Descriptions.describeTables(node, context.getProgress()),
                        describeAction(filtersRows, prunesSplits),
                        Units.formatPercent(selectivity),
                        Units.formatCount(rowCount, "row"),
                        Units.formatPercent(MAX_SELECTIVITY)));
        // The key is renamed, because the join above reads the same source column.
        Column renamedKey = new Column("keys of " + sourceKey.name(), column.type());
        String keySql = sameType ? sourceKey.toSql() : "TRY_CAST(" + sourceKey.toSql() + " AS " + column.type() + ")";
        PlanNode renamedSource = new Project(
                source, List.of(new Assignment(renamedKey, new Expression(keySql, List.of(sourceKey), true))));
        return new RuntimeFilterNode(
                node, renamedSource, new Join.Key(column, renamedKey, nullMatchesNull), filtersRows, prunesSplits);
    }

    private static String describeAction(boolean filtersRows, boolean prunesSplits) {
        return prunesSplits
                ? "directories and row groups without them are not fetched"
                        + (filtersRows ? ", and other rows are dropped early" : "")
                : "other rows are dropped before they are shuffled or grouped";
    }

    /** Estimates may not reflect an applied filter, so without this check every step could filter the same rows again. */
    private boolean isFilteredCopy(PlanNode node) {
        if (!(node instanceof StageRead read)) {
            return false;
        }
        PlanNode stagePlan = context.getProgress().getStage(read.stageId()).plan();
        return stagePlan.isReevaluable()
                && stagePlan.findNodes(RuntimeFilterNode.class).stream()
                        .anyMatch(filter -> filter.child().skipProjections() instanceof StageRead);
    }

    private boolean isClustered(Scan scan, Column column) {
        ScanStatistics table = context.getStatistics(scan);
        ColumnStatistics statistics = table.columns().get(scan.getSourceName(column));
        return statistics != null
                && statistics.clustered()
                && table.splitBytes().size() > 1;
    }
}
