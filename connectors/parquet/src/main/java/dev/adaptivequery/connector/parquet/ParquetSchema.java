package dev.adaptivequery.connector.parquet;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** The parts of a Parquet footer that determine the columns' names, types and decoding. */
public record ParquetSchema(
        List<SchemaElement> elements, List<ColumnOrder> columnOrders, List<KeyValue> properties, String createdBy) {
    /** A Parquet file needs at least one column, even if the scan reads none. */
    private static final SchemaElement PLACEHOLDER_COLUMN =
            new SchemaElement("__aq_filler").setType(Type.INT32).setRepetition_type(FieldRepetitionType.OPTIONAL);

    /** A top-level column, with its schema elements and the index range of its chunks in each row group. */
    public record Field(List<SchemaElement> elements, int firstChunk, int chunkCount) {
        public List<ColumnChunk> getChunks(RowGroup group) {
            return group.getColumns().subList(firstChunk, firstChunk + chunkCount);
        }
    }

    public static ParquetSchema of(FileMetaData metadata) {
        // GeoParquet's is the only key-value property that changes what DuckDB reads.
        List<KeyValue> properties =
                Objects.requireNonNullElse(metadata.getKey_value_metadata(), List.<KeyValue>of()).stream()
                        .filter(property -> property.getKey().equals("geo"))
                        .toList();
        return new ParquetSchema(
                metadata.getSchema(),
                Objects.requireNonNullElse(metadata.getColumn_orders(), List.of()),
                properties,
                Objects.requireNonNullElse(metadata.getCreated_by(), ""));
    }

    /** @throws IllegalArgumentException unless the elements are a tree in depth-first order */
    public static List<Field> parseFields(List<SchemaElement> elements) {
        List<Field> fields = new ArrayList<>();
        int elementIndex = 1;
        int chunk = 0;
        while (elementIndex < elements.size()) {
            int first = elementIndex;
            int firstChunk = chunk;
            for (long unvisited = 1; unvisited > 0; elementIndex++) {
                if (elementIndex == elements.size()) {
                    throw new IllegalArgumentException("A schema group has fewer elements than its num_children");
                }
                SchemaElement element = elements.get(elementIndex);
                unvisited += element.getNum_children() - 1L;
                chunk += element.getNum_children() == 0 && element.isSetType() ? 1 : 0;
            }
            fields.add(new Field(elements.subList(first, elementIndex), firstChunk, chunk - firstChunk));
        }
        if (elements.isEmpty() || elements.getFirst().getNum_children() != fields.size()) {
            throw new IllegalArgumentException(
                    "The schema root's num_children differs from the number of top-level fields");
        }
        return fields;
    }

    public static boolean isDecimal(SchemaElement element) {
        return element.isSetLogicalType()
                ? element.getLogicalType().isSetDECIMAL()
                : element.getConverted_type() == ConvertedType.DECIMAL;
    }

    /** Projects the schema to {@code fields}, renamed to {@code names}. */
    public ParquetSchema selectFields(List<Field> fields, List<String> names) {
        List<SchemaElement> selected = new ArrayList<>();
        List<ColumnOrder> selectedOrders = new ArrayList<>();
        selected.add(elements.getFirst().deepCopy().setNum_children(Math.max(1, fields.size())));
        for (int index = 0; index < fields.size(); index++) {
            Field field = fields.get(index);
            selected.add(field.elements().getFirst().deepCopy().setName(names.get(index)));
            selected.addAll(field.elements().subList(1, field.elements().size()));
            columnOrders.stream()
                    .skip(field.firstChunk())
                    .limit(field.chunkCount())
                    .forEach(selectedOrders::add);
        }
        if (fields.isEmpty()) {
            selected.add(PLACEHOLDER_COLUMN);
        }
        return new ParquetSchema(selected, selectedOrders, properties, createdBy);
    }

    /** Projects {@code group} to {@code fields}, to match the schema from {@link #selectFields}. */
    public static RowGroup selectChunks(RowGroup group, List<Field> fields) {
        List<ColumnChunk> chunks = fields.stream()
                .flatMap(field -> field.getChunks(group).stream())
                .toList();
        long bytes = chunks.stream()
                .mapToLong(chunk -> chunk.getMeta_data().getTotal_uncompressed_size())
                .sum();
        ColumnMetaData placeholderChunk = new ColumnMetaData(
                Type.INT32,
                List.of(),
                List.of(PLACEHOLDER_COLUMN.getName()),
                CompressionCodec.UNCOMPRESSED,
                group.getNum_rows(),
                0,
                0,
                ParquetFooter.MAGIC.length);
        return new RowGroup(
                fields.isEmpty() ? List.of(new ColumnChunk(0).setMeta_data(placeholderChunk)) : chunks,
                bytes,
                group.getNum_rows());
    }

    public FileMetaData createFooter(List<RowGroup> groups) {
        FileMetaData metadata = new FileMetaData(
                        1,
                        elements,
                        groups.stream().mapToLong(RowGroup::getNum_rows).sum(),
                        groups)
                .setKey_value_metadata(properties)
                .setCreated_by(createdBy);
        return columnOrders.isEmpty() ? metadata : metadata.setColumn_orders(columnOrders);
    }
}
