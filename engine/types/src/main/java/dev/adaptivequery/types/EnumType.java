package dev.adaptivequery.types;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A string from a fixed list, ordered by its index in {@code values}. */
public record EnumType(List<String> values) implements Type {
    public EnumType {
        values = List.copyOf(values);
    }

    @Override
    public String toString() {
        return values.stream().map(Sql::quoteLiteral).collect(joining(", ", "ENUM(", ")"));
    }
}
