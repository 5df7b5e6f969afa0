package dev.adaptivequery.operator.query;

import com.fasterxml.jackson.databind.node.NullNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and writes queries and their events. No method affects a newer query with the same name. */
final class QueryApi {
    private static final Logger LOG = LoggerFactory.getLogger(QueryApi.class);
    private static final int MAX_QUEUED_EVENTS = 5_000;

    private final KubernetesClient client;
    private final AtomicLong eventSequence = new AtomicLong(TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()));

    // Events only repeat the status and the log, so they are dropped when the queue is full.
    private final Executor eventQueue = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_QUEUED_EVENTS),
            new ThreadPoolExecutor.DiscardPolicy());

    QueryApi(KubernetesClient client) {
        this.client = client;
    }

    /** Reads the query from the API server. A cached copy may be older than the operator's own last write. */
    Optional<AdaptiveQuery> fetchLatest(AdaptiveQuery query) {
        return Optional.ofNullable(client.resource(query).get())
                .filter(latest ->
                        latest.getMetadata().getUid().equals(query.getMetadata().getUid()));
    }

    /**
     * Does nothing if the query was deleted, or if another operator has written a final status.
     *
     * @param previousStatus the status that {@code status} replaces
     */
    void replaceStatus(AdaptiveQuery query, @Nullable AdaptiveQueryStatus previousStatus, AdaptiveQueryStatus status) {
        boolean wasUnfinished =
                previousStatus != null && !previousStatus.phase().isFinished();
        List<Map<String, Object>> patch = new ArrayList<>();
        patch.add(
                buildPatchOperation("test", "/metadata/uid", query.getMetadata().getUid()));
        if (wasUnfinished) {
            patch.add(buildPatchOperation("test", "/status/completionTime", NullNode.getInstance()));
        }
        patch.add(buildPatchOperation("add", "/status", status));
        try {
            client.resource(query)
                    .subresource("status")
                    .patch(
                            PatchContext.of(PatchType.JSON),
                            client.getKubernetesSerialization().asJson(patch));
        } catch (KubernetesClientException e) {
            if (fetchLatest(query)
                    .filter(latest -> !(wasUnfinished && isFinished(latest)))
                    .isPresent()) {
                throw e;
            }
        }
    }

    static boolean isFinished(AdaptiveQuery query) {
        return query.getStatus() != null && query.getStatus().phase().isFinished();
    }

    private static Map<String, Object> buildPatchOperation(String kind, String path, Object value) {
        return Map.of("op", kind, "path", path, "value", value);
    }

    /** Does nothing if the query has changed since it was read. */
    void deleteIfUnchanged(AdaptiveQuery query) {
        fetchLatest(query)
                .filter(latest -> latest.getMetadata()
                        .getResourceVersion()
                        .equals(query.getMetadata().getResourceVersion()))
                .ifPresent(latest -> client.resource(latest).delete());
    }

    /** Does not block. */
    void recordEvent(ObjectMeta query, boolean warning, String reason, String message) {
        String now = Statuses.formatTimestamp(Instant.now());
        Event event = new EventBuilder()
                .withNewMetadata()
                // kubectl orders the events of one second by name.
                .withName(query.getUid() + "." + Long.toHexString(eventSequence.incrementAndGet()))
                .withNamespace(query.getNamespace())
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(AdaptiveQuery.API_VERSION)
                .withKind(AdaptiveQuery.KIND)
                .withNamespace(query.getNamespace())
                .withName(query.getName())
                .withUid(query.getUid())
                .endInvolvedObject()
                .withType(warning ? "Warning" : "Normal")
                .withReason(reason)
                .withMessage(Statuses.truncateMessage(message))
                .withNewSource("adaptive-query", null)
                .withFirstTimestamp(now)
                .withLastTimestamp(now)
                .withCount(1)
                .build();
        eventQueue.execute(() -> {
            try {
                client.resource(event).create();
            } catch (KubernetesClientException e) {
                LOG.warn("Could not record an event: {}", e.getMessage());
            }
        });
    }
}
