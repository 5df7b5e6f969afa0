package dev.adaptivequery.operator.pods;

import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * An immutable snapshot of one executor, from its request until its pod is deleted.
 *
 * @param pod the last observed pod, or the desired one before the first observation
 * @param adopted whether an earlier pool of the query created the pod
 * @param deleted whether the watch has reported the pod's deletion
 */
record ExecutorPod(ExecutorSpec spec, Pod pod, boolean adopted, boolean deleted, PodState state) {
    static ExecutorPod ofRequested(ExecutorSpec spec, Pod desiredPod) {
        return new ExecutorPod(spec, desiredPod, false, false, new PodState.Requested());
    }

    static ExecutorPod ofAdopted(ExecutorSpec spec, Pod pod, Instant now) {
        return new ExecutorPod(spec, pod, true, false, new PodState.Requested().onObserved(pod, now));
    }

    ExecutorPod withObservation(Pod observedPod, boolean podDeleted, Instant now) {
        return new ExecutorPod(spec, observedPod, adopted, podDeleted, state.onObserved(observedPod, now));
    }

    ExecutorPod withState(PodState newState) {
        return new ExecutorPod(spec, pod, adopted, deleted, newState);
    }

    String getPodName() {
        return pod.getMetadata().getName();
    }

    /** Returns why the executor is lost. A cause that Kubernetes reports takes precedence over a timeout. */
    Optional<QueryFailure> findFailure(Instant now) {
        return PodDiagnosis.findFailure(pod)
                .or(() -> (deleted ? Optional.of("Its pod was deleted.") : state.findTimeout(pod, now))
                        .map(PodDiagnosis::createLostFailure));
    }

    /** Returns the node of a lost executor if Kubernetes reports no cause, because that node may be down. */
    Optional<String> findSuspectNode() {
        return deleted || PodDiagnosis.findFailure(pod).isPresent()
                ? Optional.empty()
                : Optional.ofNullable(pod.getSpec().getNodeName());
    }

    /** Whether this executor is connected and can run the tasks for which {@code other} was requested. */
    boolean canReplace(ExecutorPod other) {
        return state instanceof PodState.Connected
                && Objects.equals(spec.stageId(), other.spec.stageId())
                && spec.memoryBytes() >= other.spec.memoryBytes()
                && spec.scratchFactor() >= other.spec.scratchFactor();
    }
}
