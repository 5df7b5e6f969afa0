package dev.adaptivequery.planner.text;

import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Project;
import dev.adaptivequery.planner.plan.RuntimeFilterNode;
import dev.adaptivequery.planner.plan.SampledInput;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.SetOperation;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.SingleTaskQuery;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.plan.Unary;
import dev.adaptivequery.planner.plan.Union;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.types.ScanStatistics;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Prints a plan as a tree, with the plan of each launched stage below the node that reads it. */
public final class PlanPrinter {
    private final Plan plan;
    private final RuleContext context;
    private final List<String> lines = new ArrayList<>();
    private final Set<Integer> printedStageIds = new HashSet<>();
    private final Set<Integer> printedSharedIds = new HashSet<>();

    private PlanPrinter(Plan plan, RuleContext context) {
        this.plan = plan;
        this.context = context;
    }

    public static List<String> printPlan(Plan plan, RuleContext context, boolean isFinal) {
        PlanPrinter printer = new PlanPrinter(plan, context);
        printer.lines.add("AdaptiveQueryPlan isFinalPlan=" + isFinal);
        // A TableWrite line only distinguishes results, so a plan with one result has none.
        printer.printSiblings(plan.roots().size() == 1 ? plan.roots().getFirst().children() : plan.roots(), "");
        return List.copyOf(printer.lines);
    }

    private void printSiblings(List<? extends PlanNode> nodes, String indent) {
        for (int index = 0; index < nodes.size(); index++) {
            printNode(nodes.get(index), indent, index == nodes.size() - 1);
        }
    }

    private void printNode(PlanNode node, String indent, boolean last) {
        switch (node) {
            case Project project when hasOnlyColumnReferences(project) -> printNode(project.child(), indent, last);
            // The inner exchange only measures whether the outer one is needed.
            case Exchange outer
            when outer.child() instanceof Exchange inner -> printNode(outer.withChild(inner.child()), indent, last);
            case StageRead read -> printStage(read, indent, last);
            case SharedRead read -> printSharedPlan(read, indent, last);
            case RuntimeFilterNode filter
            when filter.source().skipProjections() instanceof StageRead source -> {
                String text = NodeFormatter.formatNode(filter) + " from stage " + source.stageId();
                printNode(filter.child(), addLine(text, indent, last), true);
            }
            case Scan scan -> addLine(NodeFormatter.formatNode(scan) + " " + formatScanStatistics(scan), indent, last);
            case Leaf _,
                    Unary _,
                    Join _,
                    RuntimeFilterNode _,
                    SampledInput _,
                    SetOperation _,
                    SingleTaskQuery _,
                    Union _ -> printSiblings(node.children(), addLine(NodeFormatter.formatNode(node), indent, last));
        }
    }

    private static boolean hasOnlyColumnReferences(Project project) {
        return project.getExpressions().stream()
                .allMatch(expression -> expression.asColumnReference().isPresent());
    }

    private void printSharedPlan(SharedRead read, String indent, boolean last) {
        String title = NodeFormatter.formatNode(read);
        if (printedSharedIds.add(read.id())) {
            printNode(plan.getSharedPlan(read), addLine(title, indent, last), true);
        } else {
            addLine(title + " (reused)", indent, last);
        }
    }

    private void printStage(StageRead read, String indent, boolean last) {
        if (!read.readDescription().isEmpty()) {
            printStage(
                    read.withReadDescription(""),
                    addLine("AQEShuffleRead " + read.readDescription(), indent, last),
                    true);
            return;
        }
        Stage stage = context.getProgress().getStage(read.stageId());
        String title = getStageKind(stage, read) + NodeFormatter.formatNode(read);
        if (!printedStageIds.add(stage.id())) {
            addLine(title + " (reused)", indent, last);
            return;
        }
        String text = title + " (" + Units.formatCount(stage.getTaskCount(), "task") + ")";
        if (stage.writesResult()) {
            printNode(stage.plan(), addLine(text, indent, last), true);
        } else {
            printNode(
                    new Exchange(stage.plan(), read.partitioning()),
                    addLine(text + " " + formatStageStatus(read), indent, last),
                    true);
        }
    }

    private static String getStageKind(Stage stage, StageRead read) {
        return switch (stage.sink()) {
            case ResultSink _ -> "Result";
            case ShuffleSink _ -> read.partitioning().kind() == Partitioning.Kind.BROADCAST ? "Broadcast" : "Shuffle";
        };
    }

    private String formatStageStatus(StageRead read) {
        return context.getProgress()
                .findStatistics(read.stageId())
                .map(stage ->
                        formatStatistics(stage.getRowCount(), stage.getStoredBytes(), stage.getMemoryBytes(), true))
                .orElse("running");
    }

    private String formatScanStatistics(Scan scan) {
        ScanStatistics statistics = context.getStatistics(scan);
        return formatStatistics(
                statistics.rowCount(),
                statistics.getStoredBytes(),
                context.getEstimate(scan).getBytes(),
                false);
    }

    private static String formatStatistics(
            long rowCount, long storedBytes, double uncompressedBytes, boolean isRuntime) {
        return "Statistics(rows=" + rowCount + ", stored=" + Units.formatByteSize(storedBytes) + ", uncompressed="
                + Units.formatByteSize(uncompressedBytes) + (isRuntime ? ", isRuntime=true)" : ")");
    }

    /** Returns the indent of the line's children. */
    private String addLine(String text, String indent, boolean last) {
        lines.add(indent + (last ? "+- " : ":- ") + text);
        return indent + (last ? "   " : ":  ");
    }
}
