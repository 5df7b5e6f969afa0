package dev.adaptivequery.coordinator.status;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.adaptivequery.api.spec.ColumnSpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.api.status.ResultStatus;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.api.status.StageStatus.State;
import dev.adaptivequery.connector.spi.CommittedOutput;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.history.StageRecord;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.LogTimeline;
import dev.adaptivequery.coordinator.log.QueryLifecycle;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.log.StageMetrics;
import dev.adaptivequery.coordinator.log.StageState;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.RedactableText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state of a query at one point in time, from which its status and its history summary are built.
 *
 * @param runningStageMetrics by stage id
 */
public record QuerySnapshot(
        QueryState state,
        Phase phase,
        RedactableText message,
        List<String> plan,
        Map<Integer, StageMetrics> runningStageMetrics,
        int executorCount) {

    /** @param outageMessage the storage error during an outage, and otherwise null */
    public static QuerySnapshot of(
            QueryState state,
            boolean suspended,
            @Nullable RedactableText outageMessage,
            List<String> plan,
            Map<Integer, StageMetrics> runningStageMetrics,
            int executorCount) {
        QueryLifecycle lifecycle = state.getLifecycle();
        Phase phase = switch (lifecycle) {
            case QueryLifecycle.Pending _ -> suspended ? Phase.Suspended : Phase.Pending;
            case QueryLifecycle.Planning _ -> suspended ? Phase.Suspended : Phase.Planning;
            case QueryLifecycle.Running _ -> suspended ? Phase.Suspended : Phase.Running;
            case QueryLifecycle.Committing _ -> Phase.Running;
            case QueryLifecycle.Ended(LogEntry.Ended ended) -> ended.reason() == null ? Phase.Succeeded : Phase.Failed;
        };
        RedactableText message = phase == Phase.Suspended
                ? RedactableText.ofSafe("Suspended. Finished stages are kept.")
                : switch (lifecycle) {
                    case QueryLifecycle.Pending _, QueryLifecycle.Planning _ ->
                        RedactableText.ofSafe(
                                executorCount == 0
                                        ? "Waiting for an executor."
                                        : "Listing the tables and planning the query.");
                    case QueryLifecycle.Running _ ->
                        RedactableText.ofSafe(describeRunningStages(state.getRunningStageIds()));
                    case QueryLifecycle.Committing _ -> RedactableText.ofSafe("Committing the output.");
                    case QueryLifecycle.Ended(LogEntry.Ended ended) -> ended.message();
                };
        return new QuerySnapshot(
                state,
                phase,
                outageMessage == null
                        ? message
                        : RedactableText.ofSafe("Waiting for storage: ").append(outageMessage),
                plan,
                runningStageMetrics,
                executorCount);
    }

    private static String describeRunningStages(List<Integer> stageIds) {
        String prefix = stageIds.size() == 1 ? "Running stage " : "Running stages ";
        return stageIds.stream().sorted().map(String::valueOf).collect(joining(", ", prefix, "."));
    }

    public AdaptiveQueryStatus toStatus(QueryLayout layout, Redaction redaction) {
        LogTimeline timeline = state.getTimeline();
        StatusSizeBudget budget = new StatusSizeBudget();
        String shortMessage = budget.truncateMessage(formatMessage(redaction));
        List<StageStatus> stages = state.getStages().stream()
                .map(stage -> toStageStatus(stage, redaction))
                .toList();
        AdaptiveQueryStatus.Builder status = AdaptiveQueryStatus.builder()
                .phase(phase)
                .message(shortMessage)
                .executors(executorCount)
                .progress(formatProgress(stages))
                .history(layout.root().toString())
                .startTime(timeline.entryCount() == 0 ? null : formatTimestamp(timeline.firstEntryMillis()))
                .stages(budget.takeLast(stages, stage -> Strings.nullToEmpty(stage.lastError())))
                .decisions(budget.takeFirst(
                        Lists.transform(
                                state.getDecisions(), decision -> toDecisionStatus(redaction.redactDecision(decision))),
                        DecisionStatus::message))
                .initialPlan(budget.truncatePlan(redaction.redactPlan(getInitialPlan())));
        if (phase == Phase.Succeeded) {
            status.finalPlan(budget.truncatePlan(redaction.redactPlan(plan)));
        } else {
            status.currentPlan(budget.truncatePlan(redaction.redactPlan(plan)));
        }
        state.getEnded().ifPresent(ended -> {
            String reason = ended.reason() == null ? null : ended.reason().name();
            String timestamp = formatTimestamp(timeline.lastEntryMillis());
            QueryCondition condition = reason == null
                    ? new QueryCondition(
                            QueryCondition.COMPLETE, "True", Phase.Succeeded.name(), shortMessage, timestamp)
                    : new QueryCondition(QueryCondition.FAILED, "True", reason, shortMessage, timestamp);
            status.reason(reason).completionTime(timestamp).conditions(List.of(condition));
            if (!ended.commits().isEmpty()) {
                // The status has one result field, which describes the first output.
                CommittedOutput commit = ended.commits().getFirst();
                ResultStatus result = toResultStatus(commit, budget, redaction);
                status.result(result);
                if (result.preview().size() < commit.preview().size()) {
                    status.message(shortMessage + " Only " + result.preview().size()
                            + " rows of the preview fit in the status.");
                }
            }
        });
        return status.build();
    }

    QueryHistory toHistorySummary(String sql) {
        List<StageRecord> stages = state.getStages().stream()
                .map(stageState -> new StageRecord(
                        stageState.stage().id(),
                        stageState.stage().getInputStageIds(),
                        stageState.stage().getTaskCount(),
                        stageState.phase(),
                        stageState.stage().writesResult(),
                        stageState.statistics() == null
                                ? List.of()
                                : stageState.statistics().partitions()))
                .toList();
        return new QueryHistory(
                sql, phase, message.full(), getInitialPlan(), plan, state.getDecisions(), stages, List.of());
    }

    private String formatMessage(Redaction redaction) {
        if (phase != Phase.Failed) {
            return redaction == Redaction.NONE ? message.full() : message.redacted();
        }
        String error = redaction.redactError(message);
        return error.equals(message.full())
                ? error
                : error + " (aq report shows the full message, from the query's history.)";
    }

    private List<String> getInitialPlan() {
        return state.getPlanned().map(LogEntry.Planned::initialPlan).orElse(List.of());
    }

    private StageStatus toStageStatus(StageState stageState, Redaction redaction) {
        boolean running = stageState.phase() == State.Running;
        StageMetrics metrics = running
                ? runningStageMetrics.getOrDefault(stageState.stage().id(), StageMetrics.EMPTY)
                : stageState.metrics();
        return new StageStatus(
                stageState.stage().id(),
                running && !runningStageMetrics.containsKey(stageState.stage().id())
                        ? State.Pending
                        : stageState.phase(),
                stageState.stage().getTaskCount(),
                metrics.completedTaskCount(),
                metrics.retryCount(),
                metrics.rowCount(),
                metrics.byteCount(),
                metrics.lastError() == null
                        ? null
                        : StatusSizeBudget.truncateLine(redaction.redactError(metrics.lastError())));
    }

    private static @Nullable String formatProgress(List<StageStatus> stages) {
        List<StageStatus> activeStages = stages.stream()
                .filter(stage -> stage.phase() != State.Cancelled)
                .toList();
        return activeStages.isEmpty()
                ? null
                : activeStages.stream().mapToLong(StageStatus::completedTasks).sum() + "/"
                        + activeStages.stream().mapToLong(StageStatus::tasks).sum();
    }

    private static DecisionStatus toDecisionStatus(Decision decision) {
        return new DecisionStatus(
                decision.rule(), decision.stageId(), StatusSizeBudget.truncateLine(decision.message()));
    }

    private ResultStatus toResultStatus(CommittedOutput output, StatusSizeBudget budget, Redaction redaction) {
        Location directory = state.getStarted()
                .map(started -> started.query().outputs().getFirst().directory())
                .orElse(null);
        List<ColumnSpec> columns = state.getPlanned().stream()
                .flatMap(planned -> planned.result().query().getResultColumns(0).stream())
                .map(column -> new ColumnSpec(
                        StatusSizeBudget.truncateLine(column.name()),
                        StatusSizeBudget.truncateLine(column.type().toString())))
                .toList();
        List<ColumnSpec> retainedColumns = redaction == Redaction.PLAN_TEXT
                ? List.of()
                : budget.takeFirst(columns, column -> column.name() + column.type());
        return new ResultStatus(
                directory == null ? null : directory.toString(),
                output.rowCount(),
                output.fileCount(),
                retainedColumns,
                retainedColumns.size() < columns.size() ? List.of() : budget.truncatePreview(output.preview()));
    }

    private static String formatTimestamp(long millis) {
        return Instant.ofEpochSecond(millis / 1000).toString();
    }
}
