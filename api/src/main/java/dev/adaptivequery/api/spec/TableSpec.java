package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.schema.AllowedValues;
import dev.adaptivequery.api.schema.Format;
import dev.adaptivequery.api.schema.ResourcePart;
import dev.adaptivequery.api.schema.ValueFormat;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ResourcePart
public record TableSpec(
        @JsonPropertyDescription("The name by which the SQL refers to the table.") @Required @Size(min = 1, max = 255)
        String name,

        @JsonPropertyDescription(
                "The directory, file or glob that holds the table. It is either s3://bucket/key or a relative path, which is resolved against the Helm chart's warehouse (with aq run, against the manifest's directory).")
        @Required
        @Size(min = 1, max = 2048)
        String path,

        @JsonPropertyDescription(
                "The name of the object store that holds the path, as configured in the Helm chart's stores.")
        @Size(min = 1, max = 63)
        @Default("default")
        @Nullable
        String store,

        @JsonPropertyDescription(
                "The format of the files. The value json means JSON Lines. By default the format is detected from the file extension.")
        @AllowedValues({"parquet", "csv", "json"})
        @Nullable
        String format,

        @JsonPropertyDescription(
                "The options of DuckDB's file reader, such as delim or header. Only the options on an allowlist are accepted.")
        @Format(ValueFormat.VALUE_MAP)
        @Nullable
        JsonNode options,

        @JsonPropertyDescription("The columns of the table, in order. By default the schema is read from the files.")
        @Size(max = 4096)
        @Nullable
        List<ColumnSpec> columns) {}
