package dev.adaptivequery.connector.parquet;

import dev.adaptivequery.connector.parquet.writer.WriterVersion;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.jspecify.annotations.Nullable;

/**
 * Removes from a footer the min and max statistics that are not valid bounds, and the annotations of a later version of
 * the format. Planning and the extracts that DuckDB reads then both see only what can be trusted.
 */
final class FooterSanitizer {
    private static final Set<ConvertedType> UNSIGNED_TYPES =
            Set.of(ConvertedType.UINT_8, ConvertedType.UINT_16, ConvertedType.UINT_32, ConvertedType.UINT_64);

    /**
     * What DuckDB must not see.
     *
     * @param chunkIndexes the leaf columns that lost statistics in any row group
     * @param unboundedChunkIndexes the leaf columns with a chunk that has no trusted bounds, and whose page headers may
     *     have untrusted ones
     * @param schemaChanged whether an unknown logical type was removed
     */
    record Changes(BitSet chunkIndexes, BitSet unboundedChunkIndexes, boolean schemaChanged) {}

    /** Which statistics of a leaf column are bounds in the order in which queries compare its values. */
    private enum TrustedStatistics {
        NONE,
        /** Not the deprecated {@code min} and {@code max}, which are in a signed order. */
        CURRENT,
        ALL
    }

    private FooterSanitizer() {}

    /** Modifies {@code metadata}, whose row groups must have one chunk for each leaf column. */
    static Changes sanitizeFooter(FileMetaData metadata) {
        WriterVersion writer = new WriterVersion(Objects.requireNonNullElse(metadata.getCreated_by(), ""));
        BitSet chunkIndexes = new BitSet();
        BitSet unboundedChunkIndexes = new BitSet();
        boolean schemaChanged = false;
        int chunkIndex = 0;
        for (SchemaElement element : metadata.getSchema().subList(1, metadata.getSchemaSize())) {
            boolean unknownType = removeUnknownType(element);
            schemaChanged |= unknownType;
            if (element.getNum_children() == 0 && element.isSetType()) {
                boolean unknownOrder = removeUnknownOrder(metadata.getColumn_orders(), chunkIndex);
                TrustedStatistics trusted =
                        unknownType || unknownOrder ? TrustedStatistics.NONE : classifyStatistics(element, writer);
                for (RowGroup group : metadata.getRow_groups()) {
                    ColumnMetaData chunk = group.getColumns().get(chunkIndex).getMeta_data();
                    if (sanitizeChunk(chunk, trusted)) {
                        chunkIndexes.set(chunkIndex);
                    }
                    if (trusted != TrustedStatistics.ALL && writer.mayWritePageStatistics() && isUnbounded(chunk)) {
                        unboundedChunkIndexes.set(chunkIndex);
                    }
                }
                chunkIndex++;
            }
        }
        return new Changes(chunkIndexes, unboundedChunkIndexes, schemaChanged);
    }

    /** Thrift decodes a union member that it does not know as a union without a member, which it cannot encode. */
    private static boolean removeUnknownType(SchemaElement element) {
        boolean unknown = element.isSetLogicalType()
                && switch (element.getLogicalType().getFieldValue()) {
                    case null -> true;
                    case TimestampType timestamp -> !timestamp.getUnit().isSet();
                    case TimeType time -> !time.getUnit().isSet();
                    case Object _ -> false;
                };
        if (unknown) {
            element.unsetLogicalType();
        }
        return unknown;
    }

    private static boolean removeUnknownOrder(@Nullable List<ColumnOrder> orders, int chunkIndex) {
        if (orders == null
                || chunkIndex >= orders.size()
                || orders.get(chunkIndex).isSet()) {
            return false;
        }
        orders.set(chunkIndex, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()));
        return true;
    }

    private static TrustedStatistics classifyStatistics(SchemaElement leaf, WriterVersion writer) {
        return switch (leaf.getType()) {
            case BOOLEAN -> TrustedStatistics.ALL;
            case INT32, INT64 -> isUnsigned(leaf) ? TrustedStatistics.CURRENT : TrustedStatistics.ALL;
            case INT96 -> TrustedStatistics.NONE;
            // The writers that know only the deprecated fields also let NaN corrupt them.
            case FLOAT, DOUBLE -> TrustedStatistics.CURRENT;
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                ParquetSchema.isDecimal(leaf) && writer.misordersBinaryDecimals()
                        ? TrustedStatistics.NONE
                        : TrustedStatistics.CURRENT;
        };
    }

    private static boolean isUnsigned(SchemaElement leaf) {
        return (leaf.isSetLogicalType() && leaf.getLogicalType().isSetINTEGER())
                ? !leaf.getLogicalType().getINTEGER().isIsSigned()
                : leaf.isSetConverted_type() && UNSIGNED_TYPES.contains(leaf.getConverted_type());
    }

    /** Returns whether DuckDB would have used a statistic that was removed. */
    private static boolean sanitizeChunk(ColumnMetaData chunk, TrustedStatistics trusted) {
        chunk.getEncodings().removeIf(Objects::isNull);
        Statistics statistics = chunk.getStatistics();
        if (statistics == null || trusted == TrustedStatistics.ALL) {
            return false;
        }
        boolean changed = (statistics.isSetMin() && !statistics.isSetMin_value())
                || (statistics.isSetMax() && !statistics.isSetMax_value());
        statistics.unsetMin();
        statistics.unsetMax();
        if (trusted == TrustedStatistics.NONE || hasNanBound(chunk.getType(), statistics)) {
            changed |= statistics.isSetMin_value() || statistics.isSetMax_value();
            statistics.unsetMin_value();
            statistics.unsetMax_value();
        }
        return changed;
    }

    private static boolean isUnbounded(ColumnMetaData chunk) {
        Statistics statistics = chunk.getStatistics();
        return statistics == null
                || (!(statistics.isSetMin_value() && statistics.isSetMax_value())
                        && statistics.getNull_count() < chunk.getNum_values());
    }

    private static boolean hasNanBound(Type type, Statistics statistics) {
        return (type == Type.FLOAT || type == Type.DOUBLE)
                && (isNan(statistics.getMin_value()) || isNan(statistics.getMax_value()));
    }

    private static boolean isNan(byte @Nullable [] bound) {
        if (bound == null) {
            return false;
        }
        ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
        return (bound.length == Float.BYTES && Float.isNaN(bytes.getFloat()))
                || (bound.length == Double.BYTES && Double.isNaN(bytes.getDouble()));
    }
}
