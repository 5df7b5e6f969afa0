package dev.adaptivequery.coordinator.executor;

import dev.adaptivequery.protocol.Instruction;

/** The connection over which a coordinator sends instructions to an executor. */
public interface ExecutorConnection {
    /** Never blocks or throws. A broken connection is reported through {@code Coordinator.onExecutorLost}. */
    void send(Instruction instruction);
}
