package dev.adaptivequery.connector.committer;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The stored record that a query's result was published. */
public record CommitResult(
        @JsonProperty("version") int version,
        @JsonProperty("queryId") String queryId,
        @JsonProperty("rows") long rowCount,
        @JsonProperty("files") int fileCount,
        @JsonProperty("bytes") long sizeBytes) {
    public static final int VERSION = 1;
}
