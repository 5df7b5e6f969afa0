package dev.adaptivequery.coordinator.lifecycle;

import com.google.common.base.Throwables;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.RedactableText;
import java.time.Duration;

/** An object store has been unavailable for longer than its client retries. */
record StorageOutage(long startMillis, RedactableText message) {
    static final Duration RETRY_DELAY = Duration.ofSeconds(5);

    /** Returns whether a request of the coordinator hit an outage. A task's storage failure does not count. */
    static boolean isCauseOf(Throwable error) {
        return Throwables.getCausalChain(error).stream()
                .anyMatch(cause ->
                        cause instanceof StorageException e && e.getKind() == StorageException.Kind.UNAVAILABLE);
    }
}
