package dev.adaptivequery.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.adaptivequery.connector.committer.OutputDirectory;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.planner.stage.TaskInput;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.shuffle.BlockIndexEntry;
import dev.adaptivequery.shuffle.BlockIndexReader;
import dev.adaptivequery.shuffle.MapOutputStatistics;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.shuffle.StageIndex;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Runs tasks whose rows are numbers. Each attempt partitions them differently, so a query that mixed two attempts of
 * one task would lose some rows and duplicate others.
 */
record NumberTaskRunner(StoreRegistry stores, Random random)
        implements BiFunction<QueryDefinition, Instruction.Run, TaskResult> {
    @Override
    public TaskResult apply(QueryDefinition query, Instruction.Run run) {
        List<String> rows = readRows(query, run);
        TaskAttempt attempt = run.attempt();
        return switch (run.task().sink()) {
            case ShuffleSink sink -> {
                writeShuffle(query.layout(), attempt, rows, sink.partitioning().partitionCount());
                yield new TaskResult(rows.size(), 0, 0, rows.size(), null);
            }
            case ResultSink sink -> writeResult(query.outputs().get(sink.resultIndex()), attempt, rows);
        };
    }

    /** Returns the task's input, one line for each row. */
    List<String> readRows(QueryDefinition query, Instruction.Run run) {
        List<String> rows = new ArrayList<>();
        for (TaskInput taskInput : run.task().taskInputs()) {
            switch (taskInput.partitionSpec()) {
                case PartitionSpec.SplitRange splits ->
                    IntStream.range(splits.from(), splits.to()).forEach(row -> rows.add(row + "\n"));
                case PartitionSpec.MapRange range -> rows.addAll(readShuffle(query.layout(), run, range));
                case PartitionSpec.BlockRange range -> throw new IllegalArgumentException("Unexpected input " + range);
            }
        }
        return rows;
    }

    private TaskResult writeResult(OutputTarget output, TaskAttempt attempt, List<String> rows) {
        byte[] content = String.join("", rows).getBytes(UTF_8);
        Location staged = new OutputDirectory(output.directory())
                .getStagingDirectory(output.queryId())
                .resolve(OutputDirectory.formatStagedName(attempt.taskIndex(), attempt.attemptNumber(), 0));
        stores.get(staged).put(staged, content);
        List<WrittenFiles.StagedFile> files = List.of(new WrittenFiles.StagedFile("", content.length));
        List<List<String>> preview = rows.stream()
                .limit(output.previewRows())
                .map(row -> List.of(row.strip()))
                .toList();
        return new TaskResult(
                rows.size(),
                0,
                0,
                rows.size(),
                new WrittenFiles(attempt.taskIndex(), attempt.attemptNumber(), rows.size(), files, preview));
    }

    private List<String> readShuffle(QueryLayout layout, Instruction.Run run, PartitionSpec.MapRange partitionSpec) {
        StageIndex index = run.inputStages().stream()
                .filter(input -> input.stage() == partitionSpec.stageId())
                .findAny()
                .orElseThrow();
        List<String> rows = new ArrayList<>();
        for (BlockIndexEntry entry : new BlockIndexReader(stores, layout, index).findEntries(partitionSpec)) {
            Location data =
                    layout.getMapData(new TaskAttempt(partitionSpec.stageId(), entry.mapIndex(), entry.attempt()));
            rows.add(new String(stores.get(data).readBytes(data), (int) entry.offset(), entry.length(), UTF_8));
        }
        return rows;
    }

    /** Each row is a block. */
    private void writeShuffle(QueryLayout layout, TaskAttempt attempt, List<String> rows, int partitionCount) {
        Collections.shuffle(rows, random);
        int[] targetPartitions =
                random.ints(rows.size(), 0, partitionCount).sorted().toArray();
        List<MapOutputStatistics.Block> blocks = IntStream.range(0, rows.size())
                .mapToObj(row -> new MapOutputStatistics.Block(
                        targetPartitions[row], rows.get(row).length(), 1, Long.BYTES, 0))
                .toList();
        ObjectStore store = stores.get(layout.root());
        store.put(layout.getMapData(attempt), String.join("", rows).getBytes(UTF_8));
        store.put(layout.getMapStatistics(attempt), MapOutputStatistics.encode(blocks, List.of()));
    }
}
