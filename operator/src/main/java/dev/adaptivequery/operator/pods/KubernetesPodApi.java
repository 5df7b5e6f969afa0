package dev.adaptivequery.operator.pods;

import static java.net.HttpURLConnection.HTTP_CONFLICT;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The executor pods of all queries, with one informer for each watched namespace. */
public final class KubernetesPodApi implements PodApi {
    private static final String QUERY_INDEX = "query";

    private final KubernetesClient client;
    private final List<SharedIndexInformer<Pod>> informers = new ArrayList<>();
    private final Map<String, Watcher> watchers = new ConcurrentHashMap<>();

    /** Blocks until the informers have listed the existing pods. */
    public KubernetesPodApi(KubernetesClient client, Set<String> namespaces) {
        this.client = client;

        for (String namespace : namespaces) {
            SharedIndexInformer<Pod> informer = client.pods()
                    .inNamespace(namespace)
                    .withLabel(ExecutorPodFactory.QUERY_UID_LABEL)
                    .runnableInformer(0)
                    .addIndexers(Map.of(QUERY_INDEX, pod -> List.of(getQueryUid(pod))))
                    .addEventHandler(new Dispatcher());
            informers.add(informer.run());
        }
    }

    public boolean isRunning() {
        return informers.stream().allMatch(SharedIndexInformer::isRunning);
    }

    public long countActivePods() {
        return countActivePodsExcept(Set.of());
    }

    @Override
    public List<Pod> listPods(String queryUid) {
        return informers.stream()
                .flatMap(informer -> informer.getIndexer().byIndex(QUERY_INDEX, queryUid).stream())
                .filter(pod -> pod.hasOwnerReferenceFor(queryUid))
                .toList();
    }

    @Override
    public void addWatcher(String queryUid, Watcher watcher) {
        watchers.put(queryUid, watcher);
    }

    @Override
    public void removeWatcher(String queryUid) {
        watchers.remove(queryUid);
    }

    @Override
    public void createIfAbsent(HasMetadata resource) {
        try {
            client.resource(resource).create();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HTTP_CONFLICT
                    || e.getStatus() == null
                    || !"AlreadyExists".equals(e.getStatus().getReason())) {
                throw e;
            }
        }
    }

    @Override
    public boolean deletePod(Pod pod, boolean force) {
        return !client.resource(pod).withGracePeriod(force ? 0 : 1).delete().isEmpty();
    }

    public long countActivePodsExcept(Set<String> queryUids) {
        return informers.stream()
                .flatMap(informer -> informer.getStore().list().stream())
                .filter(pod -> !queryUids.contains(getQueryUid(pod)) && !PodDiagnosis.isTerminated(pod))
                .count();
    }

    private static String getQueryUid(Pod pod) {
        return pod.getMetadata().getLabels().getOrDefault(ExecutorPodFactory.QUERY_UID_LABEL, "");
    }

    private final class Dispatcher implements ResourceEventHandler<Pod> {
        @Override
        public void onAdd(Pod pod) {
            notifyWatcher(pod, false);
        }

        @Override
        public void onUpdate(Pod oldPod, Pod pod) {
            notifyWatcher(pod, false);
        }

        @Override
        public void onDelete(Pod pod, boolean finalStateUnknown) {
            notifyWatcher(pod, true);
        }

        private void notifyWatcher(Pod pod, boolean deleted) {
            Watcher watcher = watchers.get(getQueryUid(pod));
            if (watcher != null) {
                watcher.onPodChanged(pod, deleted);
            }
        }
    }
}
