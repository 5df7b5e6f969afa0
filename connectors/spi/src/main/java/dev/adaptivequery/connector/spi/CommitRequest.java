package dev.adaptivequery.connector.spi;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The input of one commit.
 *
 * @param successfulAttempts one attempt for each result task; the constructor sorts them by task index
 * @param inputFiles the files that the query read, which the commit must not delete
 * @param properties stored atomically with the commit; a committer that cannot store them rejects a non-empty map
 */
public record CommitRequest(
        List<WrittenFiles> successfulAttempts,
        List<Location> inputFiles,
        WritePlan plan,
        Map<String, String> properties) {

    /** @throws QueryFailure if an attempt has a negative row count or repeats a task index */
    public CommitRequest {
        successfulAttempts = successfulAttempts.stream()
                .sorted(Comparator.comparingInt(WrittenFiles::taskIndex))
                .toList();
        inputFiles = List.copyOf(inputFiles);
        properties = Map.copyOf(properties);
        if (successfulAttempts.isEmpty()) {
            throw new IllegalArgumentException("successfulAttempts is empty, but a result has at least one task");
        }
        for (int index = 0; index < successfulAttempts.size(); index++) {
            WrittenFiles attempt = successfulAttempts.get(index);
            if (attempt.rowCount() < 0
                    || (index > 0 && successfulAttempts.get(index - 1).taskIndex() == attempt.taskIndex())) {
                throw attempt.createInvalidReportError("a negative row count, or another task's files");
            }
        }
    }

    public long getRowCount() {
        return successfulAttempts.stream().mapToLong(WrittenFiles::rowCount).sum();
    }

    /** @throws QueryFailure if the result has fewer than {@code minRows} rows */
    public void checkMinRows(@Nullable Long minRows) {
        long rowCount = getRowCount();
        if (minRows != null && rowCount < minRows) {
            throw QueryFailure.ofSafe(
                    FailureReason.OutputRefused,
                    "The result has " + rowCount + (rowCount == 1 ? " row" : " rows") + ", fewer than output.minRows ("
                            + minRows + "). Nothing was committed.");
        }
    }
}
