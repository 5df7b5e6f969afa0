package dev.adaptivequery.connector.spi;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that one attempt of a result task staged. It contains no key: the committer derives keys from the task
 * index, the attempt and the file index, so that an executor cannot make a commit move any other object.
 *
 * @param files in row order; a task without rows has one file, which holds only the schema
 * @param preview the task's first rows, as text
 */
public record WrittenFiles(
        @JsonProperty("task") int taskIndex,
        @JsonProperty("attempt") int attempt,
        @JsonProperty("rows") long rowCount,
        @JsonProperty("files") List<StagedFile> files,
        @JsonProperty("preview") List<List<@Nullable String>> preview) {

    public static final int MAX_FILES = 20_000;

    /** @param partitionPath escaped directories with a trailing slash, such as {@code year=2026/month=1/}; or empty */
    public record StagedFile(
            @JsonProperty("partition") String partitionPath,
            @JsonProperty("bytes") long sizeBytes) {}

    public long getTotalBytes() {
        return files.stream().mapToLong(StagedFile::sizeBytes).sum();
    }

    /** The failure for a report that no correct executor sends. */
    public QueryFailure createInvalidReportError(String problem) {
        return QueryFailure.ofSafe(
                FailureReason.InternalError, "Result task " + taskIndex + " reported " + problem + ".");
    }
}
