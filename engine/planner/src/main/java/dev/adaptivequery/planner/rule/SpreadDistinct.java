package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.Aggregate;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.Units;
import dev.adaptivequery.types.Column;

/**
 * Reports the partition sizes of DISTINCT aggregates. Their input is always partitioned by both the grouping keys and
 * the distinct values, so a large group is distributed across tasks.
 */
public final class SpreadDistinct {
    private SpreadDistinct() {}

    public static void reportDistribution(PlanNode stage, RuleContext context) {
        for (Aggregate aggregate : stage.findNodes(Aggregate.class)) {
            if (aggregate.deduplicates()
                    && aggregate.child() instanceof StageRead read
                    && !read.singlePartition()
                    && read.partitioning().partitionCount() > 1) {
                StageStatistics statistics = context.getStatistics(read);
                long largest = statistics.partitions().stream()
                        .mapToLong(StageStatistics.Partition::rowCount)
                        .max()
                        .orElse(0);
                context.recordDecision(
                        "SpreadDistinct",
                        read.stageId(),
                        "For a DISTINCT aggregate, " + Descriptions.describeStage(read, context.getProgress())
                                + " was partitioned by "
                                + Descriptions.truncateText(Column.joinLabels(aggregate.keys()))
                                + " and not by group, which spreads a hot group: its largest partition has "
                                + Units.formatCount(largest, "row") + " against a mean of "
                                + Units.formatCount(
                                        (double) statistics.getRowCount()
                                                / statistics.partitions().size(),
                                        "row")
                                + ".");
            }
        }
    }
}
