package dev.adaptivequery.connector.parquet.writer;

import dev.adaptivequery.connector.parquet.ParquetSchema;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding;
import java.util.List;
import org.apache.parquet.format.FileMetaData;

/**
 * A file's schema, with the meaning that its writer gave it.
 *
 * @param schema the schema with which DuckDB must read the file's chunks
 * @param encodings of the leaves of each top-level column
 * @param rewritten whether {@code schema} differs from the file's, so that DuckDB must not read the file in place
 */
public record InterpretedSchema(ParquetSchema schema, List<List<ValueEncoding>> encodings, boolean rewritten) {
    public static InterpretedSchema of(FileMetaData metadata) {
        return new SchemaInterpreter(metadata).interpretSchema();
    }
}
