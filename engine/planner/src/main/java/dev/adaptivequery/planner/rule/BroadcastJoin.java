package dev.adaptivequery.planner.rule;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.planner.AdaptiveRule;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.QueryProgress;
import dev.adaptivequery.planner.RuleContext;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Exchange;
import dev.adaptivequery.planner.plan.Filter;
import dev.adaptivequery.planner.plan.Join;
import dev.adaptivequery.planner.plan.Leaf;
import dev.adaptivequery.planner.plan.Plan;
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
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Replicates a small join side to every task, so that the other side needs no shuffle. */
public final class BroadcastJoin {
    /** Spark's default threshold. A smaller side is broadcast without a cost comparison. */
    private static final long MIN_THRESHOLD_BYTES = 10 * Units.MIB;

    /** The cost of shuffling a byte, relative to that of inserting it into one task's hash table. */
    private static final double SHUFFLE_COST = 3;

    private BroadcastJoin() {}

    public static Optional<Side> selectBroadcastSide(Join join, RuleContext context) {
        // The right side is listed first, so that it is selected if both have the same size.
        List<Side> candidates = Stream.of(Side.RIGHT, Side.LEFT)
                .filter(join.type()::canBroadcast)
                .toList();
        Comparator<Side> bySize = Comparator.comparingDouble(
                side -> context.getEstimate(join.getChild(side)).getBytes());
        if (join.strategy().broadcastFailed() && !join.getPartitioningKeys().isEmpty()) {
            return Optional.empty();
        }
        Optional<Side> forced = candidates.stream()
                .filter(side -> hasBroadcastHint(join.getChild(side), context)
                        || join.getChild(side).skipProjections() instanceof EmptyRelation)
                .min(bySize);
        if (forced.isPresent()) {
            return forced;
        }
        if (join.getPartitioningKeys().isEmpty()) {
            return candidates.stream().min(bySize);
        }
        Optional<Side> current = Optional.ofNullable(join.strategy().broadcast());
        if (join.strategy().planned() && !context.getSettings().isEnabled(AdaptiveRule.BroadcastJoin)) {
            return current;
        }
        return candidates.stream()
                .filter(side ->
                        context.getEstimate(join.getChild(side)).getMaxBytes() <= computeThreshold(join, side, context))
                .min(bySize)
                .or(() -> current.filter(side -> !exceedsBroadcastLimit(join, side, context)));
    }

    /** A side can exceed the limit after it was selected, because the width of computed values is only an estimate. */
    private static boolean exceedsBroadcastLimit(Join join, Side side, RuleContext context) {
        PlannerSettings settings = context.getSettings();
        return context.getEstimate(join.getChild(side)).getBytes()
                > Objects.requireNonNullElse(settings.broadcastThreshold(), settings.getMaxBroadcastBytes());
    }

    /** Returns the maximum uncompressed size at which {@code side} is broadcast; negative if broadcasts are disabled. */
    public static double computeThreshold(Join join, Side side, RuleContext context) {
        PlannerSettings settings = context.getSettings();
        Long configuredThreshold = settings.broadcastThreshold();
        if (configuredThreshold != null) {
            return configuredThreshold;
        }
        PlanNode probe = join.getChild(side.getOpposite()).skipExchange();
        boolean alreadyShuffled = !join.findHashedKeys(
                        side.getOpposite(), probe.getDistribution().hashing())
                .isEmpty();
        double savedCost =
                alreadyShuffled ? 0 : SHUFFLE_COST * context.getEstimate(probe).getBytes();
        return Math.min(
                settings.getMaxBroadcastBytes(),
                Math.max(MIN_THRESHOLD_BYTES, savedCost / context.estimateTaskCount(probe)));
    }

    /** Records a decision for each join whose broadcast side differs between the two plans. */
    public static void reportChanges(Plan before, Plan after, RuleContext context) {
        Map<Integer, Join.Strategy> strategiesByJoinId = new HashMap<>();
        before.findNodes(Join.class).forEach(join -> strategiesByJoinId.put(join.id(), join.strategy()));
        for (Join join : after.findNodes(Join.class)) {
            Side side = join.strategy().broadcast();
            Join.Strategy previous = strategiesByJoinId.get(join.id());
            if (previous == null
                    || !previous.planned()
                    || previous.broadcast() == side
                    || join.getPartitioningKeys().isEmpty()
                    || join.strategy().broadcastFailed()) {
                continue;
            }
            PlanNode build = join.getChild(side == null ? requireNonNull(previous.broadcast()) : side);
            context.recordDecision(
                    AdaptiveRule.BroadcastJoin,
                    findLatestStageId(build).orElse(findLatestStageId(join).orElse(0)),
                    side == null
                            ? describeShuffle(join, build, context)
                            : describeBroadcast(join, side, previous, context));
        }
    }

    private static OptionalInt findLatestStageId(PlanNode node) {
        return node.findNodes(StageRead.class).stream()
                .mapToInt(StageRead::stageId)
                .max();
    }

    private static String describeShuffle(Join join, PlanNode build, RuleContext context) {
        return "The side from %s holds %s uncompressed, too much to broadcast: %s now shuffles."
                .formatted(
                        Descriptions.describeTables(build, context.getProgress()),
                        Units.formatByteSize(context.getEstimate(build).getBytes()),
                        Descriptions.describeJoin(join));
    }

    private static String describeBroadcast(Join join, Side side, Join.Strategy previous, RuleContext context) {
        PlanNode build = join.getChild(side);
        PlanNode probe = join.getChild(side.getOpposite());
        QueryProgress progress = context.getProgress();
        String subject = context.findFinishedStage(build)
                .map(read -> Descriptions.describeStageCapitalized(read, progress) + " measured")
                .orElseGet(() -> "The side from " + Descriptions.describeTables(build, progress) + " holds at most");
        boolean shuffleAvoided = previous.isShuffled() && !(probe.skipProjections() instanceof StageRead);
        return "%s %s uncompressed, in %s, within the broadcast threshold of %s: %s now broadcasts it%s%s."
                .formatted(
                        subject,
                        Units.formatByteSize(context.getEstimate(build).getMaxBytes()),
                        Units.formatCount(context.getEstimate(build).maxRowCount(), "row"),
                        Units.formatByteSize(computeThreshold(join, side, context)),
                        Descriptions.describeJoin(join),
                        previous.isShuffled() ? "" : " in place of the other side",
                        shuffleAvoided
                                ? ", so " + Descriptions.describeTables(probe, progress) + " is not shuffled for it"
                                : "");
    }

    /** Returns a decision for each table with a broadcast hint that no join of {@code plan} broadcasts. */
    public static List<Decision> findIgnoredHints(Plan plan, RuleContext context) {
        Set<String> broadcastTables = new HashSet<>();
        for (Join join : plan.findNodes(Join.class)) {
            Side build = join.strategy().broadcast();
            if (build != null && hasBroadcastHint(join.getChild(build), context)) {
                join.getChild(build).findNodes(Scan.class).forEach(scan -> broadcastTables.add(scan.table()));
            }
        }
        return plan.findNodes(Scan.class).stream()
                .filter(scan -> scan.broadcastHint() && !broadcastTables.contains(scan.table()))
                .map(Scan::table)
                .distinct()
                .map(table -> new Decision(
                        "Hint",
                        0,
                        "BROADCAST(" + table + ") is ignored: the table is not by itself a side of a join that may be"
                                + " broadcast. A side whose unmatched rows are kept may not be."))
                .toList();
    }

    /** Whether {@code node} is a table with a broadcast hint, possibly filtered or projected. */
    private static boolean hasBroadcastHint(PlanNode node, RuleContext context) {
        return switch (node) {
            case Scan scan -> scan.broadcastHint();
            case StageRead read ->
                hasBroadcastHint(context.getProgress().getStage(read.stageId()).plan(), context);
            case Project _, Filter _, RuntimeFilterNode _, Exchange _ ->
                hasBroadcastHint(node.children().getFirst(), context);
            case Leaf _, Unary _, Join _, SampledInput _, SetOperation _, SingleTaskQuery _, Union _ -> false;
        };
    }
}
