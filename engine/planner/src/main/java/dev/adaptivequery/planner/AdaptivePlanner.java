package dev.adaptivequery.planner;

import dev.adaptivequery.planner.cut.StageCutter;
import dev.adaptivequery.planner.exchange.ExchangePlacement;
import dev.adaptivequery.planner.exchange.ExchangeRemoval;
import dev.adaptivequery.planner.exchange.SortPlacement;
import dev.adaptivequery.planner.plan.ColumnPruning;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.rule.BroadcastJoin;
import dev.adaptivequery.planner.rule.PlanRule;
import dev.adaptivequery.planner.rule.PropagateEmptyRelation;
import dev.adaptivequery.planner.rule.ShuffleFailedBroadcast;
import dev.adaptivequery.planner.stage.PartitionSpec.BlockRange;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.planner.text.PlanPrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Each step removes the exchanges of the remaining plan, applies the rules, places exchanges again and cuts stages. */
final class AdaptivePlanner implements Planner {
    private static final QueryProgress NO_PROGRESS = new QueryProgress() {
        @Override
        public Stage getStage(int stageId) {
            throw new IllegalStateException("Stage " + stageId + " has not been launched");
        }

        @Override
        public Optional<StageStatistics> findStatistics(int stageId) {
            return Optional.empty();
        }
    };

    private final ImportedQuery query;
    private final PlannerSettings settings;

    AdaptivePlanner(ImportedQuery query, PlannerSettings settings) {
        this.query = query;
        this.settings = settings;
    }

    @Override
    public List<String> formatInitialPlan() {
        Plan plan = createInitialPlan();
        return PlanPrinter.printPlan(plan, createContext(plan, NO_PROGRESS), false);
    }

    @Override
    public PlannerStep planFirstStep(int firstStageId) {
        Plan plan = createInitialPlan();
        RuleContext context = createContext(plan, NO_PROGRESS);
        List<Decision> decisions = new ArrayList<>(query.notes());
        decisions.addAll(BroadcastJoin.findIgnoredHints(plan, context));
        return createStep(plan, new RemainingPlan(plan, firstStageId), decisions, context);
    }

    @Override
    public PlannerResponse planNextStep(
            RemainingPlan remaining, QueryProgress progress, Map<BlockRange, List<Long>> blockSizes) {
        return replan(remaining.plan(), remaining, progress, blockSizes, List.of());
    }

    @Override
    public Optional<PlannerResponse> replanWithoutBroadcasts(
            RemainingPlan remaining, QueryProgress progress, Map<BlockRange, List<Long>> blockSizes, int stageId) {
        if (!settings.adaptive()) {
            return Optional.empty();
        }
        Stage failedStage = progress.getStage(stageId);
        return ShuffleFailedBroadcast.restoreStage(remaining.plan(), failedStage)
                .map(plan -> replan(
                        plan,
                        remaining,
                        progress,
                        blockSizes,
                        List.of(ShuffleFailedBroadcast.createDecision(failedStage))));
    }

    @Override
    public List<String> formatPlan(RemainingPlan remaining, QueryProgress progress, boolean isFinal) {
        return PlanPrinter.printPlan(remaining.plan(), createContext(remaining.plan(), progress), isFinal);
    }

    private Plan createInitialPlan() {
        Plan plan = query.plan();
        if (!settings.adaptive()) {
            plan = SortPlacement.shareSortInputs(plan, createContext(plan, NO_PROGRESS));
        } else if (settings.isEnabled(AdaptiveRule.PropagateEmptyRelation)) {
            plan = new PropagateEmptyRelation()
                    .apply(plan, createContext(plan, NO_PROGRESS))
                    .mapTrees(ColumnPruning::pruneColumns);
        }
        return ExchangePlacement.placeExchanges(plan, createContext(plan, NO_PROGRESS));
    }

    private PlannerResponse replan(
            Plan plan,
            RemainingPlan previous,
            QueryProgress progress,
            Map<BlockRange, List<Long>> blockSizes,
            List<Decision> initialDecisions) {
        List<Decision> decisions = new ArrayList<>(initialDecisions);
        if (settings.adaptive()) {
            try {
                List<Decision> ruleDecisions = new ArrayList<>(initialDecisions);
                Plan optimized = optimizePlan(plan, progress, ruleDecisions);
                return createResponse(optimized, previous, progress, blockSizes, ruleDecisions);
            } catch (RuntimeException e) {
                decisions.add(createFailureDecision("Replanning", e));
            }
        }
        return createResponse(plan, previous, progress, blockSizes, decisions);
    }

    /** Returns the plan after all plan rules, with exchanges, and appends the rules' decisions to {@code decisions}. */
    private Plan optimizePlan(Plan original, QueryProgress progress, List<Decision> decisions) {
        Plan logical = applyRules(ExchangeRemoval.removeExchanges(original), false, progress, decisions);
        Plan physical = placeExchanges(logical, progress);
        Plan rewritten = applyRules(physical, true, progress, decisions);
        if (!isSameInstance(rewritten, physical)) {
            physical = placeExchanges(ExchangeRemoval.removeExchanges(rewritten), progress);
        }
        RuleContext context = createContext(physical, progress);
        BroadcastJoin.reportChanges(original, physical, context);
        decisions.addAll(context.getDecisions());
        return physical;
    }

    @SuppressWarnings("ReferenceEquality") // A structural comparison would traverse the whole plan.
    private static boolean isSameInstance(Plan first, Plan second) {
        return first == second;
    }

    private Plan applyRules(Plan original, boolean hasExchanges, QueryProgress progress, List<Decision> decisions) {
        Plan plan = original;
        for (Map.Entry<AdaptiveRule, PlanRule> rule :
                AdaptiveRule.findEnabled(PlanRule.class, settings).entrySet()) {
            if (rule.getValue().requiresExchanges() == hasExchanges) {
                try {
                    RuleContext context = createContext(plan, progress);
                    plan = rule.getValue().apply(plan, context);
                    decisions.addAll(context.getDecisions());
                } catch (RuntimeException e) {
                    decisions.add(createFailureDecision(rule.getKey().name(), e));
                }
            }
        }
        return plan;
    }

    private Plan placeExchanges(Plan plan, QueryProgress progress) {
        Plan pruned = plan.mapTrees(ColumnPruning::pruneColumns);
        return ExchangePlacement.placeExchanges(pruned, createContext(pruned, progress));
    }

    private static Decision createFailureDecision(String source, RuntimeException error) {
        return new Decision(
                source, 0, "Failed, so the previous plan is kept: " + Descriptions.truncateText(error.toString()));
    }

    private PlannerResponse createResponse(
            Plan plan,
            RemainingPlan previous,
            QueryProgress progress,
            Map<BlockRange, List<Long>> blockSizes,
            List<Decision> decisions) {
        RuleContext context = new RuleContext(settings, query.scans(), progress, blockSizes, plan);
        PlannerStep step = createStep(plan, previous, decisions, context);
        List<BlockRange> missingRanges = context.getMissingBlockRanges();
        return missingRanges.isEmpty() ? step : new BlockSizeRequest(missingRanges);
    }

    private static PlannerStep createStep(
            Plan plan, RemainingPlan previous, List<Decision> decisions, RuleContext context) {
        StageCutter.Cut cut = StageCutter.cutStages(new RemainingPlan(plan, previous.nextStageId()), context);
        return new PlannerStep(
                cut.remaining(),
                cut.launchedStages(),
                context.findObsoleteStageIds(previous.plan(), plan),
                Stream.concat(decisions.stream(), context.getDecisions().stream())
                        .toList());
    }

    private RuleContext createContext(Plan plan, QueryProgress progress) {
        return new RuleContext(settings, query.scans(), progress, Map.of(), plan);
    }
}
