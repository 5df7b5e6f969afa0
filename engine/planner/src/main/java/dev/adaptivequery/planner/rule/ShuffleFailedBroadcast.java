package dev.adaptivequery.planner.rule;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.SharedRead;
import dev.adaptivequery.planner.plan.StageRead;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.text.Descriptions;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** Restores the plan of a stage that ran out of memory, with its broadcast joins marked to be shuffled. */
public final class ShuffleFailedBroadcast {
    private ShuffleFailedBroadcast() {}

    /** Returns empty if the stage has no broadcast join that can be shuffled. */
    public static Optional<Plan> restoreStage(Plan plan, Stage failedStage) {
        List<StageRead> reads = plan.findNodes(StageRead.class).stream()
                .filter(read -> read.stageId() == failedStage.id())
                .toList();
        if (reads.isEmpty()
                || failedStage.plan().findNodes(Join.class).stream()
                        .noneMatch(ShuffleFailedBroadcast::isAvoidableBroadcast)) {
            return Optional.empty();
        }
        PlanNode stagePlan = failedStage.plan().transform(node -> {
            if (node instanceof StageRead read) {
                return read.withReadDescription("");
            }
            return node instanceof Join join && isAvoidableBroadcast(join)
                    ? join.withStrategy(Join.Strategy.BROADCAST_FAILED)
                    : node;
        });
        // The stage reads no shared subplan, so it can take the smallest id.
        int id = plan.sharedPlans().isEmpty() ? 0 : plan.sharedPlans().firstKey() - 1;
        PlanNode replacement = reads.size() > 1
                ? new SharedRead(id, stagePlan.columns(), false)
                : failedStage.writesResult()
                        ? stagePlan
                        : new Exchange(stagePlan, reads.getFirst().partitioning());
        Plan restored = plan.transform(
                node -> node instanceof StageRead read && read.stageId() == failedStage.id() ? replacement : node);
        SortedMap<Integer, PlanNode> shared = new TreeMap<>(restored.sharedPlans());
        shared.put(id, stagePlan);
        return Optional.of(restored.withSharedPlans(shared).removeUnusedSharedPlans());
    }

    public static Decision createDecision(Stage failedStage) {
        String joins = failedStage.plan().findNodes(Join.class).stream()
                .filter(ShuffleFailedBroadcast::isAvoidableBroadcast)
                .map(Descriptions::describeJoin)
                .collect(joining(" and "));
        return new Decision(
                AdaptiveRule.BroadcastJoin,
                failedStage.id(),
                "A task of stage " + failedStage.id() + " ran out of memory or scratch space, so "
                        + Descriptions.truncateText(joins) + " will shuffle instead of broadcasting.");
    }

    private static boolean isAvoidableBroadcast(Join join) {
        return join.strategy().broadcast() != null
                && !join.getPartitioningKeys().isEmpty();
    }
}
