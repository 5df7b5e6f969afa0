package dev.adaptivequery.operator.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import dev.adaptivequery.connector.spi.WrittenFiles;
import dev.adaptivequery.planner.stage.TaskAttempt;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.protocol.rpc.CoordinatorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorMessage;
import dev.adaptivequery.protocol.rpc.ExecutorServiceGrpc;
import dev.adaptivequery.protocol.rpc.Wire;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.RedactableText;
import io.grpc.ChannelCredentials;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class ExecutorServerTest {
    private static final HeldCertificate RSA =
            createCertificateBuilder().rsa2048().build();
    private static final TaskOutcome OUTCOME =
            new TaskOutcome.Failed(new TaskAttempt(1, 2, 3), FailureReason.QueryError, RedactableText.ofSafe("no"));

    private final Map<String, RecordedQuery> queries = Map.of("a", new RecordedQuery("a"), "b", new RecordedQuery("b"));
    private final BlockingQueue<Object> received = new LinkedBlockingQueue<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    private final AtomicReference<Metadata> responseHeaders = new AtomicReference<>();

    @TempDir
    Path directory;

    private OperatorIdentity identity;
    private ExecutorServer server;
    private ManagedChannel channel;
    private String executorVersion = Integer.toString(ProtocolVersion.CURRENT);

    private record RecordedQuery(String uid, BlockingQueue<Object> events) implements ExecutorReceiver {
        RecordedQuery(String uid) {
            this(uid, new LinkedBlockingQueue<>());
        }

        @Override
        public Map<String, StoreConfig> getStoreConfigs() {
            return Map.of(uid, new StoreConfig("http://127.0.0.1:9", null, null, null));
        }

        @Override
        public void onStreamOpened(ExecutorStream stream) {
            events.add("opened " + stream.getExecutorId());
        }

        @Override
        public void onAttemptFinished(String executorId, TaskOutcome outcome) {
            events.add(outcome);
        }

        @Override
        public void onStreamClosed(ExecutorStream stream) {
            events.add("broken");
        }

        @Override
        public void onStreamFailed(ExecutorStream stream, String message) {
            events.add(message);
        }

        @Override
        public void onVersionMismatch(String executorId, int executorVersion) {
            events.add(executorId + " has version " + executorVersion);
        }
    }

    @BeforeEach
    void setUp() throws Exception {
        startServer(RSA, RSA.privateKeyPkcs1Pem());
    }

    @AfterEach
    void tearDown() {
        if (channel != null) {
            channel.shutdownNow();
        }
        server.close();
        timer.shutdownNow();
    }

    @Test
    void aTokenGrantsAccessOnlyToItsOwnQueryAndStores() throws Exception {
        StreamObserver<ExecutorMessage> call = startCall(createTlsCredentials(), "a", identity.createToken("a"));
        call.onNext(Wire.encodeOutcome(OUTCOME));
        call.onNext(Wire.HEARTBEAT_REQUEST);

        assertThat(Wire.decodeStores((CoordinatorMessage) received.take()).orElseThrow())
                .containsOnlyKeys("a");
        assertThat(received.take()).isEqualTo(Wire.HEARTBEAT_REPLY);
        assertThat(queries.get("a").events()).containsExactly("opened 1-x", OUTCOME);
        assertThat(queries.get("b").events()).isEmpty();
    }

    @Test
    void anotherQuerysTokenIsRejected() throws Exception {
        startCall(createTlsCredentials(), "b", identity.createToken("a")).onNext(Wire.encodeOutcome(OUTCOME));

        assertThat(received.take()).isEqualTo(Status.Code.UNAUTHENTICATED);
        assertThat(queries.values()).allMatch(query -> query.events().isEmpty());
    }

    @Test
    void sendsItsVersionBeforeTheFirstMessage() throws Exception {
        startCall(createTlsCredentials(), "a", identity.createToken("a"));

        assertThat(received.take()).isInstanceOf(CoordinatorMessage.class);
        assertThat(Wire.getVersion(responseHeaders.get())).isEqualTo(ProtocolVersion.CURRENT);
    }

    /** Release 0.1.0 sends no version, and exits on PERMISSION_DENIED. */
    @ParameterizedTest
    @CsvSource({", 1", "99, 99", "two, 0"})
    void anExecutorOfAnotherVersionGetsNoCredentials(String header, int expectedVersion) throws Exception {
        executorVersion = header;

        startCall(createTlsCredentials(), "a", identity.createToken("a")).onNext(Wire.encodeOutcome(OUTCOME));

        assertThat(received.take()).isEqualTo(Status.Code.PERMISSION_DENIED);
        assertThat(queries.get("a").events()).containsExactly("1-x has version " + expectedVersion);
    }

    @Test
    void aVersionMismatchWithoutAValidTokenDoesNotReachTheQuery() throws Exception {
        executorVersion = null;

        startCall(createTlsCredentials(), "a", identity.createToken("b"));

        assertThat(received.take()).isEqualTo(Status.Code.UNAUTHENTICATED);
        assertThat(queries.get("a").events()).isEmpty();
    }

    @Test
    void skipsUnknownMessageKindsAndUnknownMetrics() throws Exception {
        StreamObserver<ExecutorMessage> call = startCall(createTlsCredentials(), "a", identity.createToken("a"));
        TaskOutcome finished = new TaskOutcome.Finished(OUTCOME.attempt(), "v1", new TaskResult(1, 2, 3, 4, null));

        // Field 15, length-delimited and empty.
        call.onNext(ExecutorMessage.parseFrom(new byte[] {15 << 3 | 2, 0}));
        call.onNext(encodeWithUnknownField(finished, ""));
        call.onNext(encodeWithUnknownField(finished, "/result"));

        BlockingQueue<Object> events = queries.get("a").events();
        assertThat(List.of(events.take(), events.take(), events.take()))
                .containsExactly("opened 1-x", finished, finished);
    }

    @Test
    void rejectsAnUnknownFieldInAPlanOrInWrittenFiles() {
        TaskOutcome planned = new TaskOutcome.Planned(OUTCOME.attempt(), "v1", null);
        TaskOutcome finished = new TaskOutcome.Finished(
                OUTCOME.attempt(), "v1", new TaskResult(1, 2, 3, 4, new WrittenFiles(0, 1, 4, List.of(), List.of())));

        assertThatThrownBy(() -> Wire.decodeOutcome(encodeWithUnknownField(planned, "/result")))
                .hasMessageContaining("Unrecognized field \"added\"");
        assertThatThrownBy(() -> Wire.decodeOutcome(encodeWithUnknownField(finished, "/result/files")))
                .hasMessageContaining("Unrecognized field \"added\"");
    }

    @Test
    void plainTextIsRejected() throws Exception {
        startCall(InsecureChannelCredentials.create(), "a", identity.createToken("a"));

        assertThat(received.take()).isEqualTo(Status.Code.UNAVAILABLE);
        assertThat(queries.get("a").events()).isEmpty();
    }

    @Test
    void theExecutorOfAQueryThatIsNotResumedYetGetsARetryableStatus() throws Exception {
        startCall(createTlsCredentials(), "c", identity.createToken("c"));

        assertThat(received.take()).isEqualTo(Status.Code.UNAVAILABLE);
    }

    @Test
    void tokensSurviveARestartButNotAKeyRotation() throws Exception {
        String token = identity.createToken("a");
        assertThat(new OperatorIdentity(directory).isValidToken("a", token)).isTrue();

        server.close();
        HeldCertificate renewed = createCertificateBuilder().rsa2048().build();
        startServer(renewed, renewed.privateKeyPkcs8Pem());
        startCall(createTlsCredentials(), "a", token);

        assertThat(received.take()).isEqualTo(Status.Code.UNAUTHENTICATED);
    }

    @Test
    void aMalformedMessageFailsTheExecutor() throws Exception {
        startCall(createTlsCredentials(), "a", identity.createToken("a"))
                .onNext(createOutcomeMessage(ByteString.copyFromUtf8("{")));

        assertThat(queries.get("a").events().take()).isEqualTo("opened 1-x");
        assertThat(queries.get("a").events().take()).isEqualTo("It sent a message that cannot be decoded.");
    }

    @Test
    void anOversizedMessageIsNotRead() throws Exception {
        startCall(createTlsCredentials(), "a", identity.createToken("a"))
                .onNext(createOutcomeMessage(ByteString.copyFrom(new byte[Wire.MAX_MESSAGE_BYTES])));

        assertThat(queries.get("a").events().take()).isEqualTo("opened 1-x");
        assertThat(queries.get("a").events().take()).isEqualTo("broken");
    }

    private static HeldCertificate.Builder createCertificateBuilder() {
        return new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1");
    }

    private static ExecutorMessage encodeWithUnknownField(TaskOutcome outcome, String jsonPointer) {
        ObjectNode json = Json.read(Json.write(outcome), ObjectNode.class);
        json.withObject(jsonPointer).putObject("added").put("count", 1);
        return createOutcomeMessage(ByteString.copyFrom(Json.write(json)));
    }

    private static ExecutorMessage createOutcomeMessage(ByteString outcome) {
        return ExecutorMessage.newBuilder().setOutcomeJson(outcome).build();
    }

    private void startServer(HeldCertificate certificate, String key) throws Exception {
        Files.writeString(directory.resolve("ca.crt"), certificate.certificatePem());
        Files.writeString(directory.resolve("tls.crt"), certificate.certificatePem());
        Files.writeString(directory.resolve("tls.key"), key);
        identity = new OperatorIdentity(directory);
        server = new ExecutorServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                identity,
                uid -> Optional.ofNullable(queries.get(uid)),
                timer);
    }

    private ChannelCredentials createTlsCredentials() throws IOException {
        return TlsChannelCredentials.newBuilder()
                .trustManager(directory.resolve("ca.crt").toFile())
                .build();
    }

    private StreamObserver<ExecutorMessage> startCall(ChannelCredentials credentials, String query, String token) {
        Metadata headers = new Metadata();
        headers.put(Wire.QUERY_HEADER, query);
        headers.put(Wire.EXECUTOR_HEADER, "1-x");
        headers.put(Wire.TOKEN_HEADER, token);
        if (executorVersion != null) {
            headers.put(Wire.VERSION_HEADER, executorVersion);
        }
        channel = Grpc.newChannelBuilderForAddress("127.0.0.1", server.getPort(), credentials)
                .intercept(
                        MetadataUtils.newAttachHeadersInterceptor(headers),
                        MetadataUtils.newCaptureMetadataInterceptor(responseHeaders, new AtomicReference<>()))
                .build();
        return ExecutorServiceGrpc.newStub(channel).work(new StreamObserver<>() {
            @Override
            public void onNext(CoordinatorMessage message) {
                received.add(message);
            }

            @Override
            public void onError(Throwable error) {
                received.add(Status.fromThrowable(error).getCode());
            }

            @Override
            public void onCompleted() {
                received.add(Status.Code.OK);
            }
        });
    }
}
