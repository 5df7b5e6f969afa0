package dev.adaptivequery.connector.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param skipMessage set if nothing was committed because of the idempotency key; the counts are then zero */
public record CommittedOutput(
        @JsonProperty("rows") long rowCount,
        @JsonProperty("files") int fileCount,
        @JsonProperty("bytes") long sizeBytes,
        @JsonProperty("preview") List<List<@Nullable String>> preview,
        @JsonProperty("note") @Nullable String skipMessage) {}
