package dev.adaptivequery.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.adaptivequery.api.schema.ResourcePart;
import dev.adaptivequery.api.spec.ColumnSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ResourcePart
public record ResultStatus(
        @JsonPropertyDescription("The directory that holds the result.") @Nullable
        String path,

        @JsonPropertyDescription("The number of rows in the result.")
        long rows,

        @JsonPropertyDescription("The number of files that were written.")
        int files,

        @JsonPropertyDescription("The columns of the result, in order.")
        List<ColumnSpec> columns,

        @JsonPropertyDescription(
                "The first output.previewRows rows. Each row is a list of values, and each value is a string or null.")
        List<List<@Nullable String>> preview) {

    public ResultStatus {
        columns = columns == null ? List.of() : List.copyOf(columns);
        preview = preview == null ? List.of() : List.copyOf(preview);
    }
}
