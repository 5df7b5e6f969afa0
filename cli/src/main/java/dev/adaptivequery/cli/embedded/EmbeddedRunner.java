package dev.adaptivequery.cli.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.coordinator.Coordinator;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Runs queries in this process, with the same coordinator and worker code as in a cluster. */
public final class EmbeddedRunner {
    private final Map<String, StoreConfig> s3Stores;
    private final Set<RunningQuery> runningQueries = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    private record RunningQuery(
            CompletableFuture<Coordinator> coordinator,
            RuntimeSettings runtimeSettings,
            CompletableFuture<Void> cleanupDone) {}

    /** @param s3Stores the S3 stores by name; local paths need no entry */
    public EmbeddedRunner(Map<String, StoreConfig> s3Stores) {
        this.s3Stores = Map.copyOf(s3Stores);
    }

    /**
     * Returns after the query has succeeded or failed and its temporary files are deleted.
     *
     * @param baseDirectory the directory against which relative paths are resolved
     */
    public EmbeddedResult run(AdaptiveQuery query, Path baseDirectory, QueryListener listener) {
        QuerySettings settings;
        try {
            settings = SettingsResolver.resolve(query.getSpec());
        } catch (InvalidSpecException e) {
            return createInvalidSpecResult(Strings.nullToEmpty(query.getSpec().sql()), String.valueOf(e.getMessage()));
        }
        return run(settings, baseDirectory, listener);
    }

    public EmbeddedResult run(QuerySettings settings, Path baseDirectory, QueryListener listener) {
        if (settings.suspend()) {
            return createInvalidSpecResult(
                    settings.sql(), "spec.suspend is true, but a query can be resumed only in a cluster.");
        }
        RuntimeSettings runtimeSettings = new RuntimeSettings(
                false,
                ThreadExecutorPool.computeMaxExecutors(settings.executors()),
                RuntimeSettings.of(settings).activeDeadline(),
                false);
        RunningQuery runningQuery =
                new RunningQuery(new CompletableFuture<>(), runtimeSettings, new CompletableFuture<>());
        runningQueries.add(runningQuery);
        try {
            Path temporaryDirectory = Files.createTempDirectory("aq-").toRealPath();
            try (StoreRegistry stores = StoreRegistry.localAndS3(s3Stores)) {
                QuerySubmission submission = new QuerySubmission(
                        UUID.randomUUID().toString(),
                        settings,
                        stores,
                        Location.local(baseDirectory),
                        Location.local(temporaryDirectory.resolve("shuffle")),
                        "query",
                        "embedded");
                return run(runningQuery, submission, temporaryDirectory.resolve("scratch"), listener);
            } finally {
                MoreFiles.deleteRecursively(temporaryDirectory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            runningQueries.remove(runningQuery);
            runningQuery.coordinator.cancel(false);
            runningQuery.cleanupDone.complete(null);
        }
    }

    private EmbeddedResult run(
            RunningQuery runningQuery, QuerySubmission submission, Path scratchDirectory, QueryListener listener) {
        StatusRecorder recorder = new StatusRecorder(listener);
        ThreadExecutorPool pool = new ThreadExecutorPool(
                runningQuery.coordinator,
                submission.stores(),
                scratchDirectory,
                submission.settings().executors().getThreadCount());
        Coordinator coordinator = Coordinator.start(
                submission,
                cancelled ? runningQuery.runtimeSettings.withCancellation() : runningQuery.runtimeSettings,
                FileCommitterFactory.forSingleProcess(),
                pool,
                recorder);
        runningQuery.coordinator.complete(coordinator);
        // A cleanup failure does not change the query's status.
        coordinator.getCompletion().exceptionally(_ -> null).join();
        AdaptiveQueryStatus status = requireNonNull(recorder.lastStatus);
        QueryHistory history = QueryHistory.read(submission.stores(), submission.getLayout())
                .orElseGet(() -> createEmptyHistory(submission.settings().sql(), status));
        return new EmbeddedResult(status, history);
    }

    /** Cancels running and future queries, and waits for their cleanup. A commit in progress is completed. */
    public void cancel() {
        cancelled = true;
        for (RunningQuery runningQuery : runningQueries) {
            runningQuery
                    .coordinator
                    .thenAccept(coordinator ->
                            coordinator.updateRuntimeSettings(runningQuery.runtimeSettings.withCancellation()))
                    .handle((_, _) -> runningQuery.cleanupDone.join())
                    .join();
        }
    }

    private static EmbeddedResult createInvalidSpecResult(String sql, String message) {
        String reason = FailureReason.InvalidSpec.name();
        AdaptiveQueryStatus status = AdaptiveQueryStatus.builder()
                .phase(Phase.Failed)
                .reason(reason)
                .message(message)
                .conditions(List.of(new QueryCondition(QueryCondition.FAILED, "True", reason, message, null)))
                .build();
        return new EmbeddedResult(status, createEmptyHistory(sql, status));
    }

    private static QueryHistory createEmptyHistory(String sql, AdaptiveQueryStatus status) {
        return new QueryHistory(
                sql,
                status.phase(),
                Strings.nullToEmpty(status.message()),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of());
    }

    private static final class StatusRecorder implements QueryListener {
        private final QueryListener listener;
        private volatile @Nullable AdaptiveQueryStatus lastStatus;

        StatusRecorder(QueryListener listener) {
            this.listener = listener;
        }

        /** The process reads the tables with its user's own credentials. */
        @Override
        public boolean mayReadTables() {
            return true;
        }

        @Override
        public void onStatusChanged(AdaptiveQueryStatus status) {
            // The history directory is temporary, so the status must not refer to it.
            lastStatus = status.toBuilder().history(null).build();
            listener.onStatusChanged(lastStatus);
        }

        @Override
        public void onDecision(Decision decision) {
            listener.onDecision(decision);
        }

        @Override
        public void onAttemptEnded(TaskRecord attempt) {
            listener.onAttemptEnded(attempt);
        }
    }
}
