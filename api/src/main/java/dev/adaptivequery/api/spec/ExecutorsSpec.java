package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.adaptivequery.api.schema.Format;
import dev.adaptivequery.api.schema.Mutable;
import dev.adaptivequery.api.schema.ResourcePart;
import dev.adaptivequery.api.schema.ValueFormat;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

@ResourcePart
public record ExecutorsSpec(
        @JsonPropertyDescription("The maximum number of executors that run at the same time.")
        @Min(1)
        @Max(10_000)
        @Default("8")
        @Mutable
        @Nullable
        Integer max,

        @JsonPropertyDescription("The number of CPU cores of each executor.")
        @Format(ValueFormat.CPU)
        @Default("1")
        @Nullable
        JsonNode cpu,

        @JsonPropertyDescription("The memory of each executor.") @Format(ValueFormat.SIZE) @Default("4Gi") @Nullable
        JsonNode memory,

        @JsonPropertyDescription(
                "A task that runs out of memory is retried on a larger executor, up to this size. The default is twice the value of memory, and a value below memory is raised to it.")
        @Format(ValueFormat.SIZE)
        @Nullable
        JsonNode maxMemory,

        @JsonPropertyDescription(
                "The local disk space of each executor, which holds downloaded input and spill files. By default only the node's disk limits it.")
        @Format(ValueFormat.SIZE)
        @Nullable
        JsonNode scratchSize,

        @JsonPropertyDescription(
                "If true, idle executors are reused by the next stage. If false, each stage starts new pods.")
        @Default("true")
        @Nullable
        Boolean reuse,

        @JsonPropertyDescription("The labels, annotations and scheduling constraints of the executor pods.")
        @JsonDeserialize(using = PodOptionsDeserializer.class)
        @Nullable
        PodOptions pod) {}
