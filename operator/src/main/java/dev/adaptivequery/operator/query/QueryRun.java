package dev.adaptivequery.operator.query;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.coordinator.Coordinator;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.operator.config.OperatorConfig;
import dev.adaptivequery.operator.pods.ExecutorPodFactory;
import dev.adaptivequery.operator.pods.PendingReason;
import dev.adaptivequery.operator.pods.PodPool;
import dev.adaptivequery.operator.pods.PodPoolListener;
import dev.adaptivequery.operator.rpc.ExecutorReceiver;
import dev.adaptivequery.operator.rpc.ExecutorStream;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One running query. It connects the coordinator to the pod pool, the executor streams and the reporter. */
final class QueryRun implements ExecutorReceiver {
    private final Map<String, StoreConfig> storeConfigs;
    private final OperatorContext context;
    private final QueryReporter reporter;
    private final PodPool pool;
    private final Coordinator coordinator;
    private final CompletableFuture<Optional<QueryFailure>> completion;
    private RuntimeSettings runtimeSettings;
    private volatile boolean detached;

    /** Starts the query, or resumes it from its log. */
    QueryRun(
            AdaptiveQuery query,
            QuerySettings settings,
            RuntimeSettings runtimeSettings,
            Map<String, StoreConfig> storeConfigs,
            QueryReporter reporter,
            OperatorContext context) {
        this.runtimeSettings = runtimeSettings;
        this.storeConfigs = storeConfigs;
        this.reporter = reporter;
        this.context = context;
        OperatorConfig config = context.config();
        ObjectMeta metadata = query.getMetadata();
        ExecutorPodFactory podFactory = new ExecutorPodFactory(
                metadata,
                settings.executors(),
                config,
                context.identity().createToken(metadata.getUid()),
                context.identity().getCaCertificate());
        QuerySubmission submission = new QuerySubmission(
                metadata.getUid(),
                settings,
                StoreRegistry.s3(storeConfigs),
                config.getWarehouseRoot(),
                config.getShuffleRoot(),
                getQueryDirectory(metadata),
                config.executors().image());
        CompletableFuture<Coordinator> started = new CompletableFuture<>();
        pool = new PodPool(
                metadata,
                podFactory,
                Duration.ofSeconds(config.executors().startDeadlineSeconds()),
                new PoolEventForwarder(started),
                context.pods());
        coordinator = Coordinator.start(submission, runtimeSettings, new FileCommitterFactory(), pool, reporter);
        started.complete(coordinator);
        completion = coordinator
                .getCompletion()
                .handleAsync((_, thrown) -> releaseResources(submission, thrown), context.threadPool())
                .thenCompose(failure -> reporter.flushStatus().thenApply(_ -> failure));
    }

    /** Returns the query's prefix, relative to the chart's {@code shuffle.path}. */
    static String getQueryDirectory(ObjectMeta query) {
        return query.getNamespace() + "/" + query.getUid();
    }

    synchronized void updateSettings(RuntimeSettings desired, long generation) {
        if (!runtimeSettings.cancelled() && !desired.equals(runtimeSettings)) {
            runtimeSettings = desired;
            coordinator.updateRuntimeSettings(desired);
        }
        reporter.observeGeneration(generation);
    }

    synchronized void cancelQuery() {
        runtimeSettings = runtimeSettings.withCancellation();
        coordinator.updateRuntimeSettings(runtimeSettings);
    }

    /** Stops immediately, and leaves the pods and the stored state for the next operator. */
    void detach() {
        detached = true;
        coordinator.abandon();
        pool.close();
    }

    /** Completes when the final status is stored. Its value is the cleanup failure, if there was one. */
    CompletableFuture<Optional<QueryFailure>> getCompletion() {
        return completion;
    }

    Phase getPhase() {
        return reporter.getPhase();
    }

    @Override
    public Map<String, StoreConfig> getStoreConfigs() {
        return storeConfigs;
    }

    @Override
    public void onStreamOpened(ExecutorStream stream) {
        pool.onStreamOpened(stream);
    }

    @Override
    public void onAttemptFinished(String executorId, TaskOutcome outcome) {
        coordinator.onTaskFinished(executorId, outcome);
    }

    @Override
    public void onStreamClosed(ExecutorStream stream) {
        pool.onStreamClosed(stream);
    }

    @Override
    public void onStreamFailed(ExecutorStream stream, String message) {
        pool.onStreamFailed(stream, message);
    }

    @Override
    public void onVersionMismatch(String executorId, int executorVersion) {
        pool.onVersionMismatch(executorId, executorVersion);
    }

    private Optional<QueryFailure> releaseResources(QuerySubmission submission, @Nullable Throwable thrown) {
        pool.close();
        try (StoreRegistry stores = submission.stores()) {
            Optional<QueryFailure> failure = Optional.ofNullable(thrown).map(FailureClassifier::classify);
            if (reporter.isFinished() && !detached) {
                // The coordinator has tried this too, but does not report a permanent error.
                failure = failure.or(
                        () -> deleteDirectory(stores, submission.getLayout().getWorkDirectory()));
                reporter.reportCleanup(failure.orElse(null));
            }
            return failure;
        }
    }

    /** Returns the failure if {@code directory} could not be deleted. */
    static Optional<QueryFailure> deleteDirectory(StoreRegistry stores, Location directory) {
        try {
            stores.get(directory).deletePrefix(directory);
            return Optional.empty();
        } catch (StorageException e) {
            return Optional.of(FailureClassifier.classify(e));
        }
    }

    /** Takes a future, because the pool is created before the coordinator that it reports to. */
    private final class PoolEventForwarder implements PodPoolListener {
        private final CompletableFuture<Coordinator> coordinatorFuture;

        PoolEventForwarder(CompletableFuture<Coordinator> coordinatorFuture) {
            this.coordinatorFuture = coordinatorFuture;
        }

        @Override
        public void onExecutorConnected(ExecutorStream stream) {
            coordinatorFuture.join().onExecutorConnected(stream.getExecutorId(), stream);
        }

        @Override
        public void onExecutorStarted(Duration startupTime) {
            context.metrics().recordExecutorStarted(startupTime);
        }

        @Override
        public void onExecutorLost(String executorId, String podName, QueryFailure cause) {
            reporter.reportExecutorLost(podName, cause);
            coordinatorFuture.join().onExecutorLost(executorId, cause.getReason(), cause.getText());
        }

        @Override
        public void onExecutorDiscarded(String executorId, String podName, int executorVersion) {
            reporter.reportExecutorDiscarded(podName, executorVersion);
            coordinatorFuture.join().onExecutorDiscarded(executorId);
        }

        @Override
        public void onPendingReasonChanged(@Nullable PendingReason pendingReason) {
            reporter.reportPendingReason(pendingReason);
        }

        @Override
        public void onPoolFailed(QueryFailure failure) {
            coordinatorFuture.join().failQuery(failure);
        }
    }
}
