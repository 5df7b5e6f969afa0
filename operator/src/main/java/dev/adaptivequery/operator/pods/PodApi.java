package dev.adaptivequery.operator.pods;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;

/** The operations on executor pods that a pool needs. A failed request throws {@code KubernetesClientException}. */
public interface PodApi {
    interface Watcher {
        void onPodChanged(Pod pod, boolean deleted);
    }

    /** Returns the query's pods from a cache, without blocking. */
    List<Pod> listPods(String queryUid);

    /** A query has at most one watcher. */
    void addWatcher(String queryUid, Watcher watcher);

    void removeWatcher(String queryUid);

    /** Names are derived from the query's UID, so an existing resource means that an earlier request succeeded. */
    void createIfAbsent(HasMetadata resource);

    /**
     * @param force whether to delete the pod without waiting for the kubelet's confirmation
     * @return false if the pod did not exist
     */
    boolean deletePod(Pod pod, boolean force);
}
