package dev.adaptivequery.operator.rpc;

import dev.adaptivequery.coordinator.executor.ExecutorConnection;

/** One connection of one executor. No method blocks. */
public interface ExecutorStream extends ExecutorConnection {
    String getExecutorId();

    /** Closes the stream with a status on which the executor exits. */
    void requestExit();

    /** Closes the stream with a status on which the executor reconnects, possibly to another operator. */
    void requestReconnect();
}
