package dev.adaptivequery.connector.files.parquet;

import dev.adaptivequery.connector.parquet.ParquetFooter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Changes the footer of a file that DuckDB wrote into the one that another writer gives the same column chunks. */
final class ParquetEditor {
    static final String PARQUET_MR = "parquet-mr version 1.16.0 (build 0)";
    static final String SPARK_SCHEMA = "org.apache.spark.sql.parquet.row.metadata";
    static final String SPARK_VERSION = "org.apache.spark.version";

    private ParquetEditor() {}

    /** Appends the edited footer, which leaves the chunk offsets valid. */
    static void editFooter(Path file, Consumer<FileMetaData> edit) {
        try {
            FileMetaData footer = ParquetFooter.decodeFile(Files.readAllBytes(file));
            edit.accept(footer);
            Files.write(file, ParquetFooter.encodeFile(footer), StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @param properties keys and values, alternating */
    static void setWriter(Path file, String createdBy, String... properties) {
        editFooter(file, footer -> {
            footer.setCreated_by(createdBy);
            for (int index = 0; index < properties.length; index += 2) {
                footer.addToKey_value_metadata(new KeyValue(properties[index]).setValue(properties[index + 1]));
            }
        });
    }

    /** Repeats each chunk's statistics in the header of its one data page, as old writers do. */
    static void copyStatisticsToPages(Path file) throws IOException {
        byte[] content = Files.readAllBytes(file);
        FileMetaData footer = ParquetFooter.decodeFile(content);
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        output.writeBytes(content);
        for (ColumnMetaData chunk : getChunks(footer)) {
            InputStream page = new ByteArrayInputStream(content);
            page.skipNBytes(chunk.getData_page_offset());
            PageHeader header = Util.readPageHeader(page);
            header.getData_page_header().setStatistics(chunk.getStatistics());
            chunk.setData_page_offset(output.size());
            Util.writePageHeader(header, output);
            output.writeBytes(page.readNBytes(header.getCompressed_page_size()));
            chunk.setTotal_compressed_size(output.size() - chunk.getData_page_offset());
        }
        output.writeBytes(ParquetFooter.encodeFile(footer));
        Files.write(file, output.toByteArray());
    }

    /** Replaces the last occurrence of {@code original}, for an encoding that the Thrift classes cannot produce. */
    static void replaceBytes(Path file, byte[] original, byte[] replacement) throws IOException {
        byte[] content = Files.readAllBytes(file);
        int offset = content.length - original.length;
        while (!Arrays.equals(content, offset, offset + original.length, original, 0, original.length)) {
            offset--;
        }
        System.arraycopy(replacement, 0, content, offset, original.length);
        Files.write(file, content);
    }

    static SchemaElement findElement(FileMetaData footer, String name) {
        return footer.getSchema().stream()
                .filter(element -> element.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static List<ColumnMetaData> getChunks(FileMetaData footer) {
        return footer.getRow_groups().getFirst().getColumns().stream()
                .map(ColumnChunk::getMeta_data)
                .toList();
    }

    static byte[] encodeDouble(double value) {
        return ByteBuffer.allocate(Double.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putDouble(value)
                .array();
    }
}
