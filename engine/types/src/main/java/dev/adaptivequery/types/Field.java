package dev.adaptivequery.types;

import java.util.List;
import java.util.function.UnaryOperator;

/** A field of a {@link StructType} or a member of a {@link UnionType}. */
public record Field(String name, Type type) {
    static List<Field> transformTypes(List<Field> fields, UnaryOperator<Type> function) {
        return fields.stream()
                .map(field -> new Field(field.name, field.type.transform(function)))
                .toList();
    }

    @Override
    public String toString() {
        return (Keywords.requiresQuotes(name) ? Sql.quoteIdentifier(name) : name) + " " + type;
    }
}
