package dev.adaptivequery.executor.task;

import com.google.common.cache.CacheBuilder;
import dev.adaptivequery.analyzer.catalog.StoredScan;
import dev.adaptivequery.connector.spi.Connectors;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.SplitReader;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.stage.PartitionSpec;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Cancellation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Selects and fetches the splits that a task is assigned. One instance serves all of an executor's tasks. */
final class TableScanReader {
    private static final int MAX_CACHED_PRUNINGS = 16;

    private final Connectors connectors;
    private final StoreRegistry stores;
    private final Map<ScanKey, StoredScan> scans = new ConcurrentHashMap<>();
    /** All tasks of a stage have the same runtime filters, so the splits are pruned once. */
    private final Map<PruningKey, List<Integer>> prunedSplits = CacheBuilder.newBuilder()
            .maximumSize(MAX_CACHED_PRUNINGS)
            .<PruningKey, List<Integer>>build()
            .asMap();

    private record ScanKey(Location manifestDirectory, int scanId) {}

    private record PruningKey(ScanKey scan, int from, int to, List<KeyFilter> filters) {}

    /** @param query returns the rows of {@code relation}, with the column types that the plan expects */
    record ScanInput(String query, SplitRelation relation) {}

    TableScanReader(Connectors connectors, StoreRegistry stores) {
        this.connectors = connectors;
        this.stores = stores;
    }

    /**
     * @param session runs the key queries of {@code filters}
     * @param directory receives the downloaded files; used for this call only, and deleted by the caller
     */
    ScanInput fetchSplits(
            Session session,
            Location manifestDirectory,
            PartitionSpec.SplitRange range,
            List<KeyFilter> filters,
            Path directory,
            Cancellation cancellation) {
        ScanKey key = new ScanKey(manifestDirectory, range.scanId());
        StoredScan scan =
                scans.computeIfAbsent(key, _ -> StoredScan.open(connectors, stores, manifestDirectory, range.scanId()));
        List<Integer> candidates =
                IntStream.range(range.from(), range.to()).boxed().toList();
        List<Integer> remaining = filters.isEmpty()
                ? candidates
                : prunedSplits.computeIfAbsent(
                        new PruningKey(key, range.from(), range.to(), filters),
                        _ -> scan.pruneSplits(session, candidates, filters));
        SplitReader reader = scan.splitReader();
        SplitRelation relation = reader.fetchSplits(selectPart(reader, remaining, range), directory, cancellation);
        return new ScanInput(scan.toInputSql(relation), relation);
    }

    /**
     * Cuts the splits into parts of equal size, and assigns each split to the part that contains its midpoint. Every
     * split counts one extra byte, because the splits of a scan without columns have size 0.
     */
    private static List<Integer> selectPart(
            SplitReader reader, List<Integer> splitIndexes, PartitionSpec.SplitRange range) {
        long totalBytes = splitIndexes.stream()
                .mapToLong(index -> reader.getSplitBytes(index) + 1)
                .sum();
        long partBytes = Math.ceilDiv(totalBytes, range.partCount());
        List<Integer> selected = new ArrayList<>();
        long offset = 0;
        for (int splitIndex : splitIndexes) {
            long splitBytes = reader.getSplitBytes(splitIndex);
            if ((offset + splitBytes / 2) / partBytes == range.partIndex()) {
                selected.add(splitIndex);
            }
            offset += splitBytes + 1;
        }
        return selected;
    }
}
