package dev.adaptivequery.e2e.harness;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;

/** Sends signals to a pod's container through containerd, because Kubernetes has no API for that. */
public record Containers(Cluster cluster) {
    public static boolean isRunning(Pod pod) {
        return !pod.isMarkedForDeletion()
                && pod.getStatus().getContainerStatuses().stream()
                        .anyMatch(container -> container.getState().getRunning() != null);
    }

    public void killContainer(Pod pod) {
        sendSignal(pod, "SIGKILL").assertSuccess();
    }

    /** For a pod that may have ended since it was listed. */
    public boolean killIfRunning(Pod pod) {
        return sendSignal(pod, "SIGKILL").exitCode() == 0;
    }

    public void pauseContainer(Pod pod) {
        sendSignal(pod, "SIGSTOP").assertSuccess();
    }

    public void resumeContainer(Pod pod) {
        sendSignal(pod, "SIGCONT").assertSuccess();
    }

    private CommandResult sendSignal(Pod pod, String signal) {
        String id = pod.getStatus().getContainerStatuses().getFirst().getContainerID();
        return cluster.runCtr(
                pod.getSpec().getNodeName(),
                List.of("tasks", "kill", "--signal", signal, id.substring("containerd://".length())));
    }
}
