package dev.adaptivequery.types;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A row of named fields. */
public record StructType(List<Field> fields) implements Type {
    public static final StructType EMPTY = new StructType(List.of());

    public StructType {
        fields = List.copyOf(fields);
    }

    @Override
    public String toString() {
        return fields.isEmpty()
                ? "STRUCT"
                : fields.stream().map(Field::toString).collect(joining(", ", "STRUCT(", ")"));
    }
}
