package dev.adaptivequery.connector.files;

import dev.adaptivequery.connector.parquet.ValueBounds;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files and splits of one scan, as the planning task pinned them. Its JSON is read only by the same release. */
public record ScanManifest(
        List<Column> columns, List<FileReadSpec> readSpecs, List<DataFile> files, List<Split> splits) {
    /**
     * @param readSpecIndex an index into the manifest's {@code readSpecs}
     * @param inPlacePath the local path at which DuckDB reads the file, or null if tasks download it
     * @param partitionValues the values of the scan's partition columns, as text; NULL has no entry
     */
    public record DataFile(
            StoredObject object,
            int readSpecIndex,
            @Nullable String inPlacePath,
            long rowCount,
            Map<String, String> partitionValues) {
        DataFile withPartitionValues(Map<String, String> values) {
            return new DataFile(object, readSpecIndex, inPlacePath, rowCount, values);
        }
    }

    /**
     * @param fileIndex an index into the manifest's {@code files}
     * @param start the position in the file of a row group's first row, or the offset of a text range's first byte
     * @param rowGroup the encoded Parquet metadata of the requested column chunks; null unless they are downloaded
     * @param bounds of the columns on which a runtime filter is likely to prune splits
     */
    public record Split(
            int fileIndex,
            long start,
            long bytes,
            long rowCount,
            @Nullable String rowGroup,
            Map<String, ValueBounds> bounds) {}

    FileReadSpec getReadSpec(DataFile file) {
        return readSpecs.get(file.readSpecIndex());
    }

    /** Returns null if the value is NULL, or {@code column} is not a partition column. */
    @Nullable
    String getPartitionValue(Split split, Column column) {
        return files.get(split.fileIndex()).partitionValues().get(column.name());
    }
}
