package dev.adaptivequery.connector.files;

import dev.adaptivequery.connector.files.listing.LocalFiles;
import dev.adaptivequery.connector.files.write.FileSink;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.Connector;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.SplitReader;
import dev.adaptivequery.connector.spi.TableHandle;
import dev.adaptivequery.connector.spi.TableSink;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Json;
import java.nio.file.Path;
import java.util.List;

/** Tables that are plain Parquet, CSV or JSON files: one file, a directory or a glob. */
public final class FileConnector implements Connector {
    @Override
    public String getName() {
        return "files";
    }

    @Override
    public boolean canRead(TableSource source) {
        return switch (source.format()) {
            case null -> true;
            case PARQUET, CSV, JSON -> true;
        };
    }

    @Override
    public List<Path> getReadablePaths(TableSource source, StoreRegistry stores) {
        // Looking up the store would create an S3 client before DuckDB starts.
        return source.location().bucket() == null
                ? LocalFiles.findRoot(source, stores.get(source.location())).stream()
                        .toList()
                : List.of();
    }

    @Override
    public TableHandle openTable(TableSource source, StoreRegistry stores, Path scratchDirectory) {
        return new FileTableHandle(source, stores.get(source.location()), new ScratchDirectory(scratchDirectory));
    }

    @Override
    public SplitReader createSplitReader(byte[] manifest, StoreRegistry stores) {
        return new FileSplitReader(Json.read(manifest, ScanManifest.class), stores);
    }

    @Override
    public boolean canWrite(OutputTarget target) {
        return switch (target.format()) {
            case PARQUET, CSV, JSON -> true;
        };
    }

    @Override
    public TableSink createSink(OutputTarget target, StoreRegistry stores, long bufferBytes) {
        return new FileSink(target, stores, bufferBytes);
    }
}
