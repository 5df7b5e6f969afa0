package dev.adaptivequery.executor.task;

import dev.adaptivequery.connector.parquet.ParquetExtract;
import dev.adaptivequery.connector.parquet.ParquetFooter;
import dev.adaptivequery.connector.parquet.ParquetSchema;
import dev.adaptivequery.connector.parquet.RowGroupPosition;
import dev.adaptivequery.connector.parquet.io.RangeDownloader;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.Connector;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.OutputTarget;
import dev.adaptivequery.connector.spi.PlannedScan;
import dev.adaptivequery.connector.spi.ScanRequest;
import dev.adaptivequery.connector.spi.SplitReader;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.connector.spi.TableHandle;
import dev.adaptivequery.connector.spi.TableMetadata;
import dev.adaptivequery.connector.spi.TableMetadata.Field;
import dev.adaptivequery.connector.spi.TableSink;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Cancellation;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.ScanStatistics;
import dev.adaptivequery.types.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * A minimal table format with the read features of Iceberg and Delta: snapshots, columns matched by field id, and
 * position deletes. It uses only the SPI and the Parquet module. Each snapshot has one data file.
 */
final class SnapshotConnector implements Connector {
    private volatile Snapshot currentSnapshot;

    record Snapshot(List<Field> fields, StoredObject dataFile, List<Long> deletedPositions) {}

    record Manifest(Snapshot snapshot, List<Field> requestedFields, List<RowGroupPosition> splits) {}

    SnapshotConnector(Snapshot snapshot) {
        currentSnapshot = snapshot;
    }

    void commitSnapshot(Snapshot snapshot) {
        currentSnapshot = snapshot;
    }

    @Override
    public String getName() {
        return "snapshot";
    }

    @Override
    public boolean canRead(TableSource source) {
        return true;
    }

    @Override
    public List<Path> getReadablePaths(TableSource source, StoreRegistry stores) {
        return List.of();
    }

    @Override
    public TableHandle openTable(TableSource source, StoreRegistry stores, Path scratchDirectory) {
        return new Handle(currentSnapshot, readFooter(currentSnapshot, stores));
    }

    @Override
    public SplitReader createSplitReader(byte[] manifest, StoreRegistry stores) {
        return new Reader(Json.read(manifest, Manifest.class), stores);
    }

    @Override
    public boolean canWrite(OutputTarget target) {
        return false;
    }

    @Override
    public TableSink createSink(OutputTarget target, StoreRegistry stores, long bufferBytes) {
        throw new UnsupportedOperationException("The connector is read-only");
    }

    private static ParquetFooter readFooter(Snapshot snapshot, StoreRegistry stores) {
        return ParquetFooter.read(stores.get(snapshot.dataFile().location()), snapshot.dataFile());
    }

    private record Handle(Snapshot snapshot, ParquetFooter footer) implements TableHandle {
        @Override
        public TableMetadata getMetadata(Session session) {
            return new TableMetadata(snapshot.fields(), footer.getRowCount());
        }

        @Override
        public PlannedScan planScan(Session session, ScanRequest request, long maxSplitBytes) {
            List<Field> fields = request.columns().stream()
                    .flatMap(name -> snapshot.fields().stream()
                            .filter(field -> field.column().name().equals(name)))
                    .toList();
            List<RowGroupPosition> splits = footer.listRowGroups();
            return new PlannedScan(
                    new ScanStatistics(
                            footer.getRowCount(),
                            splits.stream().map(RowGroupPosition::rowCount).toList(),
                            Map.of()),
                    Json.write(new Manifest(snapshot, fields, splits)),
                    List.of(snapshot.dataFile()));
        }
    }

    private record Reader(Manifest manifest, StoreRegistry stores) implements SplitReader {
        @Override
        public long getSplitBytes(int splitIndex) {
            return manifest.splits().get(splitIndex).rowCount();
        }

        /** Treats the keys as the indexes of the splits to keep. */
        @Override
        public List<Integer> pruneSplits(Session session, List<Integer> splitIndexes, KeyFilter filter) {
            List<Integer> keys = session.query(filter.keyQuery(), row -> row.getInt(1));
            return splitIndexes.stream().filter(keys::contains).toList();
        }

        @Override
        public SplitRelation fetchSplits(List<Integer> splitIndexes, Path directory, Cancellation cancellation) {
            Snapshot snapshot = manifest.snapshot();
            FileMetaData footer = readFooter(snapshot, stores).getMetadata();
            List<ParquetSchema.Field> storedFields = manifest.requestedFields().stream()
                    .flatMap(field -> ParquetSchema.parseFields(footer.getSchema()).stream()
                            .filter(stored -> Objects.equals(
                                    field.fieldId(),
                                    stored.elements().getFirst().getField_id())))
                    .toList();
            List<String> names = manifest.requestedFields().stream()
                    .map(field -> field.column().name())
                    .toList();
            List<RowGroupPosition> splits =
                    splitIndexes.stream().map(manifest.splits()::get).toList();
            List<RowGroup> groups = splits.stream()
                    .map(split ->
                            ParquetSchema.selectChunks(footer.getRow_groups().get(split.rowGroupIndex()), storedFields))
                    .toList();
            RangeDownloader downloader = new RangeDownloader(stores, new ScratchDirectory(directory));
            Path extract = ParquetExtract.planDownload(
                    snapshot.dataFile(),
                    ParquetSchema.of(footer).selectFields(storedFields, names),
                    groups,
                    downloader);
            String sql = "SELECT * FROM read_parquet(%s) WHERE NOT list_contains(%s, %s)"
                    .formatted(
                            Sql.quoteLiteral(extract.toString()),
                            snapshot.deletedPositions(),
                            ParquetExtract.toRowPositionSql(splits));
            return new Relation(
                    sql,
                    splits.stream().mapToLong(RowGroupPosition::rowCount).sum(),
                    downloader.downloadAll(cancellation));
        }
    }

    private record Relation(String sql, long rowCount, long fetchedBytes) implements SplitRelation {
        @Override
        public String getRelationSql() {
            return sql;
        }

        @Override
        public long getRowCount() {
            return rowCount;
        }

        @Override
        public long getFetchedBytes() {
            return fetchedBytes;
        }
    }
}
