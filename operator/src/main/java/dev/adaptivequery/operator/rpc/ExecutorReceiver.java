package dev.adaptivequery.operator.rpc;

import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.storage.StoreConfig;
import java.util.Map;

/** Receives the events of one query's executor streams. No method may block. */
public interface ExecutorReceiver {
    Map<String, StoreConfig> getStoreConfigs();

    void onStreamOpened(ExecutorStream stream);

    void onAttemptFinished(String executorId, TaskOutcome outcome);

    /** The connection closed. The executor may have terminated, or may reconnect. */
    void onStreamClosed(ExecutorStream stream);

    /** The executor's heartbeat timed out, or it sent a malformed message. It must be replaced. */
    void onStreamFailed(ExecutorStream stream, String message);

    /** An authenticated executor has another protocol version. It gets no stream, and exits. */
    void onVersionMismatch(String executorId, int executorVersion);
}
