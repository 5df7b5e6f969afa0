package dev.adaptivequery.connector.spi;

import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.ScanStatistics;
import java.util.List;

/**
 * The splits of one scan. Outside the connector, a split is only an index into the statistics' {@code splitBytes}.
 *
 * @param statistics its row count may include deleted rows, but is 0 only if the scan returns none
 * @param manifest all that {@link Connector#createSplitReader} needs, in the connector's own encoding: each split's
 *     file, row positions and deletes. Tasks read it from the object store, so its size is not limited by a message's
 * @param inputFiles the files that remain after partition pruning
 */
@SuppressWarnings("ArrayRecordComponent") // The manifest can be large, and is never compared.
public record PlannedScan(ScanStatistics statistics, byte[] manifest, List<StoredObject> inputFiles) {}
