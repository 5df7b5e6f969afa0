package dev.adaptivequery.connector.files.parquet;

import com.google.common.collect.Lists;
import dev.adaptivequery.connector.parquet.ColumnStatisticsEstimator.RowGroupColumn;
import dev.adaptivequery.connector.parquet.ParquetFooter;
import dev.adaptivequery.connector.parquet.RowGroupPosition;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.format.RowGroup;

/** A row group of one of a table's files. */
record FileRowGroup(StoredObject file, ParquetFooter footer, DescribedSchema schema, RowGroupPosition position) {
    RowGroup getMetadata() {
        return footer.getMetadata().getRow_groups().get(position.rowGroupIndex());
    }

    boolean isReadableInPlace(List<Column> columns) {
        return schema.isReadableInPlace() && footer.isReadableInPlace(schema.findFields(columns));
    }

    List<Column> findColumnsWithoutPushdown(List<Column> columns) {
        return columns.stream()
                .filter(column -> !schema.findFields(List.of(column)).stream().allMatch(footer::allowsFilterPushdown))
                .toList();
    }

    /** The chunks of {@code column} in each of {@code groups}, as a lazy view that retains no decoded footer. */
    static List<RowGroupColumn> selectColumn(List<FileRowGroup> groups, Column column) {
        Map<DescribedSchema, Function<RowGroup, RowGroupColumn>> accessors = new HashMap<>();
        return Lists.transform(
                groups,
                group -> accessors
                        .computeIfAbsent(group.schema(), schema -> schema.createColumnAccessor(column))
                        .apply(group.getMetadata()));
    }
}
