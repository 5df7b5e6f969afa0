package dev.adaptivequery.types;

/** A list of any length. */
public record ListType(Type element) implements Type {
    @Override
    public String toString() {
        return element + "[]";
    }
}
