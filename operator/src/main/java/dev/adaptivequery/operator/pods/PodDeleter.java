package dev.adaptivequery.operator.pods;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the pods of stopped executors: first gracefully, and by force if their node does not respond. */
final class PodDeleter {
    /** A pod that takes longer to terminate is on an unresponsive node. */
    static final Duration TERMINATION_TIMEOUT = Duration.ofSeconds(15);

    private static final Logger LOG = LoggerFactory.getLogger(PodDeleter.class);

    private final PodApi podApi;

    PodDeleter(PodApi podApi) {
        this.podApi = podApi;
    }

    /** Returns the executor's next snapshot, or empty if it is stopped and can no longer write to storage. */
    Optional<ExecutorPod> deleteIfStopped(ExecutorPod executor, Instant now) {
        return switch (executor.state()) {
            case PodState.Requested _, PodState.Starting _, PodState.Connected _, PodState.Disconnected _ ->
                Optional.of(executor);
            case PodState.Cancelled _ -> Optional.empty();
            case PodState.Stopping stopping ->
                executor.deleted() ? Optional.empty() : deletePod(executor, stopping, now);
        };
    }

    private Optional<ExecutorPod> deletePod(ExecutorPod executor, PodState.Stopping stopping, Instant now) {
        boolean force = PodDiagnosis.isTerminated(executor.pod())
                || now.isAfter(stopping.stoppedAt().plus(TERMINATION_TIMEOUT));
        if (stopping.deleteSent() && !force) {
            return Optional.of(executor);
        }
        try {
            boolean existed = podApi.deletePod(executor.pod(), force);
            return force || !existed
                    ? Optional.empty()
                    : Optional.of(executor.withState(new PodState.Stopping(stopping.stoppedAt(), true)));
        } catch (KubernetesClientException e) {
            LOG.warn("Could not delete pod {}: {}", executor.getPodName(), e.getMessage());
            return Optional.of(executor);
        }
    }
}
