package dev.adaptivequery.planner.rule;

import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.Scan;
import dev.adaptivequery.planner.plan.Side;
import dev.adaptivequery.planner.plan.StageRead;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A leaf whose rows are partitioned across the tasks of a stage, with the requirements of the operators above it.
 *
 * @param colocated whether one of those operators needs all rows of a partition in one task
 * @param splittable whether only joins need that, and each of them allows this side to be split
 * @param probesBroadcast whether the leaf is on the probe side of a broadcast join
 */
public record PartitionedRead(Leaf leaf, boolean colocated, boolean splittable, boolean probesBroadcast) {
    /** Returns the scans and stage reads of {@code fragment} that are not replicated, from left to right. */
    public static List<PartitionedRead> findAll(PlanNode fragment) {
        List<PartitionedRead> reads = new ArrayList<>();
        collectReads(fragment, false, true, false, reads);
        return reads;
    }

    public Optional<StageRead> asStageRead() {
        return leaf instanceof StageRead read ? Optional.of(read) : Optional.empty();
    }

    private static void collectReads(
            PlanNode node,
            boolean colocated,
            boolean splittable,
            boolean probesBroadcast,
            List<PartitionedRead> reads) {
        if (node instanceof Scan || node instanceof StageRead) {
            reads.add(new PartitionedRead((Leaf) node, colocated, colocated && splittable, probesBroadcast));
        }
        for (int index = 0; index < node.children().size(); index++) {
            if (!node.isChildReplicated(index)) {
                boolean acceptsSplits = !node.requiresColocation()
                        || (node instanceof Join join && canSplitSide(join, Side.ofChild(index)));
                boolean broadcastJoin = node instanceof Join && !node.requiresColocation();
                collectReads(
                        node.children().get(index),
                        colocated || node.requiresColocation(),
                        splittable && acceptsSplits,
                        probesBroadcast || broadcastJoin,
                        reads);
            }
        }
    }

    /** The task of each slice evaluates the other side again, so that side must be deterministic. */
    private static boolean canSplitSide(Join join, Side side) {
        return join.type().canSplit(side)
                && join.getChild(side.getOpposite()).findNodes(PlanNode.class).stream()
                        .allMatch(PlanNode::isDeterministic);
    }
}
