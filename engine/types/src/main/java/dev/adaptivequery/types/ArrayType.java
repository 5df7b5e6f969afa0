package dev.adaptivequery.types;

/** A list of exactly {@code size} elements. */
public record ArrayType(Type element, int size) implements Type {
    @Override
    public String toString() {
        return element + "[" + size + "]";
    }
}
