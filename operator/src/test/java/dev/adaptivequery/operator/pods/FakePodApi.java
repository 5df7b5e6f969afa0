package dev.adaptivequery.operator.pods;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An in-memory API server for one query. It records each request, and tests play the kubelet. */
final class FakePodApi implements PodApi {
    /** Such as {@code create secret}, {@code create 1}, {@code delete 1} and {@code force-delete 1}. */
    final List<String> requests = new ArrayList<>();

    private final Map<String, Pod> podsByExecutorId = new LinkedHashMap<>();
    private Watcher watcher;
    private KubernetesClientException error;

    /** Makes all later requests fail. */
    void injectError(int code, String message) {
        error = new KubernetesClientException(
                new StatusBuilder().withCode(code).withMessage(message).build());
    }

    void clearError() {
        error = null;
    }

    Pod getPod(String executorId) {
        return podsByExecutorId.get(executorId);
    }

    void putPod(Pod pod) {
        podsByExecutorId.put(getExecutorId(pod), pod);
        if (watcher != null) {
            watcher.onPodChanged(pod, false);
        }
    }

    /** Binds the pod to {@code node-1} and sets its status from YAML. */
    void setStatus(String executorId, String statusYaml) {
        putPod(new PodBuilder(getPod(executorId))
                .editSpec()
                .withNodeName("node-1")
                .endSpec()
                .withStatus(new KubernetesSerialization().unmarshal("---\n{" + statusYaml + "}", PodStatus.class))
                .build());
    }

    void removePod(String executorId) {
        watcher.onPodChanged(podsByExecutorId.remove(executorId), true);
    }

    @Override
    public List<Pod> listPods(String queryUid) {
        return List.copyOf(podsByExecutorId.values());
    }

    @Override
    public void addWatcher(String queryUid, Watcher newWatcher) {
        watcher = newWatcher;
    }

    @Override
    public void removeWatcher(String queryUid) {
        watcher = null;
    }

    @Override
    public void createIfAbsent(HasMetadata resource) {
        if (resource instanceof Pod pod) {
            recordRequest("create " + getExecutorId(pod));
            podsByExecutorId.putIfAbsent(getExecutorId(pod), pod);
        } else {
            requests.add("create secret");
        }
    }

    @Override
    public boolean deletePod(Pod pod, boolean force) {
        recordRequest((force ? "force-delete " : "delete ") + getExecutorId(pod));
        return podsByExecutorId.containsKey(getExecutorId(pod));
    }

    private void recordRequest(String request) {
        requests.add(request);
        if (error != null) {
            throw error;
        }
    }

    private static String getExecutorId(Pod pod) {
        String name = pod.getMetadata().getName();
        return name.substring(name.lastIndexOf('-') + 1);
    }
}
