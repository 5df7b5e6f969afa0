package dev.adaptivequery.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.adaptivequery.api.schema.ResourcePart;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

@ResourcePart
public record ColumnSpec(
        @JsonPropertyDescription("The name of the column.") @Required @Size(min = 1, max = 1024)
        String name,

        @JsonPropertyDescription("The DuckDB type of the column, such as BIGINT or DECIMAL(12, 2).")
        @Required
        @Size(min = 1, max = 16_384)
        String type) {}
