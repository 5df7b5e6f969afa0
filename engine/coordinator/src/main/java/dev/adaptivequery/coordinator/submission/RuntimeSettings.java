package dev.adaptivequery.coordinator.submission;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings that can change while a query runs. None of them interrupts a commit that has begun.
 *
 * @param activeDeadline excludes the time spent suspended
 */
public record RuntimeSettings(
        boolean suspended, int maxExecutors, @Nullable Duration activeDeadline, boolean cancelled) {
    public static RuntimeSettings of(QuerySettings settings) {
        Integer deadlineSeconds = settings.activeDeadlineSeconds();
        return new RuntimeSettings(
                settings.suspend(),
                settings.executors().max(),
                deadlineSeconds == null ? null : Duration.ofSeconds(deadlineSeconds),
                false);
    }

    /** @throws QueryFailure if {@code activeTime} has reached the deadline */
    public void checkDeadline(Duration activeTime) {
        if (activeDeadline != null && activeTime.compareTo(activeDeadline) >= 0) {
            throw QueryFailure.ofSafe(
                    FailureReason.DeadlineExceeded,
                    "The query ran for more than its activeDeadlineSeconds of " + activeDeadline.toSeconds() + ".");
        }
    }

    public RuntimeSettings withCancellation() {
        return new RuntimeSettings(suspended, maxExecutors, activeDeadline, true);
    }
}
