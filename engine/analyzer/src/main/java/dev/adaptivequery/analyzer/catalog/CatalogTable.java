package dev.adaptivequery.analyzer.catalog;

import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.Connector;
import dev.adaptivequery.connector.spi.PlannedScan;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.connector.spi.TableHandle;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.StoreRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table that the query reads: its connector's handle, and the schema stub that represents it in the session. */
final class CatalogTable {
    private final String name;
    private final Connector connector;
    private final TableHandle handle;
    private final ScratchDirectory stubDirectory;
    /** Null when the handle's metadata has changed since the stub was created. */
    private @Nullable SchemaStub stub;

    CatalogTable(TableSource source, Connector connector, StoreRegistry stores, Path scratchDirectory) {
        this.name = source.name();
        this.connector = connector;
        this.handle = connector.openTable(source, stores, scratchDirectory.resolve("connector"));
        this.stubDirectory = new ScratchDirectory(scratchDirectory);
    }

    String getName() {
        return name;
    }

    boolean isEmpty(Session session) {
        return handle.getMetadata(session).rowCount() == 0;
    }

    SchemaStub getSchemaStub(Session session) {
        if (stub == null) {
            stub = SchemaStub.create(
                    session, name, handle.getMetadata(session), stubDirectory.allocateFile(".parquet"));
        }
        return stub;
    }

    /** Returns whether the query must be bound again. */
    boolean loadScanMetadata(Session session, ScanRequest request) {
        boolean metadataChanged = handle.loadScanMetadata(session, request);
        if (metadataChanged) {
            stub = null;
        }
        return metadataChanged;
    }

    PlannedScan planScan(Session session, ScanRequest request, long maxSplitBytes) {
        // The plan compares a text-encoded column as text, whose order differs from that of the table's type.
        Set<String> textEncodedColumns = getSchemaStub(session).textEncodedColumns();
        List<ScanRequest.Comparison> comparisons = request.comparisons().stream()
                .filter(comparison -> !textEncodedColumns.contains(comparison.column()))
                .toList();
        return handle.planScan(
                session,
                new ScanRequest(request.table(), request.columns(), request.conditions(), comparisons, request.limit()),
                maxSplitBytes);
    }

    StoredScan.Header createScanHeader(Session session, ScanRequest request) {
        Set<String> textEncodedColumns = getSchemaStub(session).textEncodedColumns();
        return new StoredScan.Header(
                StoredScan.FORMAT_VERSION,
                connector.getName(),
                request.columns().stream().filter(textEncodedColumns::contains).toList());
    }
}
