package dev.adaptivequery.executor.worker;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.protocol.RedactedException;
import dev.adaptivequery.protocol.TaskHandler;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.rpc.CoordinatorMessage;
import dev.adaptivequery.protocol.rpc.Wire;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.RedactableText;
import io.grpc.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a worker connected to the operator, across the operator's restarts. */
final class RemoteWorker {
    private static final Logger LOG = LoggerFactory.getLogger(RemoteWorker.class);
    private static final Duration RECONNECT_DELAY = Duration.ofMillis(500);
    /** An executor that no operator accepts for this long exits, to release its node's resources. */
    private static final Duration ORPHAN_TIMEOUT = Duration.ofMinutes(10);

    private static final Set<Status.Code> FATAL_STATUS_CODES = EnumSet.of(
            Status.Code.UNAUTHENTICATED,
            Status.Code.PERMISSION_DENIED,
            Status.Code.NOT_FOUND,
            Status.Code.FAILED_PRECONDITION);

    private final ExecutorEnvironment environment;
    private final CompletableFuture<StoreRegistry> stores = new CompletableFuture<>();
    private final Worker worker;
    private volatile @Nullable OperatorCall call;
    private volatile @Nullable RuntimeException decodingError;
    private volatile long lastMessageNanos = System.nanoTime();

    RemoteWorker(
            ExecutorEnvironment environment, BiFunction<QueryDefinition, StoreRegistry, TaskHandler> handlerFactory) {
        this.environment = environment;
        worker = new Worker(query -> handlerFactory.apply(query, stores.join()), this::sendOutcome);
    }

    /** Returns the process's exit code. */
    int run() throws IOException, InterruptedException {
        while (true) {
            OperatorCall nextCall = new OperatorCall(environment, this::handleMessage);
            call = nextCall;
            Status status = nextCall.runUntilClosed();
            worker.cancelAll();
            if (status.isOk()) {
                return 0;
            }
            if (decodingError != null) {
                LOG.error("Cannot decode a message from the operator", RedactedException.of(decodingError));
                return 1;
            }
            if (FATAL_STATUS_CODES.contains(status.getCode())
                    || System.nanoTime() - lastMessageNanos > ORPHAN_TIMEOUT.toNanos()) {
                LOG.error(
                        "query={} Exiting without a connection to the operator: {}",
                        environment.queryUid(),
                        formatStatus(status));
                return 1;
            }
            LOG.warn("query={} Reconnecting to the operator: {}", environment.queryUid(), formatStatus(status));
            Thread.sleep(RECONNECT_DELAY.toMillis());
        }
    }

    private static String formatStatus(Status status) {
        return status.getCode() + " " + status.getDescription()
                + (status.getCause() == null ? "" : ": " + status.getCause());
    }

    private void handleMessage(CoordinatorMessage message) {
        lastMessageNanos = System.nanoTime();
        try {
            Wire.decodeStores(message).ifPresent(this::openStores);
            Wire.decodeInstruction(message).ifPresent(worker::handleInstruction);
        } catch (RuntimeException e) {
            decodingError = e;
            throw e;
        }
    }

    private void openStores(Map<String, StoreConfig> configs) {
        if (stores.complete(StoreRegistry.s3(configs))) {
            // Creates the clients while the task thread opens DuckDB.
            new Thread(() -> configs.keySet().forEach(stores.join()::get), "open-stores").start();
        }
    }

    private void sendOutcome(TaskOutcome outcome) {
        if (outcome instanceof TaskOutcome.Failed(TaskAttempt attempt, FailureReason reason, RedactableText _)
                && reason != FailureReason.Cancelled) {
            // Only the coordinator knows how much of the message is safe for a log.
            LOG.warn(
                    "query={} stage={} task={} attempt={} Failed: {}",
                    environment.queryUid(),
                    attempt.stageId(),
                    attempt.taskIndex(),
                    attempt.attemptNumber(),
                    reason);
        }
        requireNonNull(call).sendMessage(Wire.encodeOutcome(outcome));
    }
}
