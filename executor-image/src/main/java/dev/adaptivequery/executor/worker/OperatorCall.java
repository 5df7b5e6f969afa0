package dev.adaptivequery.executor.worker;

import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.rpc.CoordinatorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorServiceGrpc;
import dev.adaptivequery.protocol.rpc.Wire;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One channel to the operator, with its single gRPC call. */
final class OperatorCall extends ClientCall.Listener<CoordinatorMessage> {
    private final Consumer<CoordinatorMessage> receiver;
    private final ManagedChannel channel;
    private final ClientCall<ExecutorMessage, CoordinatorMessage> call;
    private final Metadata headers = new Metadata();
    /** The first status is the one that ends the call. */
    private final BlockingQueue<Status> closeStatus = new LinkedBlockingQueue<>();

    private volatile long lastMessageNanos = System.nanoTime();
    private volatile boolean versionAccepted;
    private boolean started;

    /** Reads the token and the CA certificate again for each call, because the operator may have replaced them. */
    OperatorCall(ExecutorEnvironment environment, Consumer<CoordinatorMessage> receiver) throws IOException {
        this.receiver = receiver;
        Wire.putVersion(headers);
        headers.put(Wire.QUERY_HEADER, environment.queryUid());
        headers.put(Wire.EXECUTOR_HEADER, environment.executorId());
        headers.put(
                Wire.TOKEN_HEADER,
                Files.readString(environment.credentialsDirectory().resolve("token"))
                        .strip());
        ManagedChannelBuilder<?> builder = Grpc.newChannelBuilder(
                        "dns:///" + environment.operatorAddress(),
                        TlsChannelCredentials.newBuilder()
                                .trustManager(environment
                                        .credentialsDirectory()
                                        .resolve("ca.crt")
                                        .toFile())
                                .build())
                .disableRetry()
                .disableServiceConfigLookUp()
                // A task contains a plan of up to MAX_MESSAGE_BYTES in addition to its inputs.
                .maxInboundMessageSize(2 * Wire.MAX_MESSAGE_BYTES);
        if (environment.operatorName() != null) {
            builder.overrideAuthority(environment.operatorName());
        }
        channel = builder.build();
        call = channel.newCall(ExecutorServiceGrpc.getWorkMethod(), CallOptions.DEFAULT);
    }

    /** Sends heartbeats until the call closes or the operator's heartbeat times out, and returns the status. */
    Status runUntilClosed() throws InterruptedException {
        try {
            synchronized (this) {
                call.start(this, headers);
                call.request(Integer.MAX_VALUE);
                started = true;
            }
            do {
                sendMessage(Wire.HEARTBEAT_REQUEST);
                Status status = closeStatus.poll(Wire.HEARTBEAT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
                if (status != null) {
                    return status;
                }
            } while (System.nanoTime() - lastMessageNanos < Wire.HEARTBEAT_TIMEOUT.toNanos());
            return Status.UNAVAILABLE.withDescription("The heartbeat timed out");
        } finally {
            channel.shutdownNow();
        }
    }

    /** Drops the message unless the call is open. The coordinator reassigns all attempts on each new connection. */
    synchronized void sendMessage(ExecutorMessage message) {
        if (started) {
            call.sendMessage(message);
        }
    }

    @Override
    public void onHeaders(Metadata responseHeaders) {
        // Release 0.1.0 of the operator accepts an executor of any version, so this end must check too.
        int operatorVersion = Wire.getVersion(responseHeaders);
        versionAccepted = operatorVersion == ProtocolVersion.CURRENT;
        if (!versionAccepted) {
            closeStatus.add(Status.FAILED_PRECONDITION.withDescription(
                    "The operator has protocol version %d, but this executor has version %d. Use operator and executor images of the same release."
                            .formatted(operatorVersion, ProtocolVersion.CURRENT)));
        }
    }

    @Override
    public void onMessage(CoordinatorMessage message) {
        lastMessageNanos = System.nanoTime();
        if (versionAccepted) {
            receiver.accept(message);
        }
    }

    @Override
    public void onClose(Status status, Metadata trailers) {
        closeStatus.add(status);
    }
}
