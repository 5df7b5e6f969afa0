package dev.adaptivequery.connector.spi;

import dev.adaptivequery.duckdb.Session;

/**
 * One snapshot of a table, used by one planning thread. No method reflects a commit that follows {@link
 * Connector#openTable}.
 *
 * <p>The columns and their types are fixed. Only the statistics may depend on the scans.
 */
public interface TableHandle {
    TableMetadata getMetadata(Session session);

    /**
     * Narrows the statistics to the files that {@code request} and the earlier requests may read. Optional before {@link
     * #planScan}.
     *
     * @return whether the statistics of {@link #getMetadata} may have changed
     */
    default boolean loadScanMetadata(Session session, ScanRequest request) {
        return false;
    }

    /**
     * Enumerates the splits that may contain rows that satisfy {@code request}.
     *
     * @param maxSplitBytes the size above which a file is split, where its format leaves a choice
     */
    PlannedScan planScan(Session session, ScanRequest request, long maxSplitBytes);
}
