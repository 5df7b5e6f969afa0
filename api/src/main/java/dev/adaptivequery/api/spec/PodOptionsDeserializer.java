package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;

/**
 * Defers the introspection of Kubernetes' affinity and toleration types until a spec has pod options. Jackson would
 * otherwise introspect them on every start.
 */
final class PodOptionsDeserializer extends JsonDeserializer<PodOptions> {
    @Override
    public PodOptions deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        return context.readValue(parser, PodOptions.class);
    }
}
