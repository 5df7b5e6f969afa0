package dev.adaptivequery.types;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The JSON format of everything that is stored or sent. Unknown fields, which a later release may add, are ignored. */
public final class Json {
    /** SQL can nest 1,000 levels, each of which can become several operators of a plan. */
    private static final int MAX_DEPTH = 20_000;

    /** Jackson recurses for each level, so a longer document could overflow a thread's default stack. */
    private static final int MAX_SHALLOW_BYTES = 16 << 10;

    private static final long DEEP_STACK_BYTES = 64 << 20;

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .accessorNaming(new RecordComponentNaming())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Json() {}

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(byte[] json, Class<T> type) {
        return read(json, type, MAPPER.reader());
    }

    /** Rejects unknown fields. Used for plans, where ignoring a field of a later release could change the result. */
    public static <T> T readStrictly(byte[] json, Class<T> type) {
        return read(json, type, MAPPER.reader(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES));
    }

    /** @param reader from {@link #getMapper} */
    public static <T> T read(byte[] json, Class<T> type, ObjectReader reader) {
        if (json.length <= MAX_SHALLOW_BYTES) {
            return readOnThisThread(json, type, reader);
        }
        try {
            return CompletableFuture.supplyAsync(
                            () -> readOnThisThread(json, type, reader),
                            Thread.ofPlatform().name("json-reader").daemon().stackSize(DEEP_STACK_BYTES)::start)
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private static <T> T readOnThisThread(byte[] json, Class<T> type, ObjectReader reader) {
        try {
            return reader.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The shared mapper, for trees and generic types. Callers must not reconfigure it. */
    public static ObjectMapper getMapper() {
        return MAPPER;
    }
}
