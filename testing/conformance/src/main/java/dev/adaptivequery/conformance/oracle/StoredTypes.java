package dev.adaptivequery.conformance.oracle;

import dev.adaptivequery.types.ArrayType;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.EnumType;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.OpaqueType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.TupleType;
import dev.adaptivequery.types.Type;
import dev.adaptivequery.types.UnionType;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The types that Parquet lacks, and the types that can store them in a result file without loss. */
final class StoredTypes {
    private static final Set<Type> WIDE_INTEGER =
            Set.of(new DecimalType(DecimalType.MAX_PRECISION, 0), PrimitiveType.VARCHAR);
    private static final Set<Type> TEXT = Set.of(PrimitiveType.VARCHAR);
    private static final Map<Type, Set<Type>> REPLACEMENTS = Map.of(
            PrimitiveType.HUGEINT, WIDE_INTEGER,
            PrimitiveType.UHUGEINT, WIDE_INTEGER,
            PrimitiveType.BIGNUM, TEXT,
            PrimitiveType.BIT, TEXT,
            PrimitiveType.INTERVAL, TEXT,
            PrimitiveType.UUID, TEXT,
            PrimitiveType.TIMETZ, TEXT,
            PrimitiveType.TIMESTAMP_S, Set.of(PrimitiveType.TIMESTAMP),
            PrimitiveType.TIMESTAMP_MS, Set.of(PrimitiveType.TIMESTAMP),
            PrimitiveType.NULL, Set.of(PrimitiveType.INTEGER));

    private StoredTypes() {}

    /** Whether {@code stored} is {@code type} or one of its replacements, at any depth of nesting. */
    static boolean canStore(Type type, Type stored) {
        return type.equals(stored)
                || switch (type) {
                    case PrimitiveType _ ->
                        REPLACEMENTS.getOrDefault(type, Set.of()).contains(stored);
                    case EnumType _ -> TEXT.contains(stored);
                    case ArrayType(Type element, int _)
                    when stored instanceof ListType list -> canStore(element, list.element());
                    case DecimalType _, OpaqueType _ -> false;
                    case ArrayType _, ListType _, MapType _, StructType _, TupleType _, UnionType _ ->
                        canStoreChildren(type, stored);
                };
    }

    private static boolean canStoreChildren(Type type, Type stored) {
        return eraseScalars(type).equals(eraseScalars(stored))
                && IntStream.range(0, type.getChildren().size())
                        .allMatch(index -> canStore(
                                type.getChildren().get(index),
                                stored.getChildren().get(index)));
    }

    /** Keeps only the nesting and the field names, with arrays as lists. */
    private static Type eraseScalars(Type type) {
        return type.transform(nested -> nested instanceof ArrayType array
                ? new ListType(array.element())
                : nested.isNested() ? nested : PrimitiveType.NULL);
    }
}
