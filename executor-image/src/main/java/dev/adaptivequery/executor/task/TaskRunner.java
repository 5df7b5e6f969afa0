package dev.adaptivequery.executor.task;

import dev.adaptivequery.analyzer.Analyzer;
import dev.adaptivequery.analyzer.catalog.ScanPlanner;
import dev.adaptivequery.connector.spi.Connectors;
import dev.adaptivequery.connector.spi.LocalResult;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.connector.spi.TableSink;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.executor.task.InputFetcher.FetchedInputs;
import dev.adaptivequery.planner.stage.ResultSink;
import dev.adaptivequery.planner.stage.ShuffleSink;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.protocol.TaskHandler;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.shuffle.ShuffleWriter;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one executor's tasks for one query: the planning task, and the tasks of its stages. */
public final class TaskRunner implements TaskHandler {
    private final QueryDefinition definition;
    private final Connectors connectors = Connectors.load();
    private final StoreRegistry stores;
    private final Path scratchDirectory;
    private final TaskEngine engine;
    private final InputFetcher fetcher;

    public TaskRunner(
            QueryDefinition definition,
            StoreRegistry stores,
            Path scratchDirectory,
            int threadCount,
            long memoryBytes) {
        this.definition = definition;
        this.stores = stores;
        this.scratchDirectory = scratchDirectory;
        this.engine = new TaskEngine(
                scratchDirectory, this::getReadablePaths, threadCount, memoryBytes, definition.timeZone());
        this.fetcher = new InputFetcher(connectors, stores, definition.layout(), scratchDirectory.resolve("cache"));
    }

    @Override
    public String getEngineVersion() {
        return engine.getVersion();
    }

    @Override
    public PlanResult planQuery(Instruction.Plan plan, Cancellation cancellation) {
        return engine.runWithDisabledOptimizers(
                Analyzer.DISABLED_OPTIMIZERS,
                () -> runAttempt(
                        plan.attempt(), cancellation, (session, directory) -> planStep(plan, session, directory)));
    }

    @Override
    public TaskResult runTask(Instruction.Run run, Cancellation cancellation) {
        return runAttempt(run.attempt(), cancellation, (session, directory) -> {
            FetchedInputs inputs = fetcher.fetchInputs(run, session, directory, cancellation);
            StageTask task = new StageTask(run, inputs, session, directory, cancellation);
            return switch (run.task().sink()) {
                case ResultSink sink -> run.finalStep() ? writeResult(task, sink) : collectIntermediateResult(task);
                case ShuffleSink sink -> writeShuffle(task, sink);
            };
        });
    }

    @Override
    public void close() {
        engine.close();
    }

    /** An attempt of a stage's task, with its inputs on local disk. */
    private record StageTask(
            Instruction.Run run, FetchedInputs inputs, Session session, Path directory, Cancellation cancellation) {
        String getQuery() {
            return inputs.withClause() + "FROM (" + run.task().query() + ")";
        }

        @Nullable
        String getSampleQuery() {
            String sampleQuery = run.task().sampleQuery();
            return sampleQuery == null ? null : inputs.withClause() + sampleQuery;
        }

        TaskResult createResult(long outputRowCount, @Nullable WrittenFiles files) {
            return new TaskResult(inputs.rowCount(), inputs.tableBytes(), inputs.shuffleBytes(), outputRowCount, files);
        }
    }

    private PlanResult planStep(Instruction.Plan plan, Session session, Path directory) {
        ScanPlanner scanPlanner =
                new ScanPlanner(connectors, stores, session, directory, definition.maxPartitionBytes());
        return new PlanningTask(definition, session, directory, scanPlanner).planStep(plan, this::createSink);
    }

    private TaskResult collectIntermediateResult(StageTask task) {
        List<List<@Nullable String>> rows =
                computeOutput(task, () -> IntermediateRows.collectRows(task.session(), task.getQuery()));
        TaskAttempt attempt = task.run().attempt();
        return task.createResult(
                rows.size(),
                new WrittenFiles(attempt.taskIndex(), attempt.attemptNumber(), rows.size(), List.of(), rows));
    }

    private TaskResult writeResult(StageTask task, ResultSink sink) {
        TableSink tableSink = createSink(sink.resultIndex());
        LocalResult result = computeOutput(
                task,
                () -> tableSink.writeLocalFiles(
                        task.session(),
                        task.getQuery(),
                        sink.resultColumns(),
                        task.run().writePlan(),
                        task.directory()));
        WrittenFiles files = tableSink.uploadFiles(
                result, task.run().task().index(), task.run().attempt().attemptNumber());
        return task.createResult(result.rowCount(), files);
    }

    private TaskResult writeShuffle(StageTask task, ShuffleSink sink) {
        BlockWriter writer = new BlockWriter(task.session(), sink, engine.getWriterBufferBytes());
        BlockWriter.WrittenBlocks written = computeOutput(
                task,
                () -> writer.writeBlocks(
                        task.getQuery(), task.getSampleQuery(), task.directory().resolve("blocks")));
        new ShuffleWriter(stores, definition.layout())
                .writeMapOutput(task.run().attempt(), written.blocks(), written.keySketch());
        return task.createResult(written.getRowCount(), null);
    }

    /** Runs {@code writeLocalFiles}, and throws if its output must not be uploaded. */
    private <T> T computeOutput(StageTask task, Supplier<T> writeLocalFiles) {
        List<SplitRelation> scans = task.inputs().scans();
        T output = engine.runExclusively(() -> {
            try {
                return writeLocalFiles.get();
            } catch (EngineException e) {
                // A PIVOT can turn values into constants and column names.
                boolean sqlIsSafe = !definition.sql().toLowerCase(Locale.ROOT).contains("pivot");
                throw new TaskFailures(task.session(), task.getQuery(), scans, sqlIsSafe).diagnoseFailure(e);
            }
        });
        scans.forEach(SplitRelation::checkUnchanged);
        task.cancellation().throwIfCancelled();
        return output;
    }

    private TableSink createSink(int resultIndex) {
        OutputTarget target = definition.outputs().get(resultIndex);
        return connectors.getForOutput(target).createSink(target, stores, engine.getWriterBufferBytes());
    }

    private List<Path> getReadablePaths() {
        return definition.tables().stream()
                .flatMap(table -> connectors.getForTable(table).getReadablePaths(table, stores).stream())
                .toList();
    }

    /** Runs {@code work} with a session and a scratch directory that exist only for this attempt. */
    private <T> T runAttempt(TaskAttempt attempt, Cancellation cancellation, BiFunction<Session, Path, T> work) {
        Path directory = scratchDirectory.resolve(attempt.getName());
        try {
            Files.createDirectories(directory);
            return engine.runInSession(cancellation, session -> work.apply(session, directory));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            new LocalFileStore().deletePrefix(Location.local(directory).asDirectory());
        }
    }
}
