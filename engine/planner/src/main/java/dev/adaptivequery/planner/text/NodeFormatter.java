package dev.adaptivequery.planner.text;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.DistinctOn;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Lateral;
import dev.adaptivequery.planner.plan.Limit;
import dev.adaptivequery.planner.plan.Partitioning;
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
import dev.adaptivequery.planner.plan.SortKey;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.TableWrite;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.plan.Unnest;
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.planner.plan.Window;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.Locale;

/** Formats a plan node as one line, with Spark's operator name where one exists. */
final class NodeFormatter {
    private NodeFormatter() {}

    static String formatNode(PlanNode node) {
        return switch (node) {
            case Scan scan -> "Scan " + Descriptions.truncateText(scan.table()) + " " + formatColumns(scan.columns());
            case Filter filter ->
                "Filter " + Descriptions.formatExpression(filter.condition().sql());
            case Project project -> "Project " + formatComputed(project.assignments());
            case Join join -> formatJoin(join);
            case Aggregate aggregate -> formatAggregate(aggregate);
            case Exchange exchange -> formatExchange(exchange.partitioning());
            case RuntimeFilterNode filter -> formatRuntimeFilter(filter);
            case Window window -> "Window " + formatComputed(window.assignments());
            case Unnest unnest -> "Generate " + formatComputed(unnest.assignments());
            case Lateral lateral ->
                "Generate [" + Descriptions.formatExpression(lateral.call().sql()) + "]";
            case DistinctOn distinct ->
                "DistinctOn" + (distinct.partial() ? "(partial)" : "") + " keys=" + formatColumns(distinct.keys());
            case Sort sort -> "Sort " + formatSortKeys(sort.order());
            case Limit limit -> formatLimit(limit);
            case SetOperation operation ->
                (operation.kind() == SetOperation.Kind.EXCEPT ? "Except" : "Intersect")
                        + (operation.all() ? " ALL" : "");
            case SingleTaskQuery query -> "OneTask: not distributed because of " + query.reason();
            case EmptyRelation(List<Column> columns) -> "EmptyRelation " + formatColumns(columns);
            case Values values -> "LocalTableScan " + formatColumns(values.columns());
            case TableWrite write ->
                "TableWrite result " + write.resultIndex() + " " + formatColumns(write.resultColumns());
            case SampledInput _ -> "RangeBounds from a sample";
            case Rebalance _ -> "Rebalance";
            case Union _ -> "Union";
            case SharedRead read -> "SharedSubquery " + read.id();
            case StageRead read -> "QueryStage " + read.stageId();
        };
    }

    private static String formatRuntimeFilter(RuntimeFilterNode filter) {
        String effect = !filter.prunesSplits() ? "rows" : filter.filtersRows() ? "files and rows" : "files";
        return "RuntimeFilter on " + effect + " [" + filter.key().left().getLabel() + " IN "
                + filter.key().right().getLabel() + "]";
    }

    private static String formatExchange(Partitioning partitioning) {
        return switch (partitioning.kind()) {
            case SINGLE -> "Exchange SinglePartition";
            case BROADCAST -> "BroadcastExchange";
            case HASH ->
                "Exchange hashpartitioning(" + Descriptions.truncateText(Column.joinLabels(partitioning.keys())) + ", "
                        + partitioning.partitionCount() + ")"
                        + (partitioning.nullsScattered() ? " NULL keys scattered" : "");
            case RANGE ->
                "Exchange rangepartitioning(" + formatSortKeys(partitioning.order()) + ", "
                        + partitioning.partitionCount() + ")";
            case ROUND_ROBIN -> "Exchange RoundRobinPartitioning(" + partitioning.partitionCount() + ")";
        };
    }

    private static String formatJoin(Join join) {
        Side build = join.strategy().broadcast();
        String name = build == null
                ? "ShuffledHashJoin" + (join.strategy().skewed() ? "(skew=true)" : "")
                : join.keys().isEmpty() ? "BroadcastNestedLoopJoin" : "BroadcastHashJoin";
        String type = switch (join.type()) {
            case INNER -> join.getExpressions().isEmpty() ? "Cross" : "Inner";
            case LEFT -> "LeftOuter";
            case RIGHT -> "RightOuter";
            case FULL -> "FullOuter";
            case SEMI -> "LeftSemi";
            case ANTI -> "LeftAnti";
            case MARK -> "ExistenceJoin";
            case SINGLE -> "LeftSingle";
            case ASOF_INNER, ASOF_LEFT, ASOF_SEMI, ASOF_ANTI -> join.type().getSql();
        };
        return name
                + (join.keys().isEmpty() ? " " : " [" + Descriptions.formatJoinKeys(join) + "], ")
                + type
                + (build == null ? "" : build == Side.LEFT ? ", BuildLeft" : ", BuildRight")
                + (join.conditions().isEmpty()
                        ? ""
                        : ", "
                                + Descriptions.formatExpression(
                                        Expression.and(join.conditions()).sql()));
    }

    private static String formatAggregate(Aggregate aggregate) {
        String phase = aggregate.phase() == Aggregate.Phase.COMPLETE
                ? ""
                : "(" + aggregate.phase().name().toLowerCase(Locale.ROOT) + ")";
        String sets = aggregate.expandsGroupingSets()
                ? ", " + Units.formatCount(aggregate.groupingSets().size(), "grouping set")
                : "";
        return "HashAggregate" + phase + " keys=" + formatColumns(aggregate.keys()) + ", functions="
                + formatComputed(aggregate.calls().stream()
                        .map(call -> call.toAssignment(Aggregate.Phase.COMPLETE))
                        .toList())
                + sets;
    }

    private static String formatLimit(Limit limit) {
        String name = limit.order().isEmpty() ? "Limit" : "TopN";
        return name + (limit.partial() ? "(partial)" : "") + " " + (limit.count() == null ? "all" : limit.count())
                + (limit.offset() == 0 ? "" : " offset " + limit.offset())
                + (limit.order().isEmpty() ? "" : " " + formatSortKeys(limit.order()));
    }

    private static String formatColumns(List<Column> columns) {
        return "[" + Descriptions.truncateText(Column.joinLabels(columns)) + "]";
    }

    private static String formatComputed(List<Assignment> assignments) {
        return "["
                + Descriptions.formatExpression(assignments.stream()
                        .filter(assignment -> !assignment.isIdentity())
                        .map(NodeFormatter::formatComputed)
                        .collect(joining(", ")))
                + "]";
    }

    /** Shows the finalization of an aggregate state, as for an average, under the label of the user's call. */
    private static String formatComputed(Assignment assignment) {
        return assignment.expression().sql().contains("to_aggregate_state")
                ? assignment.column().getLabel()
                : assignment.expression().sql();
    }

    private static String formatSortKeys(List<SortKey> order) {
        return "["
                + Descriptions.truncateText(order.stream()
                        .map(key -> key.column().getLabel() + (key.descending() ? " DESC" : ""))
                        .collect(joining(", ")))
                + "]";
    }
}
