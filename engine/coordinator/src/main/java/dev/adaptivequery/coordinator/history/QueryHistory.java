package dev.adaptivequery.coordinator.history;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.StoreRegistry;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A query's plans, stages and task attempts. While the query runs, they lag by a few seconds.
 *
 * @param plan the final plan after success, and otherwise the current plan
 * @param tasks ordered by start time
 */
public record QueryHistory(
        @JsonProperty("sql") String sql,
        @JsonProperty("phase") Phase phase,
        @JsonProperty("message") String message,
        @JsonProperty("initialPlan") List<String> initialPlan,
        @JsonProperty("plan") List<String> plan,
        @JsonProperty("decisions") List<Decision> decisions,
        @JsonProperty("stages") List<StageRecord> stages,
        @JsonProperty("tasks") List<TaskRecord> tasks) {
    /** Returns empty if no history has been written yet. */
    public static Optional<QueryHistory> read(StoreRegistry stores, QueryLayout layout) {
        return HistoryStore.readHistory(stores.get(layout.root()), layout.getHistoryDirectory());
    }

    public QueryHistory withTasks(List<TaskRecord> newTasks) {
        return new QueryHistory(sql, phase, message, initialPlan, plan, decisions, stages, newTasks);
    }

    /** Returns {@code status} with the full error, plans and decisions, which it may hold redacted or truncated. */
    public AdaptiveQueryStatus restoreText(AdaptiveQueryStatus status) {
        AdaptiveQueryStatus.Builder restored = status.toBuilder();
        if (phase == Phase.Failed && status.phase() == Phase.Failed) {
            restored.message(message);
        }
        if (!initialPlan.isEmpty()) {
            restored.initialPlan(initialPlan)
                    .currentPlan(phase == Phase.Succeeded ? List.of() : plan)
                    .finalPlan(phase == Phase.Succeeded ? plan : List.of())
                    .decisions(decisions.stream()
                            .map(decision ->
                                    new DecisionStatus(decision.rule(), decision.stageId(), decision.message()))
                            .toList());
        }
        return restored.build();
    }

    /** Returns the bytes that successful attempts read from tables. */
    public long getTableBytesRead() {
        return tasks.stream().mapToLong(TaskRecord::tableBytesRead).sum();
    }

    /**
     * Returns the shuffle bytes that successful attempts wrote, including those of stages that were cancelled later.
     */
    public long getShuffleBytesWritten() {
        Set<Integer> shuffleStageIds = stages.stream()
                .filter(stage -> !stage.writesResult())
                .map(StageRecord::id)
                .collect(toSet());
        return tasks.stream()
                .filter(task -> shuffleStageIds.contains(task.stageId()))
                .mapToLong(TaskRecord::bytesWritten)
                .sum();
    }
}
