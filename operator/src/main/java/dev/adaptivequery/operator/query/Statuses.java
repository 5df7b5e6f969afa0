package dev.adaptivequery.operator.query;

import com.google.common.base.Ascii;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.operator.pods.PendingReason;
import dev.adaptivequery.types.QueryFailure;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conditions and messages that the operator adds to a coordinator's status. */
final class Statuses {
    static final String EXECUTORS_BLOCKED = "ExecutorsBlocked";
    static final String CLEANED_UP = "CleanedUp";

    private static final int MAX_MESSAGE_CHARACTERS = 2048;

    private Statuses() {}

    /** Creates the final status of a query for which no coordinator can be started. */
    static AdaptiveQueryStatus createRejectedStatus(
            AdaptiveQueryStatus previousStatus, QueryFailure failure, Instant now) {
        String reason = failure.getReason().name();
        AdaptiveQueryStatus failed = previousStatus.toBuilder()
                .phase(Phase.Failed)
                .reason(reason)
                .message(truncateMessage(failure.getText().redacted()))
                .startTime(Optional.ofNullable(previousStatus.startTime()).orElse(formatTimestamp(now)))
                .completionTime(formatTimestamp(now))
                .executors(null)
                .build();
        return withCondition(
                withoutCondition(failed, EXECUTORS_BLOCKED),
                createCondition(
                        QueryCondition.FAILED, true, reason, failure.getText().redacted(), now));
    }

    static QueryCondition createBlockedCondition(PendingReason pendingReason, Instant since) {
        return createCondition(EXECUTORS_BLOCKED, true, pendingReason.reason(), pendingReason.message(), since);
    }

    /** If the query has no executor, the reason also goes into the message, which {@code kubectl get} shows. */
    static AdaptiveQueryStatus withBlockedCondition(AdaptiveQueryStatus status, QueryCondition blocked) {
        AdaptiveQueryStatus updated = withCondition(status, blocked);
        Integer executorCount = status.executors();
        return executorCount != null && executorCount > 0
                ? updated
                : updated.toBuilder()
                        .message("Waiting for an executor: " + blocked.message())
                        .build();
    }

    /** @param failure why the cleanup failed, or null if it succeeded */
    static QueryCondition createCleanedUpCondition(@Nullable QueryFailure failure, Instant now) {
        return failure == null
                ? createCondition(CLEANED_UP, true, "NothingLeft", "No pod or shuffle data remains.", now)
                : createCondition(
                        CLEANED_UP,
                        false,
                        failure.getReason().name(),
                        failure.getText().redacted(),
                        now);
    }

    static Optional<QueryCondition> findCondition(AdaptiveQueryStatus status, String type) {
        return status.conditions().stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }

    static AdaptiveQueryStatus withCondition(AdaptiveQueryStatus status, QueryCondition condition) {
        return status.toBuilder()
                .conditions(Stream.concat(
                                withoutCondition(status, condition.type()).conditions().stream(), Stream.of(condition))
                        .toList())
                .build();
    }

    static String formatTimestamp(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static String truncateMessage(String message) {
        return Ascii.truncate(message, MAX_MESSAGE_CHARACTERS, "...");
    }

    private static AdaptiveQueryStatus withoutCondition(AdaptiveQueryStatus status, String type) {
        return status.toBuilder()
                .conditions(status.conditions().stream()
                        .filter(condition -> !condition.type().equals(type))
                        .toList())
                .build();
    }

    private static QueryCondition createCondition(
            String type, boolean isTrue, String reason, String message, Instant now) {
        return new QueryCondition(
                type, isTrue ? "True" : "False", reason, truncateMessage(message), formatTimestamp(now));
    }
}
