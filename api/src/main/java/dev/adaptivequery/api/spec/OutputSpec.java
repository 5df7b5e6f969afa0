package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.schema.AllowedValues;
import dev.adaptivequery.api.schema.Format;
import dev.adaptivequery.api.schema.ResourcePart;
import dev.adaptivequery.api.schema.ValueFormat;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ResourcePart
@ValidationRule(
        value = "has(self.path) || (has(self.previewRows) && self.previewRows > 0)",
        message = OutputSpec.NO_DESTINATION_MESSAGE)
@ValidationRule(
        value = "!has(self.mode) || self.mode != 'Overwrite' || !(has(self.partitionBy) && size(self.partitionBy) > 0)",
        message = OutputSpec.AMBIGUOUS_OVERWRITE_MESSAGE)
@ValidationRule(
        value =
                "!has(self.mode) || self.mode != 'OverwritePartitions' || (has(self.partitionBy) && size(self.partitionBy) > 0)",
        message = OutputSpec.NO_PARTITIONS_MESSAGE)
public record OutputSpec(
        @JsonPropertyDescription(
                "The output directory. Reading its part files in name order gives the rows in the query's order. It may be omitted if previewRows is set.")
        @Size(min = 1, max = 2048)
        @Nullable
        String path,

        @JsonPropertyDescription(
                "The name of the object store that holds the path, as configured in the Helm chart's stores.")
        @Size(min = 1, max = 63)
        @Default("default")
        @Nullable
        String store,

        @JsonPropertyDescription("The format of the output files. The value json means JSON Lines.")
        @AllowedValues({"parquet", "csv", "json"})
        @Default("parquet")
        @Nullable
        String format,

        @JsonPropertyDescription(
                "The action to take if the output directory already contains data. With partitionBy, use OverwritePartitions (which replaces only the partitions that the query writes) or OverwriteAll instead of Overwrite.")
        @AllowedValues({"ErrorIfExists", "Append", "Overwrite", "OverwritePartitions", "OverwriteAll"})
        @Default("ErrorIfExists")
        @Nullable
        String mode,

        @JsonPropertyDescription(
                "The result columns that become Hive-style partition directories, such as day=2026-01-31/, from outermost to innermost.")
        @Size(max = 32)
        @Nullable
        List<String> partitionBy,

        @JsonPropertyDescription(
                "Whether the result may add columns to an existing table, or omit some of the table's columns. Rows that lack a column read it as NULL.")
        @Default("false")
        @Nullable
        Boolean mergeSchema,

        @JsonPropertyDescription(
                "If the result has fewer rows than this, the query fails and commits nothing. If it is not set, an overwrite fails rather than replace existing rows with the empty result of an empty input table; 0 allows that.")
        @Min(0)
        @Nullable
        Long minRows,

        @JsonPropertyDescription(
                "If a query with the same key has already committed to this path, this query commits nothing and reports that in its status.")
        @Size(min = 1, max = 512)
        @Nullable
        String idempotencyKey,

        @JsonPropertyDescription("The size at which a task closes a part file and starts the next one.")
        @Format(ValueFormat.SIZE)
        @Default("128Mi")
        @Nullable
        JsonNode targetFileSize,

        @JsonPropertyDescription(
                "The options of DuckDB's file writer, such as compression. Only the options on an allowlist are accepted.")
        @Format(ValueFormat.VALUE_MAP)
        @Nullable
        JsonNode options,

        @JsonPropertyDescription(
                "The number of result rows that are copied to status.result.preview. Anyone who can read the resource can read them, even without access to the data.")
        @Min(0)
        @Max(1000)
        @Default("0")
        @Nullable
        Integer previewRows) {
    public static final String NO_DESTINATION_MESSAGE = "needs a path, or previewRows above 0";
    public static final String AMBIGUOUS_OVERWRITE_MESSAGE =
            "Overwrite is ambiguous with partitionBy: OverwritePartitions replaces the partitions written, OverwriteAll everything";
    public static final String NO_PARTITIONS_MESSAGE = "OverwritePartitions needs partitionBy";
}
