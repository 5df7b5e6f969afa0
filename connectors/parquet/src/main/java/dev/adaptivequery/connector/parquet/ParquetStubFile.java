package dev.adaptivequery.connector.parquet;

import dev.adaptivequery.connector.parquet.convert.StoredType;
import dev.adaptivequery.connector.spi.TableMetadata;
import dev.adaptivequery.connector.spi.ValueRange;
import dev.adaptivequery.types.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** Turns a Parquet file of one row into a footer that describes a table: DuckDB can plan on it, but not read it. */
public final class ParquetStubFile {
    private ParquetStubFile() {}

    /**
     * Rewrites {@code file} with the row count and value ranges of {@code table}, and without its data.
     *
     * @param table has the columns of {@code file}, in order
     */
    public static void replaceStatistics(Path file, TableMetadata table) {
        try {
            FileMetaData footer = ParquetFooter.decodeFile(Files.readAllBytes(file));
            setStatistics(footer, table);
            Files.write(file, ParquetFooter.encodeFile(footer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void setStatistics(FileMetaData footer, TableMetadata table) {
        long rowCount = Math.max(1, table.rowCount());
        RowGroup group = footer.setNum_rows(rowCount).getRow_groups().getFirst().setNum_rows(rowCount);
        for (ColumnChunk chunk : group.getColumns()) {
            ColumnMetaData data = chunk.getMeta_data().setNum_values(rowCount);
            data.unsetStatistics();
            data.unsetSize_statistics();
            data.unsetBloom_filter_offset();
        }
        List<ParquetSchema.Field> storedFields = ParquetSchema.parseFields(footer.getSchema());
        for (int index = 0; index < table.fields().size(); index++) {
            Column column = table.fields().get(index).column();
            ValueRange range = table.fields().get(index).range();
            ParquetSchema.Field storedField = storedFields.get(index);
            if (range != null) {
                ChunkStatisticsCodec.of(storedField, StoredType.ofPlain(column.type()), column.type())
                        .flatMap(codec -> codec.encodeRange(range))
                        .ifPresent(
                                group.getColumns().get(storedField.firstChunk()).getMeta_data()::setStatistics);
            }
        }
    }
}
