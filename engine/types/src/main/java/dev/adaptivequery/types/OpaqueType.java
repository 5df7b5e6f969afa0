package dev.adaptivequery.types;

/** A type known only by its text, such as {@code GEOMETRY('OGC:CRS84')}, or a user's spelling that DuckDB has not resolved. */
public record OpaqueType(String text) implements Type {
    @Override
    public String toString() {
        return text;
    }
}
