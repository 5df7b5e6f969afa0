package dev.adaptivequery.connector.spi;

import dev.adaptivequery.storage.StoreRegistry;
import java.nio.file.Path;
import java.util.List;

/**
 * Access to the tables of one table format. Implementations are stateless and found by {@link java.util.ServiceLoader}.
 *
 * <p>Every query instantiates the installed connectors, so the constructor, {@link #getName}, {@link #canRead} and
 * {@link #canWrite} must not load the format's libraries.
 */
public interface Connector {
    /** Identifies the connector in stored scan manifests. */
    String getName();

    /** Whether this connector reads {@code source}. At most one installed connector may. */
    boolean canRead(TableSource source);

    /** The local files and directories that DuckDB must be allowed to open in order to read {@code source}. */
    List<Path> getReadablePaths(TableSource source, StoreRegistry stores);

    /**
     * Pins the table's current snapshot. It has no DuckDB session, so the tables of a query are opened concurrently.
     *
     * @param scratchDirectory for this table's temporary files; the planning session can read and write it
     */
    TableHandle openTable(TableSource source, StoreRegistry stores, Path scratchDirectory);

    /** @param manifest the {@link PlannedScan#manifest} of a scan that this connector planned, in any process */
    SplitReader createSplitReader(byte[] manifest, StoreRegistry stores);

    /** Whether this connector writes {@code target}. At most one installed connector may. */
    boolean canWrite(OutputTarget target);

    /** @param bufferBytes the maximum size of the rows that the sink holds in memory before it encodes them */
    TableSink createSink(OutputTarget target, StoreRegistry stores, long bufferBytes);
}
