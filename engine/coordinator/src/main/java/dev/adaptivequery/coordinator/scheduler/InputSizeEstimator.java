package dev.adaptivequery.coordinator.scheduler;

import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import java.util.List;
import java.util.stream.Stream;

/** Estimates the input size from listings while the first executor starts, so that others can start concurrently. */
public final class InputSizeEstimator {
    /** Filters may prune most of the listed files, so the estimate is capped at the input of a few executors. */
    private static final long MAX_ESTIMATE_BYTES = 7 * ExecutorAllocator.BYTES_PER_EXECUTOR;

    private static final int MAX_FILES = 1000;
    /** A query is assumed to read this fraction of a table's bytes, because it projects only some columns. */
    private static final int PROJECTION_DIVISOR = 4;

    private InputSizeEstimator() {}

    public static long estimateInputBytes(StoreRegistry stores, List<TableSource> tables) {
        long bytes = 0;
        for (int i = 0; i < tables.size() && bytes < MAX_ESTIMATE_BYTES; i++) {
            Location path = tables.get(i).location();
            Location beforeGlob = path.withKey(path.key().replaceFirst("(?s)[*?\\[{].*", ""));
            try (Stream<StoredObject> files = stores.get(path).list(beforeGlob)) {
                bytes += files.limit(MAX_FILES).mapToLong(StoredObject::size).sum() / PROJECTION_DIVISOR;
            }
        }
        return Math.min(bytes, MAX_ESTIMATE_BYTES);
    }
}
