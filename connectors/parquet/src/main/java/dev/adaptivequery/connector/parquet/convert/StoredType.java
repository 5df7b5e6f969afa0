package dev.adaptivequery.connector.parquet.convert;

import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * The type of a column in one file.
 *
 * @param physicalType the type that DuckDB reads
 * @param encodings one for each scalar type in {@code physicalType}, in depth-first order
 */
public record StoredType(Type physicalType, List<ValueEncoding> encodings) {
    public static StoredType ofPlain(Type type) {
        return new StoredType(type, Collections.nCopies(countLeaves(type), new ValueEncoding.Plain()));
    }

    public static int countLeaves(Type type) {
        return type.isNested()
                ? type.getChildren().stream().mapToInt(StoredType::countLeaves).sum()
                : 1;
    }

    public boolean isPlain() {
        return encodings.stream().allMatch(ValueEncoding.Plain.class::isInstance);
    }

    /** The type of the values that were written. */
    public Type getLogicalType() {
        Iterator<ValueEncoding> remaining = encodings.iterator();
        return physicalType.transform(
                type -> type.isNested() ? type : remaining.next().getLogicalType(type));
    }

    List<StoredType> getChildren() {
        List<StoredType> children = new ArrayList<>();
        int start = 0;
        for (Type child : physicalType.getChildren()) {
            int end = start + countLeaves(child);
            children.add(new StoredType(child, encodings.subList(start, end)));
            start = end;
        }
        return children;
    }
}
