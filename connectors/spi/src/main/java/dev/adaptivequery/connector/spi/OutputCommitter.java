package dev.adaptivequery.connector.spi;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Collection;
import java.util.Optional;

/**
 * Makes the files that one query's {@link TableSink} uploaded visible, or deletes them. Every call blocks and is
 * idempotent: a new instance, in any process, may repeat it after a crash at any point. A committer needs no DuckDB
 * and its arguments are plain data, so either the coordinator or a task on an executor can call it.
 */
public interface OutputCommitter {
    /**
     * Rejects an output whose commit is already known to fail.
     *
     * @return the query's outcome, if its idempotency key is already committed and it need not run
     * @throws QueryFailure if the target cannot be written
     */
    Optional<CommittedOutput> validateBeforeStart();

    /**
     * Runs after planning. {@link #commit} repeats the check, because the written partitions are known only then.
     *
     * @throws QueryFailure if the commit would delete one of {@code inputFiles}
     */
    void validateInputs(Collection<Location> inputFiles);

    /**
     * Publishes the result exactly once. Until {@link #abort} is called, a repeated call returns the same outcome.
     *
     * @throws QueryFailure if the commit is rejected, which leaves the table unchanged, or with the reason {@code CommitStateUnknown}
     */
    CommittedOutput commit(CommitRequest request);

    /**
     * Deletes the query's uncommitted files. A commit that has started is completed, and a completed one is never
     * undone, so call this after every query, successful or not.
     */
    void abort();

    /** Returns the failure of a query that cannot find out whether its commit has started, or cannot complete it. */
    static QueryFailure createUnknownStateFailure(StorageException cause) {
        return QueryFailure.ofSafe(
                FailureReason.CommitStateUnknown,
                "The commit may have started, so the rows may still appear: the next query that reads or"
                        + " writes the output completes it. Running this query again without an idempotencyKey may add its rows twice. Cause: "
                        + cause.getMessage(),
                cause);
    }
}
