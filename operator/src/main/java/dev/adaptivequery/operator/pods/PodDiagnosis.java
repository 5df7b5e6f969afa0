package dev.adaptivequery.operator.pods;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Interprets a pod's status. It considers only the executor's container and ignores sidecars. */
final class PodDiagnosis {
    /** A pod that is pending without an error is reported after this long. */
    private static final Duration SLOW_START_THRESHOLD = Duration.ofSeconds(10);

    /** The JVM's exit code under {@code ExitOnOutOfMemoryError}. */
    private static final int HEAP_EXHAUSTED_EXIT_CODE = 3;

    private static final int MAX_LOG_CHARACTERS = 600;
    private static final Pattern SCRATCH_FULL = Pattern.compile("(?i)emptydir|ephemeral.local.storage");
    private static final Pattern INSUFFICIENT_CAPACITY = Pattern.compile("Insufficient|Too many pods");

    private PodDiagnosis() {}

    static boolean isRunning(Pod pod) {
        return getContainerState(pod).getRunning() != null;
    }

    /** Whether the pod is bound to a node whose kubelet has not acknowledged it yet. */
    static boolean isAwaitingKubelet(Pod pod) {
        return pod.getSpec().getNodeName() != null && getStatus(pod).getStartTime() == null && !isTerminated(pod);
    }

    /** Whether the executor's process has terminated or will never start. */
    static boolean isTerminated(Pod pod) {
        return getContainerState(pod).getTerminated() != null
                || "Failed".equals(getStatus(pod).getPhase());
    }

    /** Returns the cause if the executor has terminated or its pod is being deleted. */
    static Optional<QueryFailure> findFailure(Pod pod) {
        PodStatus status = getStatus(pod);
        ContainerStateTerminated terminated = getContainerState(pod).getTerminated();
        if ("Failed".equals(status.getPhase()) && status.getReason() != null) {
            String message = Strings.nullToEmpty(status.getMessage()).strip();
            return Optional.of(QueryFailure.ofSafe(
                    SCRATCH_FULL.matcher(message).find() ? FailureReason.OutOfScratch : FailureReason.ExecutorLost,
                    "Its pod failed (" + status.getReason() + "): " + message));
        }
        if (terminated != null
                && ("OOMKilled".equals(terminated.getReason())
                        || terminated.getExitCode() == HEAP_EXHAUSTED_EXIT_CODE)) {
            return Optional.of(
                    QueryFailure.ofSafe(FailureReason.OutOfMemory, "Its pod ran out of memory (OOMKilled)."));
        }
        if (pod.isMarkedForDeletion()) {
            return Optional.of(createLostFailure(findCondition(pod, "DisruptionTarget", "True")
                    .map(disruption -> "Its pod was evicted (" + disruption.getReason() + ").")
                    .orElse("Its pod was deleted.")));
        }
        if (terminated != null) {
            String log = Strings.nullToEmpty(terminated.getMessage()).strip();
            String tail = log.substring(Math.max(0, log.length() - MAX_LOG_CHARACTERS));
            // Native code writes to the log too, so its contents are unknown.
            return Optional.of(new QueryFailure(
                    FailureReason.ExecutorLost,
                    RedactableText.ofSafe(
                                    "It exited with code " + terminated.getExitCode() + (tail.isEmpty() ? "." : ": "))
                            .appendUnsafe(tail)));
        }
        return isTerminated(pod) ? Optional.of(createLostFailure("Its pod failed.")) : Optional.empty();
    }

    /** Returns why a pod that was created {@code age} ago is pending. */
    static Optional<PendingReason> findPendingReason(Pod pod, Duration age) {
        Optional<PodCondition> unscheduled = findCondition(pod, "PodScheduled", "False");
        if (unscheduled.isPresent()) {
            String reason = requireNonNullElse(unscheduled.get().getReason(), "Unschedulable");
            String message = Strings.nullToEmpty(unscheduled.get().getMessage());
            return Optional.of(new PendingReason(
                    reason,
                    message,
                    reason.equals("SchedulingGated")
                            || INSUFFICIENT_CAPACITY.matcher(message).find()));
        }
        Optional<PendingReason> waiting = Optional.ofNullable(
                        getContainerState(pod).getWaiting())
                .filter(state -> state.getMessage() != null)
                .map(state ->
                        new PendingReason(requireNonNullElse(state.getReason(), "Waiting"), state.getMessage(), false));
        if (waiting.isPresent() || isRunning(pod) || age.compareTo(SLOW_START_THRESHOLD) < 0) {
            return waiting;
        }
        String name = pod.getMetadata().getName();
        return Optional.of(
                pod.getSpec().getNodeName() == null
                        ? new PendingReason(
                                "NotScheduled",
                                "The scheduler " + pod.getSpec().getSchedulerName() + " has not scheduled pod " + name
                                        + ".",
                                false)
                        : new PendingReason(
                                "ContainerCreating",
                                "The node has not started the pod yet; see kubectl describe pod " + name + ".",
                                false));
    }

    /** Classifies the message with which the API server rejected a pod. */
    static PendingReason parseRejection(String message) {
        // With the pod's name in it, the same rejection would be reported again for each executor.
        String cause = message.replaceFirst("^pods \"[^\"]*\" is forbidden: ", "");
        if (cause.startsWith("exceeded quota") || cause.contains(": exceeded quota")) {
            return new PendingReason("QuotaExceeded", cause, true);
        }
        return new PendingReason(cause.startsWith("violates PodSecurity") ? "PodSecurity" : "PodRefused", cause, false);
    }

    static QueryFailure createLostFailure(String safeMessage) {
        return QueryFailure.ofSafe(FailureReason.ExecutorLost, safeMessage);
    }

    private static Optional<PodCondition> findCondition(Pod pod, String type, String value) {
        return getStatus(pod).getConditions().stream()
                .filter(condition -> type.equals(condition.getType()) && value.equals(condition.getStatus()))
                .findFirst();
    }

    private static ContainerState getContainerState(Pod pod) {
        return getStatus(pod).getContainerStatuses().stream()
                .filter(container -> ExecutorPodFactory.CONTAINER_NAME.equals(container.getName()))
                .map(ContainerStatus::getState)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(ContainerState::new);
    }

    private static PodStatus getStatus(Pod pod) {
        return Objects.requireNonNullElseGet(pod.getStatus(), PodStatus::new);
    }
}
