package dev.adaptivequery.api.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.ResourceSchema;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.spec.ColumnSpec;
import dev.adaptivequery.api.spec.PodOptions;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.api.validation.FieldError;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.api.validation.SchemaValidator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Validates a spec, applies its SET statements and the built-in defaults, and converts it to {@link QuerySettings}. */
public final class SettingsResolver {
    private SettingsResolver() {}

    /** @throws InvalidSpecException with an error for each invalid field */
    public static QuerySettings resolve(AdaptiveQuerySpec spec) {
        return resolve(SpecJson.toTree(spec));
    }

    /**
     * Resolves a spec that is still JSON, which saves a short run the time to create Jackson's deserializers.
     *
     * @throws InvalidSpecException with an error for each invalid field
     */
    public static QuerySettings resolve(ObjectNode declared) {
        throwIfInvalid(SchemaValidator.validate(ResourceSchema.SPEC, declared, "spec"));
        SetStatements statements = SetStatements.parse(declared.path("sql").asText());
        ObjectNode resolved = statements.overrides().applyTo(declared);
        applyDefaults(ResourceSchema.SPEC, resolved);
        throwIfInvalid(SpecConstraints.validate(resolved));
        throwIfInvalid(ParameterSubstitution.substituteParameters(resolved));
        List<String> warnings = new ArrayList<>(statements.overrides().getWarnings());
        QuerySettings.Adaptive adaptive = readAdaptive(resolved.path("adaptive"), warnings::add);
        return new QuerySettings(
                statements.sql(),
                readValues(resolved.path("parameters")),
                resolved.path("tables")
                        .valueStream()
                        .map(SettingsResolver::readTable)
                        .toList(),
                readOutput(resolved.path("output")),
                readExecutors(resolved.path("executors"), declared.at("/executors/pod")),
                Quantities.parseBytes(resolved.path("maxPartitionBytes")),
                readOptional(resolved.path("shufflePartitions"), JsonNode::asInt),
                resolved.path("timeZone").asText(),
                adaptive,
                resolved.path("explainOnly").asBoolean(),
                resolved.path("suspend").asBoolean(),
                resolved.path("maxTaskAttempts").asInt(),
                readOptional(resolved.path("activeDeadlineSeconds"), JsonNode::asInt),
                readOptional(resolved.path("ttlSecondsAfterFinished"), JsonNode::asInt),
                List.copyOf(warnings));
    }

    private static void throwIfInvalid(List<FieldError> errors) {
        if (!errors.isEmpty()) {
            throw new InvalidSpecException(errors);
        }
    }

    private static void applyDefaults(FieldSchema schema, ObjectNode object) {
        schema.getProperties().forEach((name, field) -> {
            if (field.hasProperties()) {
                applyDefaults(field, object.withObjectProperty(name));
            } else if (field.getItems().hasProperties()) {
                object.path(name).forEach(item -> applyDefaults(field.getItems(), (ObjectNode) item));
            } else if (!object.hasNonNull(name) && field.getDefault() != null) {
                object.set(name, field.getDefault());
            }
        });
    }

    private static QuerySettings.Table readTable(JsonNode table) {
        return new QuerySettings.Table(
                table.path("name").asText(),
                table.path("path").asText(),
                table.path("store").asText(),
                table.path("format").textValue(),
                readValues(table.path("options")),
                table.path("columns")
                        .valueStream()
                        .map(column -> new ColumnSpec(
                                column.path("name").asText(),
                                column.path("type").asText()))
                        .toList());
    }

    private static QuerySettings.Output readOutput(JsonNode output) {
        return new QuerySettings.Output(
                output.path("path").textValue(),
                output.path("store").asText(),
                output.path("format").asText(),
                QuerySettings.Mode.valueOf(output.path("mode").asText()),
                output.path("partitionBy").valueStream().map(JsonNode::asText).toList(),
                readOptional(output.path("minRows"), JsonNode::asLong),
                output.path("mergeSchema").asBoolean(),
                output.path("idempotencyKey").textValue(),
                Quantities.parseBytes(output.path("targetFileSize")),
                readValues(output.path("options")),
                output.path("previewRows").asInt());
    }

    private static QuerySettings.Executors readExecutors(JsonNode executors, JsonNode pod) {
        long memoryBytes = Quantities.parseBytes(executors.path("memory"));
        Long maxMemoryBytes = readOptional(executors.path("maxMemory"), Quantities::parseBytes);
        return new QuerySettings.Executors(
                executors.path("max").asInt(),
                Quantities.parseMilliCpu(executors.path("cpu")),
                memoryBytes,
                maxMemoryBytes == null ? 2 * memoryBytes : Math.max(memoryBytes, maxMemoryBytes),
                readOptional(executors.path("scratchSize"), Quantities::parseBytes),
                executors.path("reuse").asBoolean(),
                pod.isObject() ? SpecJson.convert(pod, PodOptions.class) : PodOptions.NONE);
    }

    private static QuerySettings.Adaptive readAdaptive(JsonNode adaptive, Consumer<String> warnings) {
        return new QuerySettings.Adaptive(
                adaptive.path("enabled").asBoolean(),
                RuleNames.resolveEnabledRules(adaptive, warnings),
                Quantities.parseBytes(adaptive.path("advisoryPartitionSizeInBytes")),
                readOptional(adaptive.path("autoBroadcastJoinThreshold"), Quantities::parseBytes),
                adaptive.at("/coalescePartitions/parallelismFirst").asBoolean(),
                Quantities.parseBytes(adaptive.at("/coalescePartitions/minPartitionSize")),
                readOptional(adaptive.at("/coalescePartitions/initialPartitionNum"), JsonNode::asInt),
                adaptive.at("/skewJoin/skewedPartitionFactor").asDouble(),
                Quantities.parseBytes(adaptive.at("/skewJoin/skewedPartitionThresholdInBytes")),
                adaptive.path("forceOptimizeSkewedJoin").asBoolean());
    }

    private static <T> @Nullable T readOptional(JsonNode value, Function<JsonNode, T> reader) {
        return value.isMissingNode() || value.isNull() || value.asText().equals("auto") ? null : reader.apply(value);
    }

    /** Sorts the keys, as the API server does when it stores them. */
    private static Map<String, Object> readValues(JsonNode object) {
        Map<String, Object> values = new TreeMap<>();
        object.properties().forEach(entry -> values.put(entry.getKey(), readValue(entry.getValue())));
        return Collections.unmodifiableMap(values);
    }

    /** The API server stores 2.0 as 2, so an integral value is a Long in either notation. */
    private static Object readValue(JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(SettingsResolver::readValue).toList();
        }
        if (value.canConvertToExactIntegral() && value.canConvertToLong()) {
            return value.asLong();
        }
        if (value.isNumber()) {
            return value.asDouble();
        }
        return value.isBoolean() ? value.asBoolean() : value.asText();
    }
}
