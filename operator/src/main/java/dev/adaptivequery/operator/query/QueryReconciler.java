package dev.adaptivequery.operator.query;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.operator.config.OperatorConfig;
import dev.adaptivequery.types.FailureReason;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Ensures that each query runs once, is deleted when its TTL expires, and is cleaned up on deletion. */
public final class QueryReconciler implements Reconciler<AdaptiveQuery>, Cleaner<AdaptiveQuery> {
    private final QueryRunRegistry runs;
    private final OperatorConfig config;
    private final QueryFinalizer finalizer;

    public QueryReconciler(QueryRunRegistry runs, OperatorConfig config) {
        this.runs = runs;
        this.config = config;
        finalizer = new QueryFinalizer(runs, config.getShuffleRoot());
    }

    public void configureController(ControllerConfigurationOverrider<AdaptiveQuery> controller) {
        controller
                .settingNamespaces(config.watchedNamespaces())
                .withFinalizer(AdaptiveQuery.GROUP + "/clean-up")
                .withGenerationAware(false)
                .withOnUpdateFilter((query, oldQuery) -> QueryApi.isFinished(query)
                        || query.isMarkedForDeletion()
                        || !query.getFinalizers().equals(oldQuery.getFinalizers())
                        || !Objects.equals(
                                query.getMetadata().getGeneration(),
                                oldQuery.getMetadata().getGeneration()))
                // The Operator SDK can lose an event, after which a query would never be reconciled.
                .withReconciliationMaxInterval(Duration.ofSeconds(30));
    }

    @Override
    public UpdateControl<AdaptiveQuery> reconcile(AdaptiveQuery query, Context<AdaptiveQuery> context) {
        Optional<QueryRun> run = runs.findRun(query);
        if (run.isPresent()
                && QueryApi.isFinished(query)
                && !run.get().getPhase().isFinished()) {
            // Another operator has written the final status.
            run.get().detach();
            runs.deletePods(query);
        } else if (run.isPresent()) {
            run.get()
                    .updateSettings(
                            RuntimeSettings.of(SettingsResolver.resolve(runs.getEffectiveSpec(query))),
                            query.getMetadata().getGeneration());
        } else if (needsCoordinator(query)) {
            runs.getQueryApi()
                    .fetchLatest(query)
                    .filter(QueryReconciler::needsCoordinator)
                    .ifPresent(runs::startRun);
        } else {
            // A replaced operator may create a pod before it is fenced.
            runs.deletePods(query);
        }
        UpdateControl<AdaptiveQuery> control = UpdateControl.noUpdate();
        getExpiryTime(query).ifPresent(expiryTime -> {
            Duration remaining = Duration.between(Instant.now(), expiryTime);
            if (remaining.isNegative()) {
                runs.getQueryApi().deleteIfUnchanged(query);
            } else {
                control.rescheduleAfter(remaining.plusMillis(1));
            }
        });
        return control;
    }

    @Override
    public DeleteControl cleanup(AdaptiveQuery query, Context<AdaptiveQuery> context) {
        return finalizer.tryFinalize(query)
                ? DeleteControl.defaultDelete()
                : DeleteControl.noFinalizerRemoval().rescheduleAfter(Duration.ofSeconds(5));
    }

    private Optional<Instant> getExpiryTime(AdaptiveQuery query) {
        return getStatus(query)
                .filter(status -> status.phase().isFinished())
                .map(AdaptiveQueryStatus::completionTime)
                .flatMap(completion -> Optional.ofNullable(
                                runs.getEffectiveSpec(query).ttlSecondsAfterFinished())
                        .map(seconds -> Instant.parse(completion).plusSeconds(seconds)));
    }

    /** A finished query needs a coordinator until its cleanup has succeeded or has failed permanently. */
    private static boolean needsCoordinator(AdaptiveQuery query) {
        return getStatus(query)
                .filter(status -> status.phase().isFinished())
                .flatMap(status -> Statuses.findCondition(status, Statuses.CLEANED_UP))
                .map(condition -> FailureReason.StorageUnavailable.name().equals(condition.reason()))
                .orElse(true);
    }

    private static Optional<AdaptiveQueryStatus> getStatus(AdaptiveQuery query) {
        return Optional.ofNullable(query.getStatus());
    }
}
