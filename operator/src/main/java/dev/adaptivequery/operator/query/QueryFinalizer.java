package dev.adaptivequery.operator.query;

import com.google.common.collect.Comparators;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Stops a query that is being deleted, and deletes its prefix in shuffle storage. It never deletes results. */
final class QueryFinalizer {
    /** How long a deletion waits for an unavailable store. Other errors are permanent and are not retried. */
    private static final Duration STORE_TIMEOUT = Duration.ofMinutes(10);

    private static final Duration MIN_STOP_TIMEOUT = Duration.ofMinutes(1);

    private final QueryRunRegistry runs;
    private final Location shuffleRoot;

    QueryFinalizer(QueryRunRegistry runs, Location shuffleRoot) {
        this.runs = runs;
        this.shuffleRoot = shuffleRoot;
    }

    /**
     * Blocks while the query stops.
     *
     * @return whether the finalizer can be removed; if not, the caller must retry later
     */
    boolean tryFinalize(AdaptiveQuery cached) {
        Optional<QueryRun> activeRun = runs.findRun(cached);
        AdaptiveQuery query = runs.getQueryApi().fetchLatest(cached).orElse(cached);
        ObjectMeta metadata = query.getMetadata();
        Optional<AdaptiveQueryStatus> status = Optional.ofNullable(query.getStatus());
        boolean cleanedUp = status.flatMap(current -> Statuses.findCondition(current, Statuses.CLEANED_UP))
                .filter(condition -> condition.status().equals("True"))
                .isPresent();
        Optional<QueryRun> run = activeRun.or(() -> cleanedUp ? Optional.empty() : runs.startRun(query));
        if (run.isEmpty() && status.map(AdaptiveQueryStatus::history).isEmpty()) {
            return true;
        }
        Instant deadline = Instant.parse(metadata.getDeletionTimestamp()).plus(STORE_TIMEOUT);
        if (shouldRetry(run.flatMap(runToStop -> stopRun(runToStop, deadline)), deadline)) {
            return false;
        }
        Location directory =
                shuffleRoot.resolve(QueryRun.getQueryDirectory(metadata)).asDirectory();
        Optional<QueryFailure> failure =
                deleteQueryDirectory(metadata.getNamespace(), directory, run.map(QueryRun::getStoreConfigs));
        if (shouldRetry(failure, deadline)) {
            return false;
        }
        failure.ifPresent(cause -> runs.createReporter(query)
                .reportWarning(
                        "CleanUpFailed",
                        "Could not delete " + directory + ": " + cause.getText().redacted()));
        return true;
    }

    private static Optional<QueryFailure> stopRun(QueryRun run, Instant deadline) {
        run.cancelQuery();
        Duration timeout = Comparators.max(Duration.between(Instant.now(), deadline), MIN_STOP_TIMEOUT);
        QueryFailure timeoutFailure =
                QueryFailure.ofSafe(FailureReason.StorageUnavailable, "The query did not stop before the timeout.");
        Optional<QueryFailure> failure = run.getCompletion()
                .copy()
                .completeOnTimeout(Optional.of(timeoutFailure), timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        run.detach();
        return failure;
    }

    /** @param storeConfigs the credentials that the query ran with, for when its Secret was deleted with its namespace */
    private Optional<QueryFailure> deleteQueryDirectory(
            String namespace, Location directory, Optional<Map<String, StoreConfig>> storeConfigs) {
        try (StoreRegistry stores = StoreRegistry.s3(storeConfigs.orElseGet(
                () -> runs.getStoreSecrets().readStoreConfigs(namespace, Set.of(directory.store()))))) {
            return QueryRun.deleteDirectory(stores, directory);
        } catch (QueryFailure e) {
            return Optional.of(e);
        }
    }

    private static boolean shouldRetry(Optional<QueryFailure> failure, Instant deadline) {
        return Instant.now().isBefore(deadline)
                && failure.filter(cause -> cause.getReason() == FailureReason.StorageUnavailable)
                        .isPresent();
    }
}
