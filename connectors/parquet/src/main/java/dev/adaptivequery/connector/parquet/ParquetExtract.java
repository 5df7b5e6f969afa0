package dev.adaptivequery.connector.parquet;

import dev.adaptivequery.connector.parquet.io.RangeDownloader;
import dev.adaptivequery.connector.parquet.writer.WriterVersion;
import dev.adaptivequery.storage.StoredObject;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** Builds a local Parquet file from only those column chunks of a stored file that a task needs. */
public final class ParquetExtract {
    /**
     * One request costs about as much as downloading this many bytes, so shorter gaps between chunks are downloaded
     * too.
     */
    private static final long MAX_GAP_BYTES = 512 << 10;

    /** An upper bound of the size of a dictionary page's header, which has only fixed fields. */
    private static final long MAX_DICTIONARY_HEADER_BYTES = 100;

    private ParquetExtract() {}

    public static String encodeRowGroup(RowGroup group) {
        FileMetaData holder = new FileMetaData(1, List.of(), group.getNum_rows(), List.of(group));
        return Base64.getEncoder().encodeToString(ParquetFooter.encodeFile(holder));
    }

    public static RowGroup decodeRowGroup(String encoded) {
        return ParquetFooter.decodeFile(Base64.getDecoder().decode(encoded))
                .getRow_groups()
                .getFirst();
    }

    /**
     * Writes the extract's footer and registers its chunks with {@code downloader}. Changes the chunk offsets in {@code
     * groups} to those of the extract.
     */
    public static Path planDownload(
            StoredObject source, ParquetSchema schema, List<RowGroup> groups, RangeDownloader downloader) {
        long padding = new WriterVersion(schema.createdBy()).understatesChunkSizes() ? MAX_DICTIONARY_HEADER_BYTES : 0;
        List<ColumnChunk> chunks = groups.stream()
                .flatMap(group -> group.getColumns().stream())
                .filter(chunk -> chunk.getMeta_data().getTotal_compressed_size() > 0)
                .sorted(Comparator.comparingLong(chunk -> ParquetFooter.getChunkOffset(chunk.getMeta_data())))
                .toList();
        Path target = downloader.allocateFile(".parquet");
        long position = ParquetFooter.MAGIC.length;
        long start = chunks.isEmpty()
                ? 0
                : ParquetFooter.getChunkOffset(chunks.getFirst().getMeta_data());
        long end = start;
        for (ColumnChunk chunk : chunks) {
            long chunkStart = ParquetFooter.getChunkOffset(chunk.getMeta_data());
            if (chunkStart > end + MAX_GAP_BYTES) {
                downloader.addRange(source, start, end - start, target, position);
                position += end - start;
                start = chunkStart;
            }
            long chunkEnd = chunkStart + chunk.getMeta_data().getTotal_compressed_size() + padding;
            end = Math.max(end, Math.min(chunkEnd, source.size()));
            relocateChunk(chunk, position - start);
        }
        downloader.addRange(source, start, end - start, target, position);
        try (FileChannel file = FileChannel.open(target, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            OutputStream output = Channels.newOutputStream(file);
            output.write(ParquetFooter.MAGIC);
            file.position(position + end - start);
            output.write(ParquetFooter.encodeFile(schema.createFooter(groups)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return target;
    }

    /**
     * An expression over an extract that gives each row's position in the stored file, which is what position deletes
     * refer to. DuckDB's {@code file_row_number} counts only the rows that were downloaded.
     *
     * @param groups the row groups of the extract, in order; not empty
     */
    public static String toRowPositionSql(List<RowGroupPosition> groups) {
        StringBuilder skippedRows = new StringBuilder("CASE");
        long extractedRowCount = 0;
        for (RowGroupPosition group : groups) {
            long skippedRowCount = group.firstRow() - extractedRowCount;
            extractedRowCount += group.rowCount();
            skippedRows.append(" WHEN file_row_number < " + extractedRowCount + " THEN " + skippedRowCount);
        }
        return "(file_row_number + " + skippedRows + " END)";
    }

    /** Also removes the references to page indexes and Bloom filters, which are not downloaded. */
    private static void relocateChunk(ColumnChunk chunk, long offsetDelta) {
        ColumnMetaData data = chunk.getMeta_data();
        long start = ParquetFooter.getChunkOffset(data);
        if (start == data.getDictionary_page_offset()) {
            data.setDictionary_page_offset(start + offsetDelta);
        } else {
            data.unsetDictionary_page_offset();
        }
        data.setData_page_offset(Math.max(start, data.getData_page_offset()) + offsetDelta);
        data.unsetIndex_page_offset();
        data.unsetBloom_filter_offset();
        data.unsetBloom_filter_length();
        chunk.setFile_offset(0);
        chunk.unsetColumn_index_offset();
        chunk.unsetColumn_index_length();
        chunk.unsetOffset_index_offset();
        chunk.unsetOffset_index_length();
    }
}
