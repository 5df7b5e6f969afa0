package dev.adaptivequery.operator.pods;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reports why pods are pending, and fails the query when a required pod is blocked beyond the start deadline. */
final class PendingPodMonitor {
    private final Duration startDeadline;
    private final PodPoolListener listener;
    /** By executor id, the time since which its pod has been pending for a reason other than capacity. */
    private Map<String, Instant> blockedSince = Map.of();

    private @Nullable PendingReason reportedReason;

    PendingPodMonitor(Duration startDeadline, PodPoolListener listener) {
        this.startDeadline = startDeadline;
        this.listener = listener;
    }

    /** @param creationReason why the requested pods were not created, or null if nothing prevents it */
    void checkPendingPods(Collection<ExecutorPod> executors, @Nullable PendingReason creationReason, Instant now) {
        Map<String, Instant> stillBlockedSince = new HashMap<>();
        PendingReason firstReason = null;
        for (ExecutorPod executor : executors) {
            PendingReason reason =
                    findPendingReason(executor, creationReason, now).orElse(null);
            firstReason = firstReason == null ? reason : firstReason;
            if (reason != null && !reason.awaitsCapacity()) {
                Instant since = blockedSince.getOrDefault(executor.spec().id(), now);
                stillBlockedSince.put(executor.spec().id(), since);
                if (now.isAfter(since.plus(startDeadline))
                        && executors.stream().noneMatch(other -> other.canReplace(executor))) {
                    listener.onPoolFailed(PodDiagnosis.createLostFailure("No executor could start in %d s (%s): %s"
                            .formatted(startDeadline.toSeconds(), reason.reason(), reason.message())));
                }
            }
        }
        blockedSince = stillBlockedSince;
        if (!Objects.equals(firstReason, reportedReason)) {
            reportedReason = firstReason;
            listener.onPendingReasonChanged(firstReason);
        }
    }

    private static Optional<PendingReason> findPendingReason(
            ExecutorPod executor, @Nullable PendingReason creationReason, Instant now) {
        return switch (executor.state()) {
            case PodState.Requested _ -> Optional.ofNullable(creationReason);
            case PodState.Starting starting ->
                PodDiagnosis.findPendingReason(executor.pod(), Duration.between(starting.createdAt(), now));
            case PodState.Connected _, PodState.Disconnected _, PodState.Cancelled _, PodState.Stopping _ ->
                Optional.empty();
        };
    }
}
