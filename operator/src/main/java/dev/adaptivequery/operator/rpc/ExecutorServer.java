package dev.adaptivequery.operator.rpc;

import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.rpc.CoordinatorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorServiceGrpc;
import dev.adaptivequery.protocol.rpc.Wire;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Accepts executor connections over TLS, and routes each to the query that its token authenticates. */
public final class ExecutorServer implements AutoCloseable {
    private final OperatorIdentity identity;
    private final Function<String, Optional<? extends ExecutorReceiver>> queriesByUid;
    private final Set<GrpcExecutorStream> streams = ConcurrentHashMap.newKeySet();
    private final Server server;
    private final Future<?> heartbeatChecks;

    public ExecutorServer(
            InetSocketAddress address,
            OperatorIdentity identity,
            Function<String, Optional<? extends ExecutorReceiver>> queriesByUid,
            ScheduledExecutorService timer)
            throws IOException {
        this.identity = identity;
        this.queriesByUid = queriesByUid;
        server = NettyServerBuilder.forAddress(address, identity.getServerCredentials())
                .addService(ServerServiceDefinition.builder(ExecutorServiceGrpc.getServiceDescriptor())
                        .addMethod(ExecutorServiceGrpc.getWorkMethod(), this::acceptCall)
                        .build())
                .maxInboundMessageSize(Wire.MAX_MESSAGE_BYTES)
                .maxConcurrentCallsPerConnection(4)
                .maxConnectionIdle(30, TimeUnit.SECONDS)
                .keepAliveTime(1, TimeUnit.MINUTES)
                .build()
                .start();
        heartbeatChecks = timer.scheduleWithFixedDelay(this::checkHeartbeats, 1, 1, TimeUnit.SECONDS);
    }

    int getPort() {
        return server.getPort();
    }

    @Override
    public void close() {
        heartbeatChecks.cancel(false);
        server.shutdownNow();
    }

    /** Decides from the headers alone, so that no message of an unauthenticated client is read. */
    private ServerCall.Listener<ExecutorMessage> acceptCall(
            ServerCall<ExecutorMessage, CoordinatorMessage> call, Metadata headers) {
        String queryUid = headers.get(Wire.QUERY_HEADER);
        String executorId = headers.get(Wire.EXECUTOR_HEADER);
        String token = headers.get(Wire.TOKEN_HEADER);
        if (queryUid == null || executorId == null || token == null || !identity.isValidToken(queryUid, token)) {
            return rejectCall(call, Status.UNAUTHENTICATED.withDescription("The token is not valid for this query."));
        }
        Optional<? extends ExecutorReceiver> query = queriesByUid.apply(queryUid);
        if (query.isEmpty()) {
            return rejectCall(call, Status.UNAVAILABLE.withDescription("The operator is not running this query."));
        }
        int executorVersion = Wire.getVersion(headers);
        if (executorVersion != ProtocolVersion.CURRENT) {
            // The query is notified first, so that it does not count the executor's exit as a crash.
            query.get().onVersionMismatch(executorId, executorVersion);
            // Release 0.1.0 exits on PERMISSION_DENIED, but reconnects on FAILED_PRECONDITION.
            return rejectCall(
                    call,
                    Status.PERMISSION_DENIED.withDescription(
                            "This executor has protocol version %d, but the operator has version %d."
                                    .formatted(executorVersion, ProtocolVersion.CURRENT)));
        }
        return ServerCalls.<ExecutorMessage, CoordinatorMessage>asyncBidiStreamingCall(
                        outgoing -> openStream(executorId, query.get(), outgoing))
                .startCall(withVersionHeader(call), headers);
    }

    private static <I, O> ServerCall<I, O> withVersionHeader(ServerCall<I, O> call) {
        return new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
            @Override
            public void sendHeaders(Metadata responseHeaders) {
                Wire.putVersion(responseHeaders);
                super.sendHeaders(responseHeaders);
            }
        };
    }

    private GrpcExecutorStream openStream(
            String executorId, ExecutorReceiver query, StreamObserver<CoordinatorMessage> outgoing) {
        GrpcExecutorStream stream = new GrpcExecutorStream(executorId, query, outgoing);
        // Without a handler, a write to a call that the executor has just cancelled throws.
        ((ServerCallStreamObserver<CoordinatorMessage>) outgoing).setOnCancelHandler(stream::onCompleted);
        streams.add(stream);
        stream.startSession();
        return stream;
    }

    private void checkHeartbeats() {
        streams.forEach(GrpcExecutorStream::checkHeartbeat);
        streams.removeIf(stream -> !stream.isOpen());
    }

    private static ServerCall.Listener<ExecutorMessage> rejectCall(ServerCall<?, ?> call, Status status) {
        call.close(status, new Metadata());
        return new ServerCall.Listener<>() {};
    }
}
