package dev.adaptivequery.coordinator.execution;

import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.coordinator.log.QueryState;
import dev.adaptivequery.coordinator.log.StageMetrics;
import dev.adaptivequery.planner.PlannerStep;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.Stage;
import dev.adaptivequery.planner.stage.StageStatistics;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.IntermediateResult;
import dev.adaptivequery.shuffle.BlockIndexWriter;
import dev.adaptivequery.shuffle.MapOutputStatistics;
import dev.adaptivequery.shuffle.StageIndex;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects what the successful attempts of the running stages wrote, and creates the entry that ends each stage. */
final class StageOutputs {
    /** An intermediate result is stored in the log and sent in one message. */
    static final int MAX_INTERMEDIATE_ROWS = 10_000;

    private final QueryContext context;
    private final Map<Integer, BlockIndexWriter> indexWriters = new HashMap<>();
    private final Map<Integer, ResultFileCollector> resultCollectors = new HashMap<>();

    StageOutputs(QueryContext context) {
        this.context = context;
    }

    void addShuffleOutput(Stage stage, TaskAttempt attempt, MapOutputStatistics statistics) {
        getIndexWriter(stage).addMapOutput(attempt, statistics);
    }

    void addResultFiles(int stageId, ResultSink sink, WrittenFiles files) {
        getResultCollector(stageId, sink).addFiles(files);
    }

    void retainStages(List<Integer> stageIds) {
        indexWriters.keySet().retainAll(stageIds);
        resultCollectors.keySet().retainAll(stageIds);
    }

    /** Call when all tasks of {@code stage} have succeeded. For a shuffle, this stores the block index and replans. */
    LogEntry finishStage(Stage stage, StageMetrics metrics) {
        return switch (stage.sink()) {
            case ShuffleSink _ -> finishShuffleStage(stage, metrics);
            case ResultSink sink -> finishResultStage(stage.id(), sink, metrics);
        };
    }

    private LogEntry finishResultStage(int stageId, ResultSink sink, StageMetrics metrics) {
        List<WrittenFiles> writtenFiles = getResultCollector(stageId, sink).getWrittenFiles();
        return isFinalPlanningStep()
                ? new LogEntry.ResultStaged(stageId, sink.resultIndex(), writtenFiles, metrics)
                : new LogEntry.IntermediateResultCollected(stageId, collectRows(stageId, writtenFiles), metrics);
    }

    private LogEntry finishShuffleStage(Stage stage, StageMetrics metrics) {
        QueryState state = context.getState();
        StageIndex index = new StageIndex(stage.id(), state.getTimeline().epoch(), stage.getPartitionCount());
        BlockIndexWriter indexWriter = getIndexWriter(stage);
        StageStatistics statistics = indexWriter.buildStageStatistics();
        Location location = context.getDefinition().layout().getBlockIndex(stage.id(), index.epoch());
        context.submission().stores().get(location).put(location, indexWriter.encodeIndex());
        PlannerStep step = context.planning().planNextStep(state, index, statistics);
        return new LogEntry.StageFinished(index, statistics, metrics, step);
    }

    /** The tasks of a planning step that is not final return all their rows as the preview. */
    private IntermediateResult collectRows(int stageId, List<WrittenFiles> writtenFiles) {
        List<List<@Nullable String>> rows =
                writtenFiles.stream().flatMap(files -> files.preview().stream()).toList();
        long rowCount = writtenFiles.stream().mapToLong(WrittenFiles::rowCount).sum();
        if (rows.size() < rowCount) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "Stage " + stageId + " produced " + rowCount + " rows that are needed to plan the query, but only "
                            + rows.size() + " fit in an intermediate result.");
        }
        return new IntermediateResult(
                rows, context.getState().getPlanned().orElseThrow().result().snapshot());
    }

    private boolean isFinalPlanningStep() {
        return context.getState().getPlanned().orElseThrow().result().finalStep();
    }

    private BlockIndexWriter getIndexWriter(Stage stage) {
        return indexWriters.computeIfAbsent(stage.id(), _ -> new BlockIndexWriter(stage.getPartitionCount()));
    }

    private ResultFileCollector getResultCollector(int stageId, ResultSink sink) {
        return resultCollectors.computeIfAbsent(
                stageId,
                _ -> new ResultFileCollector(
                        isFinalPlanningStep()
                                ? context.getDefinition()
                                        .outputs()
                                        .get(sink.resultIndex())
                                        .previewRows()
                                : MAX_INTERMEDIATE_ROWS));
    }
}
