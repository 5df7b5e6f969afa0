package dev.adaptivequery.connector.spi;

import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Cancellation;
import java.nio.file.Path;
import java.util.List;

/** Reads the splits of one {@link PlannedScan}. It is shared by an executor's tasks, so it must be thread-safe. */
public interface SplitReader {
    /** The stored size of the split's requested columns. */
    long getSplitBytes(int splitIndex);

    /** Returns those of {@code splitIndexes} that may contain a key of {@code filter}, in the same order. */
    List<Integer> pruneSplits(Session session, List<Integer> splitIndexes, KeyFilter filter);

    /**
     * Makes the splits readable to DuckDB, which cannot reach the object store.
     *
     * @param splitIndexes ascending, and possibly empty
     * @param directory receives the downloaded files; used for this call only, and deleted by the caller
     */
    SplitRelation fetchSplits(List<Integer> splitIndexes, Path directory, Cancellation cancellation);
}
