package dev.adaptivequery.coordinator.log;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.coordinator.submission.QueryDefinitions;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.ImportedQuery;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.planner.RemainingPlan;
import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.plan.EmptyRelation;
import dev.adaptivequery.planner.plan.Plan;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.RedactableText;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Creates minimal log entries and states for unit tests. */
public final class LogEntries {
    public static final long MEMORY_BYTES = 1 << 30;
    public static final Decision DECISION = new Decision("Rule", 0, "A decision");

    private LogEntries() {}

    /** Applies {@code entries} at intervals of one second, starting at time 0. */
    public static QueryState replay(LogEntry... entries) {
        QueryState state = QueryState.EMPTY;
        for (int index = 0; index < entries.length; index++) {
            state = state.apply(entries[index], index * 1_000L);
        }
        return state;
    }

    public static LogEntry.Started createStarted(int outputCount) {
        return createStarted(outputCount, ProtocolVersion.CURRENT);
    }

    public static LogEntry.Started createStarted(int outputCount, int protocolVersion) {
        QuerySettings settings = SettingsResolver.resolve(
                AdaptiveQuerySpec.parse("{sql: SELECT 1, output: {previewRows: 1}, executors: {memory: 1Gi}}"));
        QueryDefinition query = new QueryDefinition(
                settings.sql(),
                Map.of(),
                List.of(),
                Collections.nCopies(outputCount, OutputTarget.ofParquet("query", null, OutputMode.APPEND, 1)),
                "UTC",
                1,
                new QueryLayout(Location.s3("default", "s3://bucket/query/")));
        return new LogEntry.Started(
                query, QueryDefinitions.createPlannerSettings(settings), "executor:1", protocolVersion, List.of());
    }

    /** @param stageIds the stages to launch, in descending priority */
    public static LogEntry.Planned createPlanned(int stepIndex, int... stageIds) {
        PlannerStep step = createStep(List.of(), stageIds);
        PlanResult result =
                new PlanResult(new ImportedQuery(step.remainingPlan().plan(), List.of(), List.of()), List.of(), true);
        return new LogEntry.Planned(
                stepIndex, new TaskAttempt(TaskAttempt.PLANNING_STAGE, stepIndex, 1), "v1", result, List.of(), step);
    }

    public static PlannerStep createStep(List<Integer> cancelledStageIds, int... launchedStageIds) {
        PlanNode node = new EmptyRelation(List.of());
        List<Stage> stages = IntStream.of(launchedStageIds)
                .mapToObj(id ->
                        new Stage(id, node, new Estimate(0, 0, Map.of()), List.of(), new ResultSink(0, List.of())))
                .toList();
        int nextStageId = IntStream.of(launchedStageIds).max().orElseThrow() + 1;
        return new PlannerStep(
                new RemainingPlan(Plan.of(node, List.of()), nextStageId), stages, cancelledStageIds, List.of());
    }

    public static LogEntry.ResultStaged createResultStaged(int stageId, int resultIndex) {
        return new LogEntry.ResultStaged(stageId, resultIndex, List.of(), StageMetrics.EMPTY);
    }

    public static LogEntry.Ended createFailure(String message) {
        return new LogEntry.Ended(FailureReason.QueryError, RedactableText.ofSafe(message), List.of(), Map.of());
    }
}
