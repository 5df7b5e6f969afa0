package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.ColumnPruning;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.JoinType;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Reorders adjacent inner joins after the statistics of a finished stage have contradicted its estimate. */
public final class ReorderJoins implements PlanRule {
    /** The factor by which a stage's row count must differ from its estimate. */
    private static final double MIN_ESTIMATION_ERROR = 3;

    /** Estimates are imprecise, so a new order must produce at most this fraction of the current intermediate bytes. */
    private static final double MAX_COST_RATIO = 0.5;

    /** Bounds the planning time, which is cubic in the input count. */
    private static final int MAX_INPUTS = 24;

    @Override
    public Plan apply(Plan plan, RuleContext context) {
        return plan.mapTrees(tree -> reorderTree(tree, context));
    }

    private static PlanNode reorderTree(PlanNode node, RuleContext context) {
        if (!isReorderable(node)) {
            return node.mapChildren(child -> reorderTree(child, context));
        }
        List<PlanNode> inputs = new ArrayList<>();
        List<Join> joins = new ArrayList<>();
        PlanNode current = collectJoins(node, inputs, joins, context);
        return findCheaperOrder(current, new JoinGraph(inputs, joins), context).orElse(current);
    }

    private static boolean isReorderable(PlanNode node) {
        return node instanceof Join join
                && join.type() == JoinType.INNER
                && join.isDeterministic()
                && !join.strategy().broadcastFailed()
                && join.keys().stream().noneMatch(Join.Key::nullMatchesNull);
    }

    /** Appends to {@code inputs} and {@code joins}, and returns the tree with the joins inside its inputs reordered. */
    private static PlanNode collectJoins(PlanNode node, List<PlanNode> inputs, List<Join> joins, RuleContext context) {
        if (node instanceof Project project && project.isIdentity() && isReorderable(project.child())) {
            return project.withChild(collectJoins(project.child(), inputs, joins, context));
        }
        if (node instanceof Join join && isReorderable(join)) {
            joins.add(join);
            return join.mapChildren(child -> collectJoins(child, inputs, joins, context));
        }
        PlanNode input = reorderTree(node, context);
        inputs.add(input);
        return input;
    }

    private static Optional<PlanNode> findCheaperOrder(PlanNode current, JoinGraph graph, RuleContext context) {
        Optional<StageRead> misestimated = graph.inputs().stream()
                .flatMap(input -> input.findNodes(StageRead.class).stream())
                .filter(read ->
                        context.isFinished(read) && computeEstimationError(read, context) > MIN_ESTIMATION_ERROR)
                .max(Comparator.comparingDouble(read -> computeEstimationError(read, context)));
        if (graph.inputs().size() < 3 || graph.inputs().size() > MAX_INPUTS || misestimated.isEmpty()) {
            return Optional.empty();
        }
        Optional<PlanNode> greedyOrder = graph.orderGreedily(context.getEstimator());
        if (greedyOrder.isEmpty()) {
            return Optional.empty();
        }
        PlanNode reordered = ColumnPruning.pruneColumns(Project.selectColumns(greedyOrder.get(), current.columns()));
        double bytesBefore = graph.estimateIntermediateBytes(current, context.getEstimator());
        double bytesAfter = graph.estimateIntermediateBytes(reordered, context.getEstimator());
        boolean cheaper = bytesAfter <= bytesBefore * MAX_COST_RATIO
                && bytesBefore - bytesAfter > context.getSettings().advisoryPartitionBytes() / 4.0;
        if (!cheaper) {
            return Optional.empty();
        }
        StageRead read = misestimated.get();
        context.recordDecision(
                AdaptiveRule.ReorderJoins,
                read.stageId(),
                "%s wrote %s where %s were expected. %s now start with %s, which should make %s of intermediate rows in place of %s."
                        .formatted(
                                Descriptions.describeStageCapitalized(read, context.getProgress()),
                                Units.formatCount(context.getEstimate(read).rowCount(), "row"),
                                Units.formatCount(getExpectedRowCount(read, context), "row"),
                                Units.formatCount(graph.joins().size(), "join"),
                                Descriptions.describeJoin(graph.findFirstJoin(reordered)),
                                Units.formatByteSize(bytesAfter),
                                Units.formatByteSize(bytesBefore)));
        return Optional.of(reordered);
    }

    private static double computeEstimationError(StageRead read, RuleContext context) {
        double ratio =
                Math.max(1, context.getEstimate(read).rowCount()) / Math.max(1, getExpectedRowCount(read, context));
        return Math.max(ratio, 1 / ratio);
    }

    private static double getExpectedRowCount(StageRead read, RuleContext context) {
        return context.getProgress().getStage(read.stageId()).estimate().rowCount();
    }
}
