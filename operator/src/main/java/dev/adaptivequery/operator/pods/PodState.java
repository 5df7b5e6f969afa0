package dev.adaptivequery.operator.pods;

import static java.util.Objects.requireNonNullElse;

import dev.adaptivequery.operator.rpc.ExecutorStream;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The lifecycle of one executor's pod. Every transition returns a new state and has no side effect.
 *
 * <pre>
 * Requested ──▶ Starting ──▶ Connected ◀──▶ Disconnected
 *     │             │            │               │
 *     ▼             ▼            ▼               ▼
 * Cancelled ──▶ Stopping ◀───────┴───────────────┘
 * </pre>
 */
sealed interface PodState {
    /** The maximum time from the container's start to the executor's first connection. */
    Duration CONNECT_TIMEOUT = Duration.ofSeconds(60);
    /** The time to wait for a new connection, or for the kubelet to report a cause such as OOMKilled. */
    Duration RECONNECT_TIMEOUT = Duration.ofSeconds(10);
    /** A node whose kubelet takes longer to acknowledge a pod is probably down. */
    Duration ACKNOWLEDGE_TIMEOUT = Duration.ofSeconds(30);

    /** The pod is not known to exist. */
    record Requested() implements PodState {}

    /**
     * The pod exists, and its executor has never connected to this operator.
     *
     * @param createdAt when this operator created or adopted the pod
     * @param acknowledgeDeadline null unless the pod is bound to a node whose kubelet has not acknowledged it
     * @param connectDeadline null until the container runs
     */
    record Starting(
            Instant createdAt,
            @Nullable Instant acknowledgeDeadline,
            @Nullable Instant connectDeadline) implements PodState {
        private Starting withDeadlinesFor(Pod pod, Instant now) {
            return new Starting(
                    createdAt,
                    PodDiagnosis.isAwaitingKubelet(pod)
                            ? requireNonNullElse(acknowledgeDeadline, now.plus(ACKNOWLEDGE_TIMEOUT))
                            : null,
                    connectDeadline == null && PodDiagnosis.isRunning(pod)
                            ? now.plus(CONNECT_TIMEOUT)
                            : connectDeadline);
        }
    }

    record Connected(ExecutorStream stream) implements PodState {}

    record Disconnected(Instant reconnectDeadline) implements PodState {}

    /** The executor was stopped before its pod was known to exist. */
    record Cancelled() implements PodState {}

    /** @param deleteSent whether the API server has accepted a graceful deletion */
    record Stopping(Instant stoppedAt, boolean deleteSent) implements PodState {}

    /** The pod was created, or the watch reported it. The latter can also follow a create request that timed out. */
    default PodState onObserved(Pod pod, Instant now) {
        return switch (this) {
            case Requested _ -> new Starting(now, null, null).withDeadlinesFor(pod, now);
            case Starting starting -> starting.withDeadlinesFor(pod, now);
            case Cancelled _ -> new Stopping(now, false);
            case Connected _, Disconnected _, Stopping _ -> this;
        };
    }

    default PodState onConnected(ExecutorStream stream) {
        return isStopped() ? this : new Connected(stream);
    }

    /** Ignores a stream that a newer one has replaced. */
    default PodState onDisconnected(ExecutorStream stream, Instant now) {
        return isConnectedTo(stream) ? new Disconnected(now.plus(RECONNECT_TIMEOUT)) : this;
    }

    default PodState onStopped(Instant now) {
        return switch (this) {
            case Requested _ -> new Cancelled();
            case Starting _, Connected _, Disconnected _ -> new Stopping(now, false);
            case Cancelled _, Stopping _ -> this;
        };
    }

    default boolean isStopped() {
        return switch (this) {
            case Requested _, Starting _, Connected _, Disconnected _ -> false;
            case Cancelled _, Stopping _ -> true;
        };
    }

    default boolean isConnectedTo(ExecutorStream stream) {
        return this instanceof Connected(ExecutorStream current) && current.equals(stream);
    }

    /** Returns the error message if a deadline of this state has passed. */
    default Optional<String> findTimeout(Pod pod, Instant now) {
        return switch (this) {
            case Starting starting
            when isExpired(starting.connectDeadline(), now) ->
                Optional.of("It is running, but did not connect to the operator within " + CONNECT_TIMEOUT.toSeconds()
                        + " s.");
            case Starting starting
            when isExpired(starting.acknowledgeDeadline(), now) ->
                Optional.of("Its node " + pod.getSpec().getNodeName() + " did not acknowledge the pod within "
                        + ACKNOWLEDGE_TIMEOUT.toSeconds() + " s.");
            case Disconnected(Instant deadline)
            when isExpired(deadline, now) -> Optional.of("Its connection to the operator was lost.");
            case Requested _, Starting _, Connected _, Disconnected _, Cancelled _, Stopping _ -> Optional.empty();
        };
    }

    private static boolean isExpired(@Nullable Instant deadline, Instant now) {
        return deadline != null && now.isAfter(deadline);
    }
}
