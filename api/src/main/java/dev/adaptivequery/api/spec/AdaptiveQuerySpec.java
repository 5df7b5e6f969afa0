package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.schema.Format;
import dev.adaptivequery.api.schema.Mutable;
import dev.adaptivequery.api.schema.ResourcePart;
import dev.adaptivequery.api.schema.ValueFormat;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ResourcePart
@JsonClassDescription("The query and its settings.")
public record AdaptiveQuerySpec(
        @JsonPropertyDescription("The query, in DuckDB's SQL dialect. SET and RESET statements may precede it.")
        @Required
        @Size(min = 1, max = 262_144)
        @Nullable
        String sql,

        @JsonPropertyDescription(
                "The values of the $name placeholders in the SQL. Each is a string, a number or a boolean, and is bound as a parameter instead of being inserted into the SQL text. $name and ${name} also take the value in the paths of tables, in output.path and in output.idempotencyKey.")
        @Format(ValueFormat.VALUE_MAP)
        @Nullable
        JsonNode parameters,

        @JsonPropertyDescription("The input tables. The SQL can read only the tables that are listed here.")
        @Size(max = 256)
        @Nullable
        List<TableSpec> tables,

        @JsonPropertyDescription("The location and format of the result.") @Required @Nullable
        OutputSpec output,

        @JsonPropertyDescription("The number and size of the executors, which are the pods that run the query's tasks.")
        @Nullable
        ExecutorsSpec executors,

        @JsonPropertyDescription("The maximum amount of input that one scan task reads.")
        @Format(ValueFormat.SIZE)
        @Default("128Mi")
        @Nullable
        JsonNode maxPartitionBytes,

        @JsonPropertyDescription(
                "The number of partitions of each shuffle, before small partitions are coalesced. With auto, it is derived from the input size and the number of executors.")
        @Format(ValueFormat.PARTITION_COUNT)
        @Default("auto")
        @Nullable
        JsonNode shufflePartitions,

        @JsonPropertyDescription("The session time zone of the SQL, such as Europe/Paris.")
        @Size(min = 1, max = 64)
        @Default("UTC")
        @Nullable
        String timeZone,

        @JsonPropertyDescription(
                "The settings of adaptive execution, which re-plans the query while it runs. Spark's spark.sql.adaptive.X is adaptive.X here.")
        @Nullable
        AdaptiveSpec adaptive,

        @JsonPropertyDescription(
                "If true, the query ends as soon as status.initialPlan is set. No stage runs and no output is written.")
        @Default("false")
        @Nullable
        Boolean explainOnly,

        @JsonPropertyDescription(
                "If true, all executor pods are deleted and the output of completed stages is kept. Set it back to false to resume the query.")
        @Default("false")
        @Mutable
        @Nullable
        Boolean suspend,

        @JsonPropertyDescription(
                "The maximum number of attempts of one task before the query fails. Errors in the SQL or in the data are not retried.")
        @Min(1)
        @Max(100)
        @Default("4")
        @Nullable
        Integer maxTaskAttempts,

        @JsonPropertyDescription(
                "The query fails after it has run for this many seconds. By default there is no deadline.")
        @Min(1)
        @Mutable
        @Nullable
        Integer activeDeadlineSeconds,

        @JsonPropertyDescription(
                "The resource and its history are deleted this many seconds after the query ends. The result is never deleted.")
        @Min(0)
        @Mutable
        @Nullable
        Integer ttlSecondsAfterFinished) {

    /** Parses the YAML or JSON under {@code spec:}. Required fields may be absent, as in the chart's defaults. */
    public static AdaptiveQuerySpec parse(String yaml) {
        return SpecJson.parse(yaml);
    }

    /** Returns a copy of this spec in which each absent field has its value from {@code defaults}. */
    public AdaptiveQuerySpec withDefaults(AdaptiveQuerySpec defaults) {
        return SpecJson.toSpec(SpecJson.merge(SpecJson.toTree(defaults), SpecJson.toTree(this)));
    }
}
