package dev.adaptivequery.operator.query;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.operator.pods.PodApi;
import dev.adaptivequery.operator.rpc.ExecutorReceiver;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** The queries that this operator is running, by UID. */
public final class QueryRunRegistry {
    /** After another operator has fenced this one, it does not resume the query for this long. */
    private static final Duration FENCED_RESTART_DELAY = Duration.ofMinutes(2);

    private static final Duration SLOW_START_THRESHOLD = Duration.ofSeconds(3);

    private final Map<String, QueryRun> runs = new ConcurrentHashMap<>();
    private final OperatorContext context;
    private final AdaptiveQuerySpec defaults;
    private final QueryApi api;
    private final StoreSecrets secrets;

    public QueryRunRegistry(KubernetesClient client, OperatorContext context) {
        this.context = context;
        defaults = context.config().parseSpecDefaults();
        api = new QueryApi(client);
        secrets = new StoreSecrets(client, context.config());
    }

    public Optional<? extends ExecutorReceiver> findReceiver(String uid) {
        return Optional.ofNullable(runs.get(uid))
                .filter(run -> !run.getCompletion().isDone());
    }

    public List<Phase> listPhases() {
        return runs.values().stream().map(QueryRun::getPhase).toList();
    }

    public void detachAll() {
        runs.values().forEach(QueryRun::detach);
    }

    QueryApi getQueryApi() {
        return api;
    }

    StoreSecrets getStoreSecrets() {
        return secrets;
    }

    AdaptiveQuerySpec getEffectiveSpec(AdaptiveQuery query) {
        return query.getSpec().withDefaults(defaults);
    }

    QueryReporter createReporter(AdaptiveQuery query) {
        return new QueryReporter(query, api, context);
    }

    Optional<QueryRun> findRun(AdaptiveQuery query) {
        return Optional.ofNullable(runs.get(query.getMetadata().getUid()));
    }

    /**
     * Starts a coordinator for the query, or fails the query if its spec or its Secrets are invalid. For a query that
     * has finished or is being deleted, the coordinator only completes a pending commit and cleans up.
     */
    Optional<QueryRun> startRun(AdaptiveQuery query) {
        ObjectMeta metadata = query.getMetadata();
        QueryReporter reporter = createReporter(query);
        try {
            QuerySettings settings = SettingsResolver.resolve(getEffectiveSpec(query));
            RuntimeSettings runtimeSettings = RuntimeSettings.of(settings);
            QueryRun run = new QueryRun(
                    query,
                    settings,
                    reporter.isFinished() || query.isMarkedForDeletion()
                            ? runtimeSettings.withCancellation()
                            : runtimeSettings,
                    secrets.readStoreConfigs(metadata.getNamespace(), settings),
                    reporter,
                    context);
            runs.put(metadata.getUid(), run);
            CompletableFuture<?> _ =
                    run.getCompletion().thenAccept(failure -> scheduleRemoval(metadata, run, failure.isPresent()));
            scheduleAction(
                    SLOW_START_THRESHOLD,
                    () -> reporter.reportStartDelay("Waiting for a response from " + formatEndpoints(run) + "."));
            return Optional.of(run);
        } catch (InvalidSpecException e) {
            rejectQuery(
                    query, reporter, QueryFailure.ofSafe(FailureReason.InvalidSpec, String.valueOf(e.getMessage())));
        } catch (QueryFailure e) {
            rejectQuery(query, reporter, e);
        }
        return Optional.empty();
    }

    void deletePods(AdaptiveQuery query) {
        PodApi podApi = context.pods().podApi();
        podApi.listPods(query.getMetadata().getUid()).forEach(pod -> podApi.deletePod(pod, true));
    }

    private void rejectQuery(AdaptiveQuery query, QueryReporter reporter, QueryFailure failure) {
        AdaptiveQueryStatus previousStatus = query.getStatus();
        deletePods(query);
        reporter.reportRejection(failure);
        reporter.reportCleanup(previousStatus == null || previousStatus.history() == null ? null : failure);
        reporter.flushStatus().join();
    }

    private void scheduleRemoval(ObjectMeta query, QueryRun run, boolean failed) {
        Duration delay = failed || run.getPhase().isFinished() ? Duration.ZERO : FENCED_RESTART_DELAY;
        scheduleAction(delay, () -> runs.remove(query.getUid(), run));
    }

    private void scheduleAction(Duration delay, Runnable action) {
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, context.threadPool())
                .execute(action);
    }

    private static String formatEndpoints(QueryRun run) {
        return run.getStoreConfigs().values().stream()
                .map(StoreConfig::endpoint)
                .distinct()
                .sorted()
                .collect(Collectors.joining(" and "));
    }
}
