package dev.adaptivequery.operator.pods;

import dev.adaptivequery.operator.rpc.ExecutorStream;
import dev.adaptivequery.types.QueryFailure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Receives the events of one query's pods. One thread at a time calls it, and no method may block. */
public interface PodPoolListener {
    void onExecutorConnected(ExecutorStream stream);

    /** A new pod's executor has connected for the first time, {@code startupTime} after the pod's creation. */
    void onExecutorStarted(Duration startupTime);

    void onExecutorLost(String executorId, String podName, QueryFailure cause);

    /** An adopted executor has another protocol version and is being deleted. This is not a failure of the query. */
    void onExecutorDiscarded(String executorId, String podName, int executorVersion);

    /** The reason of the oldest pending pod has changed. It is null if no pod is pending for a known reason. */
    void onPendingReasonChanged(@Nullable PendingReason pendingReason);

    /** The query cannot get the executors that it needs. */
    void onPoolFailed(QueryFailure failure);
}
