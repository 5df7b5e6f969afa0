package dev.adaptivequery.operator.pods;

import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates one query's pods within the executor limit, and backs off while the API server rejects them. */
final class PodCreator {
    private static final int HTTP_UNPROCESSABLE_ENTITY = 422;
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    private final PodPoolContext context;
    private final ExecutorPodFactory podFactory;
    private final ExecutorSlots.Requester requester;
    private boolean secretCreated;
    private @Nullable Backoff backoff;

    private record Backoff(PendingReason reason, Instant retryAt) {}

    sealed interface Result {
        /** No pod was requested. */
        record Idle() implements Result {}

        record Created(ExecutorPod executor) implements Result {}

        /** No request was sent, because of the executor limit or the backoff. */
        record Deferred(PendingReason reason) implements Result {}

        record Rejected(PendingReason reason) implements Result {}

        /** The API server found the pod invalid, so a retry cannot succeed. */
        record Invalid(PendingReason reason, QueryFailure failure) implements Result {}
    }

    PodCreator(ObjectMeta query, ExecutorPodFactory podFactory, PodPoolContext context) {
        this.context = context;
        this.podFactory = podFactory;
        requester = context.slots().createRequester(query);
    }

    /**
     * Updates the query's demand for slots, and creates the pod of the oldest requested executor. It creates only one,
     * so that a rejection costs one request rather than one for each executor.
     */
    Result createNextPod(Collection<ExecutorPod> executors, Instant now) {
        List<ExecutorPod> requested = executors.stream()
                .filter(executor -> executor.state() instanceof PodState.Requested)
                .toList();
        int heldCount = executors.size() - requested.size();
        if (backoff != null && now.isBefore(backoff.retryAt())) {
            // While its namespace rejects pods, a query reserves no slot that a newer query could use.
            context.slots().tryAcquireSlot(requester, heldCount, 0);
            return new Result.Deferred(backoff.reason());
        }
        if (context.slots().tryAcquireSlot(requester, heldCount, requested.size())) {
            return createPod(requested.getFirst(), now);
        }
        return requested.isEmpty()
                ? new Result.Idle()
                : new Result.Deferred(context.slots().getPendingReason());
    }

    void releaseSlots() {
        context.slots().releaseSlots(requester);
    }

    private Result createPod(ExecutorPod executor, Instant now) {
        try {
            if (!secretCreated) {
                context.podApi().createIfAbsent(podFactory.buildSecret());
                secretCreated = true;
            }
            context.podApi().createIfAbsent(executor.pod());
            return new Result.Created(executor.withState(executor.state().onObserved(executor.pod(), now)));
        } catch (KubernetesClientException e) {
            String message = e.getStatus() == null
                    ? e.toString()
                    : String.valueOf(e.getStatus().getMessage());
            PendingReason reason = PodDiagnosis.parseRejection(message);
            // The request may have taken longer than the delay, so the delay starts at its end.
            backoff = new Backoff(reason, context.clock().instant().plus(RETRY_DELAY));
            return e.getCode() == HTTP_UNPROCESSABLE_ENTITY
                    ? new Result.Invalid(
                            reason, QueryFailure.ofSafe(FailureReason.InvalidSpec, "spec.executors: " + message))
                    : new Result.Rejected(reason);
        }
    }
}
