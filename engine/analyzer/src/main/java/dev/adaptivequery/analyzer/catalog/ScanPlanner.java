package dev.adaptivequery.analyzer.catalog;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.connector.spi.Connectors;
import dev.adaptivequery.connector.spi.PlannedScan;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.ScanStatistics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Binds a query against the schema stubs of its tables, and has their connectors plan the splits of its scans. */
public final class ScanPlanner {
    private final Connectors connectors;
    private final StoreRegistry stores;
    private final Session session;
    private final Path scratchDirectory;
    private final long maxSplitBytes;

    /** All queries over the same sources see one listing of them. */
    private final Map<List<TableSource>, Map<String, CatalogTable>> tablesBySources = new HashMap<>();

    /** The binder's result, and the scans in its plan. */
    public record BoundQuery<T>(T value, List<ScanRequest> scans) {}

    /**
     * @param scans in the order of the requests
     * @param pinnedFiles the distinct files that remain after partition pruning
     */
    public record PlannedQuery<T>(
            T value, List<ScanStatistics> scans, List<StoredObject> pinnedFiles, List<String> emptyTableNames) {
        public List<Location> inputFiles() {
            return pinnedFiles.stream().map(StoredObject::location).toList();
        }
    }

    private record TableScan(CatalogTable table, ScanRequest request) {}

    /** @param scratchDirectory the only path that {@code session} must be allowed to read and write */
    public ScanPlanner(
            Connectors connectors, StoreRegistry stores, Session session, Path scratchDirectory, long maxSplitBytes) {
        this.connectors = connectors;
        this.stores = stores;
        this.session = session;
        this.scratchDirectory = scratchDirectory;
        this.maxSplitBytes = maxSplitBytes;
    }

    /**
     * @param binder receives the table names, keyed by the paths of their stub files. It is called a second time
     *     if the first plan's scans narrow a table's statistics, which may change the join order
     * @param manifestDirectory receives one {@link StoredScan} for each scan; null to store none
     */
    public <T> PlannedQuery<T> planScans(
            List<TableSource> sources,
            Function<Map<String, String>, BoundQuery<T>> binder,
            @Nullable Location manifestDirectory) {
        Map<String, CatalogTable> tables = tablesBySources.computeIfAbsent(sources, this::openTables);
        BoundQuery<T> bound = binder.apply(createSchemaStubs(tables.values()));
        boolean statisticsChanged = false;
        for (TableScan scan : listScans(bound, tables)) {
            statisticsChanged |= scan.table().loadScanMetadata(session, scan.request());
        }
        if (statisticsChanged) {
            bound = binder.apply(createSchemaStubs(tables.values()));
        }
        List<TableScan> scans = listScans(bound, tables);
        List<PlannedScan> plannedScans = planAndStoreScans(scans, manifestDirectory);
        return new PlannedQuery<>(
                bound.value(),
                plannedScans.stream().map(PlannedScan::statistics).toList(),
                plannedScans.stream()
                        .flatMap(scan -> scan.inputFiles().stream())
                        .distinct()
                        .toList(),
                tables.values().stream()
                        .filter(table -> table.isEmpty(session))
                        .map(CatalogTable::getName)
                        .toList());
    }

    private static List<TableScan> listScans(BoundQuery<?> bound, Map<String, CatalogTable> tables) {
        return bound.scans().stream()
                .map(request -> new TableScan(requireNonNull(tables.get(request.table()), request.table()), request))
                .toList();
    }

    private Map<String, CatalogTable> openTables(List<TableSource> sources) {
        Map<String, CatalogTable> tables = new LinkedHashMap<>();
        Transfers.mapInParallel(getIndexes(sources), index -> {
                    TableSource source = sources.get(index);
                    return new CatalogTable(
                            source, connectors.getForTable(source), stores, scratchDirectory.resolve("table-" + index));
                })
                .forEach(table -> tables.put(table.getName(), table));
        return tables;
    }

    private Map<String, String> createSchemaStubs(Collection<CatalogTable> tables) {
        Map<String, String> tableNames = new LinkedHashMap<>();
        tables.forEach(
                table -> tableNames.put(table.getSchemaStub(session).file().toString(), table.getName()));
        return tableNames;
    }

    private List<PlannedScan> planAndStoreScans(List<TableScan> scans, @Nullable Location manifestDirectory) {
        List<PlannedScan> plannedScans = new ArrayList<>();
        List<StoredScan.Header> headers = new ArrayList<>();
        for (TableScan scan : scans) {
            plannedScans.add(scan.table().planScan(session, scan.request(), maxSplitBytes));
            headers.add(scan.table().createScanHeader(session, scan.request()));
        }
        if (manifestDirectory == null) {
            return plannedScans;
        }
        Transfers.runInParallel(
                getIndexes(scans),
                scanId -> StoredScan.write(
                        stores,
                        manifestDirectory,
                        scanId,
                        headers.get(scanId),
                        plannedScans.get(scanId).manifest()));
        return plannedScans;
    }

    private static List<Integer> getIndexes(List<?> list) {
        return IntStream.range(0, list.size()).boxed().toList();
    }
}
