package dev.adaptivequery.operator.pods;

import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.operator.rpc.ExecutorStream;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The current snapshot of each of one query's executors. It applies events to them, closes their streams and notifies
 * the listener, but never calls the API server. It is not thread-safe.
 */
final class PodTracker {
    private final ExecutorPodFactory podFactory;
    private final PodPoolListener listener;
    private final InstantSource clock;
    private final Map<String, ExecutorPod> executors = new LinkedHashMap<>();
    private final Set<String> unresponsiveNodes = new TreeSet<>();

    PodTracker(ExecutorPodFactory podFactory, PodPoolListener listener, InstantSource clock) {
        this.podFactory = podFactory;
        this.listener = listener;
        this.clock = clock;
    }

    /** Returns a copy, oldest first. */
    List<ExecutorPod> listExecutors() {
        return List.copyOf(executors.values());
    }

    void putExecutor(ExecutorPod executor) {
        executors.put(executor.spec().id(), executor);
    }

    void removeExecutor(ExecutorPod executor) {
        executors.remove(executor.spec().id());
    }

    void requestExecutor(ExecutorSpec spec) {
        executors.computeIfAbsent(
                spec.id(), _ -> ExecutorPod.ofRequested(spec, podFactory.buildPod(spec, unresponsiveNodes)));
    }

    /** Does nothing for a pod that is already tracked. */
    void adoptPod(ExecutorSpec spec, Pod pod) {
        executors.computeIfAbsent(spec.id(), _ -> ExecutorPod.ofAdopted(spec, pod, clock.instant()));
    }

    void stopExecutor(String executorId) {
        findExecutor(executorId).ifPresent(this::stopExecutor);
    }

    void stopAllExecutors() {
        listExecutors().forEach(this::stopExecutor);
    }

    void requestReconnects() {
        for (ExecutorPod executor : executors.values()) {
            if (executor.state() instanceof PodState.Connected(ExecutorStream stream)) {
                stream.requestReconnect();
            }
        }
    }

    /** Stops and reports each executor whose pod has failed or whose deadline has passed. */
    void stopFailedExecutors(Instant now) {
        for (ExecutorPod executor : listExecutors()) {
            if (!executor.state().isStopped()) {
                executor.findFailure(now).ifPresent(cause -> stopLostExecutor(executor, cause));
            }
        }
    }

    void onPodChanged(Pod pod, boolean deleted) {
        podFactory
                .getExecutorSpec(pod)
                .flatMap(spec -> findExecutor(spec.id()))
                .ifPresent(executor -> putExecutor(executor.withObservation(pod, deleted, clock.instant())));
    }

    void onStreamOpened(ExecutorStream stream) {
        findActiveExecutor(stream.getExecutorId())
                .ifPresentOrElse(executor -> connectExecutor(executor, stream), stream::requestExit);
    }

    void onStreamClosed(ExecutorStream stream) {
        findExecutor(stream.getExecutorId())
                .ifPresent(executor ->
                        putExecutor(executor.withState(executor.state().onDisconnected(stream, clock.instant()))));
    }

    void onStreamFailed(ExecutorStream stream, String message) {
        findExecutor(stream.getExecutorId())
                .filter(executor -> executor.state().isConnectedTo(stream))
                .ifPresent(executor -> stopLostExecutor(executor, PodDiagnosis.createLostFailure(message)));
    }

    /** An adopted pod may predate an upgrade. A new pod fails the query, as its replacement would have the same image. */
    void onVersionMismatch(String executorId, int executorVersion) {
        findActiveExecutor(executorId).ifPresent(executor -> {
            stopExecutor(executor);
            if (executor.adopted()) {
                listener.onExecutorDiscarded(executorId, executor.getPodName(), executorVersion);
            } else {
                listener.onPoolFailed(createVersionFailure(executor.spec().image(), executorVersion));
            }
        });
    }

    private QueryFailure createVersionFailure(String image, int executorVersion) {
        String fix = image.equals(podFactory.getConfiguredImage())
                ? "Set the chart's executors.image to the executor image of the operator's release, or unset it, and run the query again."
                : "The query started on that image. Run it again to use " + podFactory.getConfiguredImage() + ".";
        return PodDiagnosis.createLostFailure(
                "The executor image %s has protocol version %d, but the operator has version %d. %s"
                        .formatted(image, executorVersion, ProtocolVersion.CURRENT, fix));
    }

    private void connectExecutor(ExecutorPod executor, ExecutorStream stream) {
        if (executor.state() instanceof PodState.Connected(ExecutorStream previousStream)) {
            previousStream.requestReconnect();
        }
        if (executor.state() instanceof PodState.Starting starting && !executor.adopted()) {
            listener.onExecutorStarted(Duration.between(starting.createdAt(), clock.instant()));
        }
        putExecutor(executor.withState(executor.state().onConnected(stream)));
        listener.onExecutorConnected(stream);
    }

    private void stopExecutor(ExecutorPod executor) {
        putExecutor(executor.withState(executor.state().onStopped(clock.instant())));
        if (executor.state() instanceof PodState.Connected(ExecutorStream stream)) {
            stream.requestExit();
        }
    }

    private void stopLostExecutor(ExecutorPod executor, QueryFailure cause) {
        stopExecutor(executor);
        executor.findSuspectNode().ifPresent(unresponsiveNodes::add);
        listener.onExecutorLost(executor.spec().id(), executor.getPodName(), cause);
    }

    private Optional<ExecutorPod> findExecutor(String executorId) {
        return Optional.ofNullable(executors.get(executorId));
    }

    private Optional<ExecutorPod> findActiveExecutor(String executorId) {
        return findExecutor(executorId).filter(executor -> !executor.state().isStopped());
    }
}
