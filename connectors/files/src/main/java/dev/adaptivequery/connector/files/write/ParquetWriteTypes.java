package dev.adaptivequery.connector.files.write;

import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.Map;

/** Replaces the types that DuckDB would write to Parquet inexactly, or in a form that Spark cannot read. */
final class ParquetWriteTypes {
    static final Type WIDE_INTEGER = new DecimalType(DecimalType.MAX_PRECISION, 0);

    private static final Map<Type, Type> REPLACEMENTS = Map.of(
            // Would be rounded to DOUBLE.
            PrimitiveType.HUGEINT, WIDE_INTEGER,
            PrimitiveType.UHUGEINT, WIDE_INTEGER,
            // Would lose its microseconds, and fail if negative.
            PrimitiveType.INTERVAL, PrimitiveType.VARCHAR,
            // Would lose its offset.
            PrimitiveType.TIMETZ, PrimitiveType.VARCHAR,
            // A struct without fields, which Parquet does not allow.
            StructType.EMPTY, PrimitiveType.VARCHAR,
            PrimitiveType.UUID, PrimitiveType.VARCHAR,
            PrimitiveType.NULL, PrimitiveType.INTEGER);

    private ParquetWriteTypes() {}

    /** Applies at any depth of nesting. */
    static Type toStoredType(Type type) {
        return type.replaceTypes(REPLACEMENTS);
    }
}
