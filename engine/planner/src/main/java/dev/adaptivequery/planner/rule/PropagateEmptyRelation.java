package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.Assignment;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Expression;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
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
import dev.adaptivequery.planner.plan.Values;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Replaces a stage that wrote no rows, and each operator that is empty as a consequence, by an empty relation. */
public final class PropagateEmptyRelation implements PlanRule {
    @Override
    public Plan apply(Plan plan, RuleContext context) {
        Set<Integer> emptySharedIds = new HashSet<>();
        UnaryOperator<PlanNode> simplifyTree =
                tree -> tree.transform(node -> simplifyNode(node, emptySharedIds, context));
        SortedMap<Integer, PlanNode> sharedPlans = new TreeMap<>();
        plan.sharedPlans().forEach((id, tree) -> {
            PlanNode simplified = simplifyTree.apply(tree);
            sharedPlans.put(id, simplified);
            if (isEmpty(simplified)) {
                emptySharedIds.add(id);
            }
        });
        Plan rewritten =
                plan.withSharedPlans(sharedPlans).mapResults(simplifyTree).removeUnusedSharedPlans();
        reportEmptyStages(plan, rewritten, context);
        return rewritten;
    }

    private static PlanNode simplifyNode(PlanNode node, Set<Integer> emptySharedIds, RuleContext context) {
        return switch (node) {
            case Join join -> simplifyJoin(join, context);
            case Union union -> removeEmptyBranches(union);
            case SharedRead read -> replaceIfEmpty(node, emptySharedIds.contains(read.id()));
            case StageRead read -> replaceIfEmpty(node, isEmptyStage(read, context));
            case Scan scan ->
                replaceIfEmpty(node, context.getStatistics(scan).splitBytes().isEmpty());
            case Aggregate aggregate -> replaceIfEmpty(node, isEmpty(aggregate.child()) && !aggregate.hasGrandTotal());
            case Unary unary -> replaceIfEmpty(node, isEmpty(unary.child()));
            case SampledInput(PlanNode child, PlanNode _) -> replaceIfEmpty(node, isEmpty(child));
            case RuntimeFilterNode filter -> replaceIfEmpty(node, isEmpty(filter.child()) || isEmpty(filter.source()));
            case SetOperation(SetOperation.Kind kind, boolean _, PlanNode left, PlanNode right) ->
                replaceIfEmpty(node, isEmpty(left) || (kind == SetOperation.Kind.INTERSECT && isEmpty(right)));
            case EmptyRelation _, Values _, SingleTaskQuery _ -> node;
        };
    }

    private static boolean isEmpty(PlanNode node) {
        return node instanceof EmptyRelation;
    }

    private static PlanNode replaceIfEmpty(PlanNode node, boolean empty) {
        return empty ? new EmptyRelation(node.columns()) : node;
    }

    private static PlanNode removeEmptyBranches(Union union) {
        List<PlanNode> branches =
                union.children().stream().filter(branch -> !isEmpty(branch)).toList();
        return branches.isEmpty()
                ? new EmptyRelation(union.columns())
                : Project.selectColumns(
                        branches.size() == 1 ? branches.getFirst() : new Union(branches), union.columns());
    }

    private static PlanNode simplifyJoin(Join join, RuleContext context) {
        for (Side side : Side.values()) {
            if (!isEmpty(join.getChild(side))) {
                continue;
            }
            PlanNode other = join.getChild(side.getOpposite());
            if (join.type().discardsUnmatched(side.getOpposite()) || isEmpty(other)) {
                return new EmptyRelation(join.columns());
            }
            if (join.type() != JoinType.MARK) {
                return padWithNulls(other, join.columns());
            }
        }
        boolean everyRowMatches = context.findFinishedStage(join.right()).isPresent()
                && join.getExpressions().isEmpty();
        if (everyRowMatches && join.type() == JoinType.SEMI) {
            return join.left();
        }
        return replaceIfEmpty(join, everyRowMatches && join.type() == JoinType.ANTI);
    }

    private static PlanNode padWithNulls(PlanNode node, List<Column> columns) {
        List<Column> availableColumns = node.columns();
        return new Project(
                node,
                columns.stream()
                        .map(column -> availableColumns.contains(column)
                                ? Assignment.identity(column)
                                : new Assignment(column, Expression.nullOf(column.type())))
                        .toList());
    }

    /** Excludes a stage that only partitions an empty relation: replacing it would launch it again in every step. */
    private static boolean isEmptyStage(StageRead read, RuleContext context) {
        return context.isFinished(read)
                && context.getStatistics(read).getRowCount() == 0
                && !isEmpty(
                        context.getProgress().getStage(read.stageId()).plan().skipProjections());
    }

    private static void reportEmptyStages(Plan before, Plan after, RuleContext context) {
        List<StageRead> emptyStages = before.findNodes(StageRead.class).stream()
                .filter(read -> isEmptyStage(read, context))
                .toList();
        if (emptyStages.isEmpty()) {
            return;
        }
        List<String> effects = describeEffects(before, after, context);
        String consequence = effects.isEmpty() ? "" : ": " + Descriptions.truncateText(String.join(", ", effects));
        emptyStages.forEach(read -> context.recordDecision(
                AdaptiveRule.PropagateEmptyRelation,
                read.stageId(),
                Descriptions.describeStageCapitalized(read, context.getProgress())
                        + " wrote 0 rows and became an empty relation" + consequence + "."));
    }

    private static List<String> describeEffects(Plan before, Plan after, RuleContext context) {
        List<String> effects = new ArrayList<>();
        int removedJoinCount = before.findNodes(Join.class).size()
                - after.findNodes(Join.class).size();
        if (removedJoinCount > 0) {
            effects.add(Units.formatCount(removedJoinCount, "join") + " removed");
        }
        List<Integer> remainingScanIds =
                after.findNodes(Scan.class).stream().map(Scan::id).toList();
        before.findNodes(Scan.class).stream()
                .filter(scan -> !remainingScanIds.contains(scan.id()))
                .map(Scan::table)
                .distinct()
                .forEach(table -> effects.add("the scan of " + table + " skipped"));
        context.findObsoleteStageIds(before, after).forEach(stageId -> effects.add("stage " + stageId + " cancelled"));
        return effects;
    }
}
