package dev.adaptivequery.protocol.rpc;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.google.common.primitives.Ints;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.protocol.Instruction;
import dev.adaptivequery.protocol.ProtocolVersion;
import dev.adaptivequery.protocol.TaskOutcome;
import dev.adaptivequery.protocol.TaskResult;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import io.grpc.Metadata;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The headers, limits and message encoding of the executor stream.
 *
 * <p>Decoding skips an unknown message kind, and an unknown field of a store configuration or of a task's metrics. It
 * throws for a malformed message, and for an unknown field of a plan, a task or a list of written files, because
 * skipping one of those could change the query's result.
 */
public final class Wire {
    public static final Metadata.Key<String> QUERY_HEADER = createHeaderKey("aq-query");
    public static final Metadata.Key<String> EXECUTOR_HEADER = createHeaderKey("aq-executor");
    public static final Metadata.Key<String> TOKEN_HEADER = createHeaderKey("aq-token");
    public static final Metadata.Key<String> VERSION_HEADER = createHeaderKey("aq-protocol-version");

    public static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(2);
    /** Either end considers the other lost after this long without a message. */
    public static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(10);

    public static final int MAX_MESSAGE_BYTES = 32 << 20;

    public static final ExecutorMessage HEARTBEAT_REQUEST = ExecutorMessage.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();
    public static final CoordinatorMessage HEARTBEAT_REPLY = CoordinatorMessage.newBuilder()
            .setHeartbeat(Heartbeat.getDefaultInstance())
            .build();

    /** The maximum size of a protobuf field's tag and length. */
    private static final int MAX_FIELD_PREFIX_BYTES = 6;

    record StoreConfigs(@JsonProperty("stores") Map<String, StoreConfig> stores) {}

    private Wire() {}

    /** Adds {@link ProtocolVersion#CURRENT} to request or response headers. */
    public static void putVersion(Metadata headers) {
        headers.put(VERSION_HEADER, Integer.toString(ProtocolVersion.CURRENT));
    }

    /** Returns the other end's protocol version, or 0, which no release has, if the header is not an integer. */
    public static int getVersion(Metadata headers) {
        String version = headers.get(VERSION_HEADER);
        return version == null ? ProtocolVersion.INITIAL : requireNonNullElse(Ints.tryParse(version), 0);
    }

    public static CoordinatorMessage encodeStores(Map<String, StoreConfig> stores) {
        return CoordinatorMessage.newBuilder()
                .setStoresJson(toJson(new StoreConfigs(stores)))
                .build();
    }

    /** Returns empty for a message of another kind. */
    public static Optional<Map<String, StoreConfig>> decodeStores(CoordinatorMessage message) {
        return message.hasStoresJson()
                ? Optional.of(Json.read(message.getStoresJson().toByteArray(), StoreConfigs.class)
                        .stores())
                : Optional.empty();
    }

    public static CoordinatorMessage encodeInstruction(Instruction instruction) {
        return CoordinatorMessage.newBuilder()
                .setInstructionJson(toJson(instruction))
                .build();
    }

    /** Returns empty for a message of another kind. */
    public static Optional<Instruction> decodeInstruction(CoordinatorMessage message) {
        return message.hasInstructionJson()
                ? Optional.of(Json.readStrictly(message.getInstructionJson().toByteArray(), Instruction.class))
                : Optional.empty();
    }

    /** An outcome that cannot be encoded is replaced by a failure, because the coordinator waits for an outcome. */
    public static ExecutorMessage encodeOutcome(TaskOutcome outcome) {
        try {
            ByteString json = toJson(outcome);
            if (json.size() + MAX_FIELD_PREFIX_BYTES > MAX_MESSAGE_BYTES) {
                throw QueryFailure.ofSafe(
                        FailureReason.LimitExceeded,
                        "The plan, or a task's preview and list of files, takes more than the limit of "
                                + (MAX_MESSAGE_BYTES >> 20) + " MiB.");
            }
            return ExecutorMessage.newBuilder().setOutcomeJson(json).build();
        } catch (QueryFailure | UncheckedIOException e) {
            QueryFailure failure = FailureClassifier.classify(e);
            return encodeOutcome(new TaskOutcome.Failed(outcome.attempt(), failure.getReason(), failure.getText()));
        }
    }

    /** Returns empty for a message of another kind. */
    public static Optional<TaskOutcome> decodeOutcome(ExecutorMessage message) {
        if (!message.hasOutcomeJson()) {
            return Optional.empty();
        }
        return Optional.of(Json.read(
                message.getOutcomeJson().toByteArray(),
                TaskOutcome.class,
                Json.getMapper()
                        .reader(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                        .withHandler(new UnknownMetricHandler())));
    }

    private static ByteString toJson(Object value) {
        return UnsafeByteOperations.unsafeWrap(Json.write(value));
    }

    private static Metadata.Key<String> createHeaderKey(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    /** Skips unknown fields only in the records that hold an attempt's metrics. */
    private static final class UnknownMetricHandler extends DeserializationProblemHandler {
        @Override
        public boolean handleUnknownProperty(
                DeserializationContext context,
                JsonParser parser,
                JsonDeserializer<?> deserializer,
                Object beanOrClass,
                String propertyName)
                throws IOException {
            Class<?> type = deserializer.handledType();
            if (type != TaskResult.class && !TaskOutcome.class.isAssignableFrom(type)) {
                return false;
            }
            parser.skipChildren();
            return true;
        }
    }
}
