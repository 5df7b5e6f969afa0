package dev.adaptivequery.types;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A row of unnamed fields. */
public record TupleType(List<Type> elements) implements Type {
    public static final TupleType EMPTY = new TupleType(List.of());

    public TupleType {
        elements = List.copyOf(elements);
    }

    @Override
    public String toString() {
        return elements.isEmpty()
                ? "TUPLE"
                : elements.stream().map(Type::toString).collect(joining(", ", "TUPLE(", ")"));
    }
}
