package dev.adaptivequery.benchmarks.engine;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.history.StageRecord;
import dev.adaptivequery.coordinator.history.TaskRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;

/**
 * The metrics that an engine reports for one query.
 *
 * @param rules the adaptive rules that fired
 */
public record Trace(List<BenchmarkTaskMetrics> tasks, List<String> rules, long failedAttempts) {
    public static final Trace NONE = new Trace(List.of(), List.of(), 0);

    static Trace of(QueryHistory history) {
        List<Integer> shuffling = history.stages().stream()
                .filter(stage -> !stage.writesResult())
                .map(StageRecord::id)
                .toList();
        return new Trace(
                history.tasks().stream()
                        .filter(task -> task.endState() == TaskRecord.EndState.Won)
                        .map(task -> new BenchmarkTaskMetrics(
                                task.stageId(),
                                task.startMillis(),
                                task.endMillis(),
                                task.rowsRead(),
                                task.tableBytesRead(),
                                task.shuffleBytesRead(),
                                shuffling.contains(task.stageId()) ? task.bytesWritten() : 0))
                        .toList(),
                history.decisions().stream()
                        .map(decision -> String.valueOf(decision.rule()))
                        .distinct()
                        .toList(),
                history.tasks().stream()
                        .filter(task -> task.endState() == TaskRecord.EndState.Failed)
                        .count());
    }

    public long getShuffledBytes() {
        return tasks.stream()
                .mapToLong(BenchmarkTaskMetrics::shuffleBytesWritten)
                .sum();
    }

    public long getTableBytes() {
        return tasks.stream().mapToLong(BenchmarkTaskMetrics::tableBytes).sum();
    }

    /** Returns the input rows per task of the stage with the most input rows among those that read a shuffle. */
    public Optional<LongSummaryStatistics> findLargestStage() {
        return tasks.stream().collect(groupingBy(BenchmarkTaskMetrics::stage)).values().stream()
                .filter(stage -> stage.stream().anyMatch(task -> task.shuffleBytesRead() > 0))
                .map(stage ->
                        stage.stream().mapToLong(BenchmarkTaskMetrics::rowsRead).summaryStatistics())
                .max(comparingLong(LongSummaryStatistics::getSum));
    }

    /** For each stage that started while nothing was running, the milliseconds since the last task ended. */
    public List<Long> getStageGaps() {
        List<Long> gaps = new ArrayList<>();
        Set<Integer> started = new HashSet<>();
        long busyUntil = Long.MIN_VALUE;
        for (BenchmarkTaskMetrics task : tasks.stream()
                .sorted(comparingLong(BenchmarkTaskMetrics::startMillis))
                .toList()) {
            if (started.add(task.stage()) && started.size() > 1 && task.startMillis() >= busyUntil) {
                gaps.add(task.startMillis() - busyUntil);
            }
            busyUntil = Math.max(busyUntil, task.endMillis());
        }
        return gaps;
    }
}
