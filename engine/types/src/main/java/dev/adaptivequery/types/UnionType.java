package dev.adaptivequery.types;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A value of one of several named members. */
public record UnionType(List<Field> members) implements Type {
    public UnionType {
        members = List.copyOf(members);
    }

    @Override
    public String toString() {
        return members.stream().map(Field::toString).collect(joining(", ", "UNION(", ")"));
    }
}
