package dev.adaptivequery.coordinator.planning;

import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.log.StageState;
import dev.adaptivequery.planner.BlockSizeRequest;
import dev.adaptivequery.planner.ImportedQuery;
import dev.adaptivequery.planner.Planner;
import dev.adaptivequery.planner.PlannerResponse;
import dev.adaptivequery.planner.PlannerSettings;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.RedactedException;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.shuffle.StageIndex;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls the planner with the logged state of a query, and enforces the limits on the stages that it launches. */
public final class QueryPlanning {
    public static final int MAX_TASKS = 200_000;
    private static final int MAX_STAGES = 5_000;
    private static final int MAX_PARTITIONS = 100_000;

    private static final Logger LOG = LoggerFactory.getLogger(QueryPlanning.class);

    private final BiFunction<ImportedQuery, PlannerSettings, Planner> plannerFactory;
    private final BlockSizeLoader blockSizeLoader;
    private final QueryLayout layout;
    private List<String> description = List.of();
    private int describedEntryCount;

    public QueryPlanning(
            StoreRegistry stores,
            QueryLayout layout,
            BiFunction<ImportedQuery, PlannerSettings, Planner> plannerFactory) {
        this.plannerFactory = plannerFactory;
        this.blockSizeLoader = new BlockSizeLoader(stores, layout);
        this.layout = layout;
    }

    public LogEntry.Planned planFirstStep(QueryState state, TaskOutcome.Planned outcome, boolean explainOnly) {
        Planner planner = createPlanner(state, outcome.result());
        PlannerStep step = checkLimits(planner.planFirstStep(state.getNextStageId()));
        if (explainOnly) {
            step = new PlannerStep(step.remainingPlan(), List.of(), List.of(), step.decisions());
        }
        return new LogEntry.Planned(
                outcome.attempt().taskIndex(),
                outcome.attempt(),
                outcome.engineVersion(),
                outcome.result(),
                planner.formatInitialPlan(),
                step);
    }

    /** Plans the step after the stage of {@code index}. That stage's end is not logged yet: one entry records both. */
    public PlannerStep planNextStep(QueryState state, StageIndex index, StageStatistics statistics) {
        StageState running = state.getStage(index.stage());
        StageState finished = new StageState(running.stage(), State.Succeeded, running.metrics(), statistics, index);
        LoggedProgress progress =
                new LoggedProgress(stageId -> stageId == index.stage() ? finished : state.getStage(stageId));
        Planner planner = createPlanner(state);
        return planWithBlockSizes(
                        progress,
                        blockSizes -> Optional.of(planner.planNextStep(state.getRemainingPlan(), progress, blockSizes)))
                .orElseThrow();
    }

    public Optional<PlannerStep> replanWithoutBroadcasts(QueryState state, int stageId) {
        LoggedProgress progress = new LoggedProgress(state::getStage);
        Planner planner = createPlanner(state);
        return planWithBlockSizes(
                progress,
                blockSizes -> planner.replanWithoutBroadcasts(state.getRemainingPlan(), progress, blockSizes, stageId));
    }

    /**
     * Repeats {@code plannerCall} until it has all the block sizes that it requests. They are read outside the planner,
     * so a storage outage pauses the query instead of failing an optimizer rule.
     */
    private Optional<PlannerStep> planWithBlockSizes(
            LoggedProgress progress,
            Function<Map<PartitionSpec.BlockRange, List<Long>>, Optional<PlannerResponse>> plannerCall) {
        Map<PartitionSpec.BlockRange, List<Long>> blockSizes = new HashMap<>();
        while (true) {
            switch (plannerCall.apply(blockSizes).orElse(null)) {
                case null -> {
                    return Optional.empty();
                }
                case PlannerStep step -> {
                    return Optional.of(checkLimits(step));
                }
                case BlockSizeRequest(List<PartitionSpec.BlockRange> ranges) -> {
                    if (blockSizes.keySet().containsAll(ranges)) {
                        throw new IllegalStateException(
                                "The planner requested block sizes that it already has: " + ranges);
                    }
                    blockSizes.putAll(blockSizeLoader.loadBlockSizes(ranges, progress::getIndex));
                }
            }
        }
    }

    /** Returns the current plan as text, which is cached until the log grows. A formatting error is only logged. */
    public List<String> describePlan(QueryState state) {
        if (state.getPlanned().isEmpty()) {
            return List.of();
        }
        if (describedEntryCount != state.getTimeline().entryCount()) {
            describedEntryCount = state.getTimeline().entryCount();
            try {
                description = createPlanner(state)
                        .formatPlan(
                                state.getRemainingPlan(),
                                new LoggedProgress(state::getStage),
                                state.areAllResultsStaged());
            } catch (RuntimeException e) {
                LOG.error("Failed to format the plan of {}", layout.root(), RedactedException.of(e));
            }
        }
        return description;
    }

    private Planner createPlanner(QueryState state) {
        return createPlanner(state, state.getPlanned().orElseThrow().result());
    }

    private Planner createPlanner(QueryState state, PlanResult result) {
        return plannerFactory.apply(
                result.query(), state.getStarted().orElseThrow().settings());
    }

    private static PlannerStep checkLimits(PlannerStep step) {
        for (Stage stage : step.launchedStages()) {
            checkLimit(stage.id(), MAX_STAGES, "stages. Split it into several queries.");
            checkLimit(stage.getTaskCount(), MAX_TASKS, "tasks in one stage. Raise maxPartitionBytes.");
            checkLimit(stage.getPartitionCount(), MAX_PARTITIONS, "partitions in one stage. Lower shufflePartitions.");
        }
        return step;
    }

    private static void checkLimit(int count, int limit, String unitAndAdvice) {
        if (count > limit) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded, "The query needs more than " + limit + " " + unitAndAdvice);
        }
    }
}
