package dev.adaptivequery.types;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A DuckDB type. {@code toString()} and the JSON form are the text that DuckDB's {@code DESCRIBE} gives. */
@JsonSerialize(using = ToStringSerializer.class)
public sealed interface Type
        permits PrimitiveType,
                DecimalType,
                EnumType,
                ListType,
                ArrayType,
                StructType,
                TupleType,
                MapType,
                UnionType,
                OpaqueType {
    /**
     * Parses the text of {@code DESCRIBE}. Any other text, such as {@code decimal(12, 2)}, becomes an {@link OpaqueType},
     * so the result always prints as {@code text}.
     */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Type parse(String text) {
        return TypeParser.parseType(text);
    }

    /** The types of the elements, fields, members, or key and value; empty for a scalar type. */
    default List<Type> getChildren() {
        return switch (this) {
            case PrimitiveType _, DecimalType _, EnumType _, OpaqueType _ -> List.of();
            case ListType(Type element) -> List.of(element);
            case ArrayType(Type element, int _) -> List.of(element);
            case StructType(List<Field> fields) ->
                fields.stream().map(Field::type).toList();
            case TupleType(List<Type> elements) -> elements;
            case MapType(Type key, Type value) -> List.of(key, value);
            case UnionType(List<Field> members) ->
                members.stream().map(Field::type).toList();
        };
    }

    /** Applies {@code function} to the types at every depth, children first. */
    default Type transform(UnaryOperator<Type> function) {
        return function.apply(
                switch (this) {
                    case PrimitiveType _, DecimalType _, EnumType _, OpaqueType _ -> this;
                    case ListType(Type element) -> new ListType(element.transform(function));
                    case ArrayType(Type element, int size) -> new ArrayType(element.transform(function), size);
                    case StructType(List<Field> fields) -> new StructType(Field.transformTypes(fields, function));
                    case TupleType(List<Type> elements) ->
                        new TupleType(elements.stream()
                                .map(element -> element.transform(function))
                                .toList());
                    case MapType(Type key, Type value) ->
                        new MapType(key.transform(function), value.transform(function));
                    case UnionType(List<Field> members) -> new UnionType(Field.transformTypes(members, function));
                });
    }

    /** Replaces each key of {@code replacements} with its value, at any depth. */
    default Type replaceTypes(Map<Type, Type> replacements) {
        return transform(type -> replacements.getOrDefault(type, type));
    }

    /** Whether this type, or one nested in it at any depth, matches {@code predicate}. */
    default boolean containsType(Predicate<Type> predicate) {
        return predicate.test(this) || getChildren().stream().anyMatch(child -> child.containsType(predicate));
    }

    default boolean isNested() {
        return switch (this) {
            case PrimitiveType _, DecimalType _, EnumType _, OpaqueType _ -> false;
            case ListType _, ArrayType _, StructType _, TupleType _, MapType _, UnionType _ -> true;
        };
    }

    /** Whether this is a signed or unsigned integer type of up to 128 bits. */
    default boolean isInteger() {
        return false;
    }

    default boolean isFloatingPoint() {
        return this == PrimitiveType.FLOAT || this == PrimitiveType.DOUBLE;
    }

    /** Whether this is an integer, decimal or floating-point type. */
    default boolean isNumeric() {
        return getScale().isPresent() || isFloatingPoint();
    }

    /** Whether this is a timestamp type of any precision, with or without a time zone. */
    default boolean isTimestamp() {
        return false;
    }

    /** The number of fractional digits of an integer or decimal type; empty for other types. */
    default OptionalInt getScale() {
        return isInteger() ? OptionalInt.of(0) : OptionalInt.empty();
    }

    /** The size of a decoded value in bytes; empty if it depends on the value. */
    default OptionalInt getFixedWidth() {
        return OptionalInt.empty();
    }
}
