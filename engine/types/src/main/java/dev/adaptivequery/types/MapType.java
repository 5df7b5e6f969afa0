package dev.adaptivequery.types;

/** A list of entries with unique keys. */
public record MapType(Type key, Type value) implements Type {
    @Override
    public String toString() {
        return "MAP(" + key + ", " + value + ")";
    }
}
