package dev.adaptivequery.operator.query;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.operator.monitoring.OperatorMetrics;
import dev.adaptivequery.operator.pods.PendingReason;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/** Reports one query's progress in its status and events, and in the operator's log and metrics. */
final class QueryReporter implements QueryListener {
    private static final Logger LOG = LoggerFactory.getLogger(QueryReporter.class);
    private static final Duration MIN_WRITE_INTERVAL = Duration.ofSeconds(1);
    private static final int MAX_EVENTS = 100;

    private final ObjectMeta query;
    private final QueryApi api;
    private final OperatorMetrics metrics;
    private final StatusWriter writer;
    private AdaptiveQueryStatus status;
    private long generation;
    private @Nullable QueryCondition blockedCondition;
    private int eventCount;

    QueryReporter(AdaptiveQuery resource, QueryApi api, OperatorContext context) {
        this.api = api;
        query = resource.getMetadata();
        metrics = context.metrics();
        generation = query.getGeneration();
        status = Objects.requireNonNullElse(
                resource.getStatus(), AdaptiveQueryStatus.builder().build());
        writer = new StatusWriter(
                resource.getStatus(),
                (previous, next) -> api.replaceStatus(resource, previous, next),
                MIN_WRITE_INTERVAL,
                context.threadPool());
    }

    /** A final status is never replaced, not even by a coordinator that repeats the cleanup. */
    @Override
    public synchronized void onStatusChanged(AdaptiveQueryStatus next) {
        if (isFinished()) {
            return;
        }
        Phase previous = status.phase();
        status = next;
        publishStatus();
        if (next.phase() != previous) {
            reportPhaseChange(previous);
        }
    }

    @Override
    public synchronized void onDecision(Decision decision) {
        metrics.recordDecision(decision.rule());
        createLogEvent(Level.INFO)
                .addKeyValue("stage", decision.stageId())
                .addKeyValue("rule", decision.rule())
                .log(decision.message());
        recordEvent(false, decision.rule(), decision.message());
    }

    @Override
    public void onAttemptEnded(TaskRecord task) {
        metrics.recordAttempt(query.getNamespace(), task);
        createLogEvent(task.error() == null ? Level.DEBUG : Level.WARN)
                .addKeyValue("stage", task.stageId())
                .addKeyValue("task", task.taskIndex())
                .addKeyValue("attempt", task.attemptNumber())
                .addKeyValue("executor", task.executorId())
                .addKeyValue("millis", task.endMillis() - task.startMillis())
                .log("{}{}", task.endState(), task.error() == null ? "" : ": " + task.error());
    }

    /** Sets the message if the coordinator has not reported yet, as happens while a store does not respond. */
    synchronized void reportStartDelay(String message) {
        if (status.phase() == Phase.Pending && status.message() == null) {
            onStatusChanged(status.toBuilder().message(message).build());
        }
    }

    synchronized void reportRejection(QueryFailure failure) {
        onStatusChanged(Statuses.createRejectedStatus(status, failure, Instant.now()));
    }

    synchronized void observeGeneration(long newGeneration) {
        if (newGeneration > generation) {
            generation = newGeneration;
            publishStatus();
        }
    }

    synchronized void reportExecutorLost(String podName, QueryFailure cause) {
        metrics.recordExecutorLost(query.getNamespace(), cause.getReason());
        reportWarning(
                cause.getReason().name(),
                "Lost the executor " + podName + ". " + cause.getText().redacted());
    }

    void reportExecutorDiscarded(String podName, int executorVersion) {
        createLogEvent(Level.INFO)
                .log("Replacing executor {}, which has protocol version {}", podName, executorVersion);
    }

    synchronized void reportPendingReason(@Nullable PendingReason pendingReason) {
        if (pendingReason != null
                && (blockedCondition == null || !pendingReason.reason().equals(blockedCondition.reason()))) {
            reportWarning(pendingReason.reason(), "An executor cannot start: " + pendingReason.message());
        }
        String since = blockedCondition == null ? null : blockedCondition.lastTransitionTime();
        blockedCondition = pendingReason == null
                ? null
                : Statuses.createBlockedCondition(pendingReason, since == null ? Instant.now() : Instant.parse(since));
        publishStatus();
    }

    /** @param failure why the cleanup failed, or null if it succeeded */
    synchronized void reportCleanup(@Nullable QueryFailure failure) {
        QueryCondition condition = Statuses.createCleanedUpCondition(failure, Instant.now());
        if (Statuses.findCondition(status, Statuses.CLEANED_UP)
                .filter(existing -> Objects.equals(existing.reason(), condition.reason()))
                .isEmpty()) {
            status = Statuses.withCondition(status, condition);
            publishStatus();
        }
    }

    synchronized void reportWarning(String reason, String message) {
        createLogEvent(Level.WARN).addKeyValue("reason", reason).log(message);
        recordEvent(true, reason, message);
    }

    synchronized Phase getPhase() {
        return status.phase();
    }

    boolean isFinished() {
        return getPhase().isFinished();
    }

    CompletableFuture<?> flushStatus() {
        return writer.flush();
    }

    private void publishStatus() {
        AdaptiveQueryStatus published = blockedCondition == null || isFinished()
                ? status
                : Statuses.withBlockedCondition(status, blockedCondition);
        writer.submitStatus(published.toBuilder().observedGeneration(generation).build());
    }

    private void reportPhaseChange(Phase previous) {
        Phase phase = status.phase();
        String message = Objects.requireNonNullElse(status.message(), phase.name());
        createLogEvent(Level.INFO)
                .addKeyValue("phase", phase)
                .addKeyValue("reason", status.reason())
                .log(message);
        if (phase.isFinished()) {
            metrics.recordQueryFinished(query.getNamespace(), status);
            api.recordEvent(query, phase == Phase.Failed, phase.name(), message);
        } else if (phase == Phase.Suspended || previous == Phase.Suspended) {
            recordEvent(false, phase == Phase.Suspended ? "Suspended" : "Resumed", message);
        }
    }

    private void recordEvent(boolean warning, String reason, String message) {
        if (eventCount++ < MAX_EVENTS) {
            api.recordEvent(query, warning, reason, message);
        }
    }

    private LoggingEventBuilder createLogEvent(Level level) {
        return LOG.atLevel(level)
                .addKeyValue("namespace", query.getNamespace())
                .addKeyValue("query", query.getName())
                .addKeyValue("uid", query.getUid());
    }
}
