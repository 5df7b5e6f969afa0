package dev.adaptivequery.operator.pods;

import com.google.common.util.concurrent.MoreExecutors;
import dev.adaptivequery.coordinator.executor.ExecutorPool;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.operator.rpc.ExecutorStream;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Runs one query's executors as pods. Every method only queues an event. An event loop applies the events to the
 * {@link PodTracker}, and then reconciles: it detects failures, creates and deletes pods, and reports pending ones.
 */
public final class PodPool implements ExecutorPool, AutoCloseable {
    private static final Duration DRAIN_TIMEOUT = PodDeleter.TERMINATION_TIMEOUT.multipliedBy(2);

    private final String queryUid;
    private final ExecutorPodFactory podFactory;
    private final PodPoolListener listener;
    private final PodPoolContext context;
    private final Executor eventLoop;
    private final List<ExecutorSpec> adoptedExecutors;

    // Only the event loop uses the remaining fields.
    private final PodTracker tracker;
    private final PodCreator creator;
    private final PodDeleter deleter;
    private final PendingPodMonitor pendingMonitor;
    private PoolState state = new PoolState.Running();
    private boolean reconcileQueued;

    public PodPool(
            ObjectMeta query,
            ExecutorPodFactory podFactory,
            Duration startDeadline,
            PodPoolListener listener,
            PodPoolContext context) {
        this.podFactory = podFactory;
        this.listener = listener;
        this.context = context;
        queryUid = query.getUid();
        eventLoop = MoreExecutors.newSequentialExecutor(context.threadPool());
        tracker = new PodTracker(podFactory, listener, context.clock());
        creator = new PodCreator(query, podFactory, context);
        deleter = new PodDeleter(context.podApi());
        pendingMonitor = new PendingPodMonitor(startDeadline, listener);

        context.podApi().addWatcher(queryUid, (pod, deleted) -> postEvent(() -> tracker.onPodChanged(pod, deleted)));
        adoptedExecutors = adoptExistingPods();
        scheduleTick();
    }

    @Override
    public List<ExecutorSpec> listExistingExecutors() {
        return adoptedExecutors;
    }

    @Override
    public void startExecutor(ExecutorSpec spec) {
        postEvent(() -> tracker.requestExecutor(spec));
    }

    @Override
    public void stopExecutor(String executorId) {
        postEvent(() -> tracker.stopExecutor(executorId));
    }

    @Override
    public CompletableFuture<?> stopAllExecutors() {
        CompletableFuture<Boolean> drained = new CompletableFuture<>();
        postEvent(() -> {
            // A replaced operator may have created pods since this pool started.
            for (Pod pod : context.podApi().listPods(queryUid)) {
                podFactory.getExecutorSpec(pod).ifPresent(spec -> tracker.adoptPod(spec, pod));
            }
            tracker.stopAllExecutors();
            state = state.onDrainRequested(drained);
        });
        return drained.completeOnTimeout(false, DRAIN_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }

    public void onStreamOpened(ExecutorStream stream) {
        postEvent(() -> {
            if (isClosed()) {
                stream.requestReconnect();
            } else {
                tracker.onStreamOpened(stream);
            }
        });
    }

    public void onStreamClosed(ExecutorStream stream) {
        postEvent(() -> tracker.onStreamClosed(stream));
    }

    public void onStreamFailed(ExecutorStream stream, String message) {
        postEvent(() -> tracker.onStreamFailed(stream, message));
    }

    public void onVersionMismatch(String executorId, int executorVersion) {
        postEvent(() -> tracker.onVersionMismatch(executorId, executorVersion));
    }

    /** Deletes no pod, so that the next operator can adopt them. */
    @Override
    public void close() {
        context.podApi().removeWatcher(queryUid);
        eventLoop.execute(() -> {
            state = new PoolState.Closed();
            creator.releaseSlots();
            tracker.requestReconnects();
        });
    }

    /** Returns the executors that have not failed. The pods of the others are deleted without a report. */
    private List<ExecutorSpec> adoptExistingPods() {
        List<ExecutorSpec> liveExecutors = new ArrayList<>();
        for (Pod pod : context.podApi().listPods(queryUid)) {
            podFactory.getExecutorSpec(pod).ifPresent(spec -> {
                boolean failed = PodDiagnosis.findFailure(pod).isPresent();
                if (!failed) {
                    liveExecutors.add(spec);
                }
                postEvent(() -> {
                    tracker.adoptPod(spec, pod);
                    if (failed) {
                        tracker.stopExecutor(spec.id());
                    }
                });
            });
        }
        return List.copyOf(liveExecutors);
    }

    private boolean isClosed() {
        return state instanceof PoolState.Closed;
    }

    private void postEvent(Runnable event) {
        eventLoop.execute(() -> {
            event.run();
            queueReconcile();
        });
    }

    private void scheduleTick() {
        context.timer()
                .execute(() -> postEvent(() -> {
                    if (!isClosed()) {
                        scheduleTick();
                    }
                }));
    }

    /** Queues it behind the pending events, so that a burst of events costs one reconciliation. */
    private void queueReconcile() {
        if (!reconcileQueued) {
            reconcileQueued = true;
            eventLoop.execute(() -> {
                reconcileQueued = false;
                if (!isClosed()) {
                    reconcilePods(context.clock().instant());
                }
            });
        }
    }

    private void reconcilePods(Instant now) {
        tracker.stopFailedExecutors(now);
        Optional<PendingReason> creationReason = createNextPod(now);
        deleteStoppedPods(now);
        pendingMonitor.checkPendingPods(tracker.listExecutors(), creationReason.orElse(null), now);
    }

    /** Returns why no pod was created. After a request it reconciles again, to create the next pod or release the slot. */
    private Optional<PendingReason> createNextPod(Instant now) {
        return switch (creator.createNextPod(tracker.listExecutors(), now)) {
            case PodCreator.Result.Idle _ -> Optional.empty();
            case PodCreator.Result.Deferred(PendingReason reason) -> Optional.of(reason);
            case PodCreator.Result.Created(ExecutorPod executor) -> {
                tracker.putExecutor(executor);
                queueReconcile();
                yield Optional.empty();
            }
            case PodCreator.Result.Rejected(PendingReason reason) -> {
                queueReconcile();
                yield Optional.of(reason);
            }
            case PodCreator.Result.Invalid(PendingReason reason, QueryFailure failure) -> {
                listener.onPoolFailed(failure);
                queueReconcile();
                yield Optional.of(reason);
            }
        };
    }

    private void deleteStoppedPods(Instant now) {
        for (ExecutorPod executor : tracker.listExecutors()) {
            deleter.deleteIfStopped(executor, now)
                    .ifPresentOrElse(tracker::putExecutor, () -> tracker.removeExecutor(executor));
        }
        if (state instanceof PoolState.Draining(List<CompletableFuture<?>> waiters)
                && tracker.listExecutors().stream()
                        .noneMatch(executor -> executor.state().isStopped())) {
            state = new PoolState.Running();
            waiters.forEach(waiter -> waiter.complete(null));
        }
    }
}
