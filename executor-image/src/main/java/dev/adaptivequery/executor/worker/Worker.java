package dev.adaptivequery.executor.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.executor.task.TaskRunner;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.protocol.RedactedException;
import dev.adaptivequery.protocol.TaskHandler;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Executes a coordinator's instructions, which come from a gRPC stream or from another thread. */
public final class Worker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final int MAX_MESSAGE_CHARACTERS = 4_000;
    /** Importing a plan recurses for each of its operators, and DuckDB's binder runs on the calling thread. */
    private static final long STACK_BYTES = 64 << 20;

    private final Function<QueryDefinition, TaskHandler> handlerFactory;
    private final Consumer<TaskOutcome> outcomeConsumer;
    private final ExecutorService taskThreads = Executors.newFixedThreadPool(TaskHandler.SLOT_COUNT, work -> {
        Thread thread = new Thread(null, work, "task", STACK_BYTES);
        thread.setDaemon(true);
        return thread;
    });
    private final Map<TaskAttempt, Cancellation> runningAttempts = new ConcurrentHashMap<>();
    private @Nullable OpenQuery openQuery;

    private record OpenQuery(QueryDefinition query, CompletableFuture<TaskHandler> handler) {}

    public Worker(Function<QueryDefinition, TaskHandler> handlerFactory, Consumer<TaskOutcome> outcomeConsumer) {
        this.handlerFactory = handlerFactory;
        this.outcomeConsumer = outcomeConsumer;
    }

    /** Creates the handler that runs tasks on DuckDB. */
    public static TaskHandler createTaskHandler(
            QueryDefinition query, StoreRegistry stores, Path scratchDirectory, int threadCount, long memoryBytes) {
        return new TaskRunner(query, stores, scratchDirectory, threadCount, memoryBytes);
    }

    /** Does not block. */
    public synchronized void handleInstruction(Instruction instruction) {
        if (taskThreads.isShutdown()) {
            return;
        }
        switch (instruction) {
            case Instruction.Open(QueryDefinition query) -> openQuery(query);
            case Instruction.Plan plan -> startPlanning(plan);
            case Instruction.Run run ->
                startAttempt(
                        run.attempt(),
                        (handler, cancellation) -> new TaskOutcome.Finished(
                                run.attempt(), handler.getEngineVersion(), handler.runTask(run, cancellation)));
            case Instruction.Cancel(TaskAttempt attempt) ->
                Optional.ofNullable(runningAttempts.get(attempt)).ifPresent(Cancellation::cancel);
        }
    }

    private void openQuery(QueryDefinition query) {
        cancelAll();
        if (openQuery == null) {
            openQuery =
                    new OpenQuery(query, CompletableFuture.supplyAsync(() -> handlerFactory.apply(query), taskThreads));
            // Starts the engine before the first task, which reports a failure to start.
            CompletableFuture<?> _ = openQuery.handler.thenAccept(TaskHandler::getEngineVersion);
        }
    }

    private void startPlanning(Instruction.Plan plan) {
        List<OutputTarget> outputs = requireNonNull(openQuery).query.outputs();
        startAttempt(
                plan.attempt(),
                (handler, cancellation) -> new TaskOutcome.Planned(
                        plan.attempt(),
                        handler.getEngineVersion(),
                        retainOverwritableInputs(handler.planQuery(plan, cancellation), outputs)));
    }

    /** The coordinator logs the input files, and needs them only to keep an overwrite from deleting one. */
    private static PlanResult retainOverwritableInputs(PlanResult plan, List<OutputTarget> outputs) {
        return plan.withInputFiles(plan.inputFiles().stream()
                .filter(file -> outputs.stream().anyMatch(output -> mayOverwrite(output, file)))
                .toList());
    }

    private static boolean mayOverwrite(OutputTarget output, Location file) {
        Location outputDirectory = output.directory();
        if (outputDirectory == null
                || output.mode() == OutputMode.ERROR_IF_EXISTS
                || output.mode() == OutputMode.APPEND) {
            return false;
        }
        // A symbolic link can put any local file in the output directory, and two stores can share an endpoint.
        return file.bucket() == null || file.key().startsWith(outputDirectory.key());
    }

    private void startAttempt(TaskAttempt attempt, BiFunction<TaskHandler, Cancellation, TaskOutcome> work) {
        CompletableFuture<TaskHandler> handler = requireNonNull(openQuery).handler;
        Cancellation cancellation = new Cancellation();
        runningAttempts.put(attempt, cancellation);
        taskThreads.execute(() -> {
            TaskOutcome outcome;
            try {
                cancellation.throwIfCancelled();
                outcome = work.apply(handler.join(), cancellation);
            } catch (RuntimeException | Error e) {
                outcome = toFailedOutcome(attempt, e);
            }
            runningAttempts.remove(attempt);
            outcomeConsumer.accept(outcome);
        });
    }

    private static TaskOutcome toFailedOutcome(TaskAttempt attempt, Throwable error) {
        QueryFailure failure = FailureClassifier.classify(error);
        if (failure.getReason() == FailureReason.InternalError) {
            LOG.error(
                    "stage={} task={} attempt={} Internal error",
                    attempt.stageId(),
                    attempt.taskIndex(),
                    attempt.attemptNumber(),
                    RedactedException.of(error));
        }
        return new TaskOutcome.Failed(
                attempt, failure.getReason(), failure.getText().truncate(MAX_MESSAGE_CHARACTERS));
    }

    public void cancelAll() {
        runningAttempts.values().forEach(Cancellation::cancel);
    }

    /** Cancels the tasks, and returns once they have ended and the handler is closed. */
    @Override
    public void close() {
        OpenQuery queryToClose;
        synchronized (this) {
            taskThreads.shutdown();
            queryToClose = openQuery;
        }
        cancelAll();
        Uninterruptibles.awaitTerminationUninterruptibly(taskThreads);
        if (queryToClose != null && !queryToClose.handler.isCompletedExceptionally()) {
            queryToClose.handler.join().close();
        }
    }
}
