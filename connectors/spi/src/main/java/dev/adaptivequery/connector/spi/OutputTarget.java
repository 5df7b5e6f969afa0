package dev.adaptivequery.connector.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.storage.Location;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where and how one query writes one result.
 *
 * @param queryId the resource's UID or a similar id of letters, digits and hyphens, unique to each run; it names the
 *     staging directory and is part of every file name
 * @param directory null if the query returns only a preview
 * @param minRows null if the spec does not set it, which differs from 0 when an input table is empty
 */
public record OutputTarget(
        @JsonProperty("queryId") String queryId,
        @JsonProperty("folder") @Nullable Location directory,
        @JsonProperty("format") TableFormat format,
        @JsonProperty("mode") OutputMode mode,
        @JsonProperty("partitionBy") List<String> partitionBy,
        @JsonProperty("options") Map<String, String> options,
        @JsonProperty("targetFileSize") long targetFileSize,
        @JsonProperty("minRows") @Nullable Long minRows,
        @JsonProperty("mergeSchema") boolean mergeSchema,
        @JsonProperty("idempotencyKey") @Nullable String idempotencyKey,
        @JsonProperty("previewRows") int previewRows) {
    private static final long DEFAULT_FILE_SIZE = 128L << 20;

    public OutputTarget {
        directory = directory == null ? null : directory.asDirectory();
        partitionBy = List.copyOf(partitionBy);
        options = Map.copyOf(options);
    }

    /** Unpartitioned Parquet with default options, a preview, or both. */
    public static OutputTarget ofParquet(
            String queryId, @Nullable Location directory, OutputMode mode, int previewRows) {
        return new OutputTarget(
                queryId,
                directory,
                TableFormat.PARQUET,
                mode,
                List.of(),
                Map.of(),
                DEFAULT_FILE_SIZE,
                null,
                false,
                null,
                previewRows);
    }
}
