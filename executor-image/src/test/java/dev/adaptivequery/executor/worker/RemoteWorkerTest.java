package dev.adaptivequery.executor.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.ByteString;
import dev.adaptivequery.connector.spi.OutputMode;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.WritePlan;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.PlanResult;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.QueryDefinition;
import dev.adaptivequery.protocol.TaskHandler;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.protocol.rpc.CoordinatorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorServiceGrpc;
import dev.adaptivequery.protocol.rpc.Wire;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.RedactableText;
import io.grpc.ForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class RemoteWorkerTest {
    private static final HeldCertificate CERTIFICATE = createCertificate();
    private static final Location QUERY_DIRECTORY = Location.s3("default", "s3://bucket/query/");
    private static final QueryDefinition QUERY = new QueryDefinition(
            "SELECT 1",
            Map.of(),
            List.of(),
            List.of(OutputTarget.ofParquet("query", null, OutputMode.APPEND, 1)),
            "UTC",
            1,
            new QueryLayout(QUERY_DIRECTORY));
    private static final TaskResult RESULT = new TaskResult(1, 2, 3, 4, null);
    private static final int BLOCKING_TASK = 1;
    private static final int FAILING_TASK = 2;

    private final BlockingQueue<StreamObserver<CoordinatorMessage>> calls = new LinkedBlockingQueue<>();
    private final BlockingQueue<Metadata> headers = new LinkedBlockingQueue<>();
    private final BlockingQueue<TaskOutcome> outcomes = new LinkedBlockingQueue<>();
    private final CountDownLatch blockingTaskStarted = new CountDownLatch(1);
    private final CountDownLatch blockingTaskCancelled = new CountDownLatch(1);
    private final AtomicInteger handlerCount = new AtomicInteger();
    private final ExecutorService process = Executors.newSingleThreadExecutor();

    @TempDir
    Path directory;

    private Server server;
    private volatile String operatorVersion = Integer.toString(ProtocolVersion.CURRENT);

    private static HeldCertificate createCertificate() {
        return new HeldCertificate.Builder()
                .addSubjectAlternativeName("operator.test")
                .build();
    }

    @BeforeEach
    void startOperator() throws IOException {
        Files.writeString(directory.resolve("token"), "secret\n");
        Files.writeString(directory.resolve("ca.crt"), CERTIFICATE.certificatePem());
        startServer(0);
    }

    @AfterEach
    void stopOperator() {
        process.shutdownNow();
        server.shutdownNow();
    }

    @Test
    void runsTasksAndExitsWhenTheOperatorCompletesTheCall() throws Exception {
        Future<Integer> exitCode = startWorker();
        StreamObserver<CoordinatorMessage> call = acceptCall();

        call.onNext(createRunMessage(0));
        assertThat(outcomes.take()).isEqualTo(new TaskOutcome.Finished(new TaskAttempt(1, 0, 1), "v1", RESULT));
        call.onNext(createRunMessage(FAILING_TASK));
        assertThat(outcomes.take())
                .isEqualTo(new TaskOutcome.Failed(
                        new TaskAttempt(1, FAILING_TASK, 1),
                        FailureReason.OutOfScratch,
                        RedactableText.ofSafe("The scratch space is full.")));
        call.onCompleted();

        assertThat(exitCode.get()).isZero();
        Metadata requestHeaders = headers.take();
        assertThat(List.of(
                        requestHeaders.get(Wire.QUERY_HEADER),
                        requestHeaders.get(Wire.EXECUTOR_HEADER),
                        requestHeaders.get(Wire.TOKEN_HEADER)))
                .containsExactly("query", "1-a", "secret");
        assertThat(Wire.getVersion(requestHeaders)).isEqualTo(ProtocolVersion.CURRENT);
    }

    @Test
    void cancelsOneOfTwoConcurrentTasks() throws Exception {
        Future<Integer> exitCode = startWorker();
        StreamObserver<CoordinatorMessage> call = acceptCall();
        call.onNext(createRunMessage(BLOCKING_TASK));
        call.onNext(createRunMessage(0));
        assertThat(outcomes.take().attempt().taskIndex()).isZero();

        call.onNext(Wire.encodeInstruction(new Instruction.Cancel(new TaskAttempt(1, BLOCKING_TASK, 1))));

        assertThat(((TaskOutcome.Failed) outcomes.take()).reason()).isEqualTo(FailureReason.Cancelled);
        assertThat(exitCode).isNotDone();
    }

    @Test
    void cancelsTasksAndKeepsHandlerWhenTheOperatorRestarts() throws Exception {
        Future<Integer> exitCode = startWorker();
        acceptCall().onNext(createRunMessage(BLOCKING_TASK));
        blockingTaskStarted.await();

        int port = server.getPort();
        server.shutdownNow().awaitTermination();
        blockingTaskCancelled.await();
        startServer(port);
        acceptCall().onNext(createRunMessage(0));

        assertThat(Stream.generate(() -> Uninterruptibles.takeUninterruptibly(outcomes))
                        .filter(TaskOutcome.Finished.class::isInstance)
                        .findFirst())
                .contains(new TaskOutcome.Finished(new TaskAttempt(1, 0, 1), "v1", RESULT));
        assertThat(handlerCount).hasValue(1);
        assertThat(exitCode).isNotDone();
    }

    @Test
    void exitsWhenItsTokenIsRejected() throws Exception {
        Future<Integer> exitCode = startWorker();

        calls.take().onError(Status.UNAUTHENTICATED.asException());

        assertThat(exitCode.get()).isEqualTo(1);
    }

    @Test
    void exitsWhenTheOperatorRejectsItsVersion() throws Exception {
        Future<Integer> exitCode = startWorker();

        calls.take().onError(Status.PERMISSION_DENIED.asException());

        assertThat(exitCode.get()).isEqualTo(1);
    }

    /** Release 0.1.0 sends no version, and accepts every executor. */
    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "99")
    void runsNoTaskForAnOperatorOfAnotherVersion(String version) throws Exception {
        operatorVersion = version;
        Future<Integer> exitCode = startWorker();

        acceptCall().onNext(createRunMessage(0));

        assertThat(exitCode.get()).isEqualTo(1);
        assertThat(handlerCount).hasValue(0);
    }

    @Test
    void skipsUnknownMessageKindsAndUnknownStoreFields() throws Exception {
        Future<Integer> exitCode = startWorker();
        StreamObserver<CoordinatorMessage> call = calls.take();

        // Field 15, length-delimited and empty.
        call.onNext(CoordinatorMessage.parseFrom(new byte[] {15 << 3 | 2, 0}));
        call.onNext(CoordinatorMessage.newBuilder()
                .setStoresJson(ByteString.copyFromUtf8("""
                {"stores": {"default": {"endpoint": "http://127.0.0.1:%d", "added": 1}}, "added": 1}""".formatted(server.getPort())))
                .build());
        call.onNext(Wire.encodeInstruction(new Instruction.Open(QUERY)));
        call.onNext(createRunMessage(0));

        assertThat(outcomes.take()).isInstanceOf(TaskOutcome.Finished.class);
        assertThat(exitCode).isNotDone();
    }

    @Test
    void exitsRatherThanRunATaskWithAnUnknownField() throws Exception {
        Future<Integer> exitCode = startWorker();
        ObjectNode task = Json.read(createRunMessage(0).getInstructionJson().toByteArray(), ObjectNode.class)
                .put("added", 1);

        acceptCall()
                .onNext(CoordinatorMessage.newBuilder()
                        .setInstructionJson(ByteString.copyFrom(Json.write(task)))
                        .build());

        assertThat(exitCode.get()).isEqualTo(1);
        assertThat(outcomes).isEmpty();
    }

    @Test
    void sendsNoTokenToAServerThatItsAuthorityDidNotSign() throws Exception {
        Files.writeString(directory.resolve("ca.crt"), createCertificate().certificatePem());

        Status status = new OperatorCall(createEnvironment(), _ -> {}).runUntilClosed();

        assertThat(status.getCause()).isInstanceOf(SSLException.class);
        assertThat(headers).isEmpty();
    }

    @Test
    void anOutcomeTooLargeToSendBecomesAFailure() {
        WrittenFiles files = new WrittenFiles(0, 1, 1, List.of(), List.of(List.of("x".repeat(Wire.MAX_MESSAGE_BYTES))));

        ExecutorMessage message = Wire.encodeOutcome(
                new TaskOutcome.Finished(new TaskAttempt(1, 0, 1), "v1", new TaskResult(0, 0, 0, 1, files)));

        assertThat(((TaskOutcome.Failed) Wire.decodeOutcome(message).orElseThrow()).reason())
                .isEqualTo(FailureReason.LimitExceeded);
    }

    private ExecutorEnvironment createEnvironment() {
        return ExecutorEnvironment.of(Map.of(
                "AQ_OPERATOR", "127.0.0.1:" + server.getPort(),
                "AQ_OPERATOR_NAME", "operator.test",
                "AQ_QUERY", "query",
                "AQ_EXECUTOR", "1-a",
                "AQ_CREDENTIALS", directory.toString(),
                "AQ_SCRATCH", directory.toString(),
                "AQ_THREADS", "1",
                "AQ_MEMORY_BYTES", "1"));
    }

    private Future<Integer> startWorker() {
        return process.submit(new RemoteWorker(createEnvironment(), (_, _) -> new FakeTaskHandler())::run);
    }

    private StreamObserver<CoordinatorMessage> acceptCall() throws InterruptedException {
        StreamObserver<CoordinatorMessage> call = calls.take();
        call.onNext(Wire.encodeStores(Map.of()));
        call.onNext(Wire.encodeInstruction(new Instruction.Open(QUERY)));
        return call;
    }

    private static CoordinatorMessage createRunMessage(int task) {
        return Wire.encodeInstruction(new Instruction.Run(
                new TaskAttempt(1, task, 1), null, QUERY_DIRECTORY, List.of(), WritePlan.NONE, true));
    }

    private void startServer(int port) throws IOException {
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
                        TlsServerCredentials.create(
                                new ByteArrayInputStream(
                                        CERTIFICATE.certificatePem().getBytes(UTF_8)),
                                new ByteArrayInputStream(
                                        CERTIFICATE.privateKeyPkcs8Pem().getBytes(UTF_8))))
                .addService(new FakeOperator())
                .intercept(new ServerInterceptor() {
                    @Override
                    public <I, O> ServerCall.Listener<I> interceptCall(
                            ServerCall<I, O> call, Metadata requestHeaders, ServerCallHandler<I, O> next) {
                        headers.add(requestHeaders);
                        return next.startCall(
                                new ForwardingServerCall.SimpleForwardingServerCall<>(call) {
                                    @Override
                                    public void sendHeaders(Metadata responseHeaders) {
                                        if (operatorVersion != null) {
                                            responseHeaders.put(Wire.VERSION_HEADER, operatorVersion);
                                        }
                                        super.sendHeaders(responseHeaders);
                                    }
                                },
                                requestHeaders);
                    }
                })
                .build()
                .start();
    }

    private final class FakeOperator extends ExecutorServiceGrpc.ExecutorServiceImplBase {
        @Override
        public StreamObserver<ExecutorMessage> work(StreamObserver<CoordinatorMessage> call) {
            // Without a handler, a write to a call that the worker has cancelled throws.
            ((ServerCallStreamObserver<CoordinatorMessage>) call).setOnCancelHandler(() -> {});
            calls.add(call);
            return new StreamObserver<>() {
                @Override
                public void onNext(ExecutorMessage message) {
                    Wire.decodeOutcome(message).ifPresent(outcomes::add);
                }

                @Override
                public void onError(Throwable error) {}

                @Override
                public void onCompleted() {}
            };
        }
    }

    private final class FakeTaskHandler implements TaskHandler {
        FakeTaskHandler() {
            handlerCount.incrementAndGet();
        }

        @Override
        public String getEngineVersion() {
            return "v1";
        }

        @Override
        public PlanResult planQuery(Instruction.Plan plan, Cancellation cancellation) {
            throw new UnsupportedOperationException();
        }

        @Override
        public TaskResult runTask(Instruction.Run run, Cancellation cancellation) {
            if (run.attempt().taskIndex() == FAILING_TASK) {
                throw new UncheckedIOException(new IOException("No space left on device"));
            }
            if (run.attempt().taskIndex() == BLOCKING_TASK) {
                try (Cancellation.Registration _ = cancellation.onCancel(blockingTaskCancelled::countDown)) {
                    blockingTaskStarted.countDown();
                    Uninterruptibles.awaitUninterruptibly(blockingTaskCancelled);
                }
                cancellation.throwIfCancelled();
            }
            return RESULT;
        }

        @Override
        public void close() {}
    }
}
