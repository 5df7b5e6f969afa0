package dev.adaptivequery.operator.rpc;

import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.rpc.CoordinatorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorMessage;
import dev.adaptivequery.protocol.rpc.Wire;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;

/** The server side of one executor's gRPC call, after authentication and the version check. */
final class GrpcExecutorStream implements ExecutorStream, StreamObserver<ExecutorMessage> {
    private final String executorId;
    private final ExecutorReceiver query;
    private final StreamObserver<CoordinatorMessage> outgoing;
    private volatile long lastMessageNanos = System.nanoTime();
    private boolean open = true;

    GrpcExecutorStream(String executorId, ExecutorReceiver query, StreamObserver<CoordinatorMessage> outgoing) {
        this.executorId = executorId;
        this.query = query;
        this.outgoing = outgoing;
    }

    @Override
    public String getExecutorId() {
        return executorId;
    }

    @Override
    public void send(Instruction instruction) {
        writeMessage(Wire.encodeInstruction(instruction));
    }

    @Override
    public void requestExit() {
        closeCall(Status.OK);
    }

    @Override
    public void requestReconnect() {
        closeCall(Status.UNAVAILABLE);
    }

    @Override
    public void onNext(ExecutorMessage message) {
        lastMessageNanos = System.nanoTime();
        if (!isOpen()) {
            return;
        }
        try {
            if (message.hasHeartbeat()) {
                writeMessage(Wire.HEARTBEAT_REPLY);
            }
            Wire.decodeOutcome(message).ifPresent(outcome -> query.onAttemptFinished(executorId, outcome));
        } catch (RuntimeException _) {
            failStream("It sent a message that cannot be decoded.");
        }
    }

    @Override
    public void onError(Throwable error) {
        onCompleted();
    }

    @Override
    public void onCompleted() {
        if (closeCall(Status.UNAVAILABLE)) {
            query.onStreamClosed(this);
        }
    }

    void startSession() {
        writeMessage(Wire.encodeStores(query.getStoreConfigs()));
        query.onStreamOpened(this);
    }

    /** Detects a paused executor or a failed node, both of which leave the connection open. */
    void checkHeartbeat() {
        if (System.nanoTime() - lastMessageNanos > Wire.HEARTBEAT_TIMEOUT.toNanos()) {
            failStream("It sent no heartbeat for " + Wire.HEARTBEAT_TIMEOUT.toSeconds() + " s.");
        }
    }

    synchronized boolean isOpen() {
        return open;
    }

    private void failStream(String message) {
        if (closeCall(Status.OK)) {
            query.onStreamFailed(this, message);
        }
    }

    private synchronized void writeMessage(CoordinatorMessage message) {
        if (open) {
            outgoing.onNext(message);
        }
    }

    private synchronized boolean closeCall(Status status) {
        if (!open) {
            return false;
        }
        open = false;
        if (status.isOk()) {
            outgoing.onCompleted();
        } else {
            outgoing.onError(status.asException());
        }
        return true;
    }
}
