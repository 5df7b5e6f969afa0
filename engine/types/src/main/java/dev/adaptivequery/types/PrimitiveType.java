package dev.adaptivequery.types;

import java.util.OptionalInt;

/** A scalar type without parameters. */
public enum PrimitiveType implements Type {
    BOOLEAN("BOOLEAN", 1),
    TINYINT("TINYINT", 1),
    SMALLINT("SMALLINT", 2),
    INTEGER("INTEGER", 4),
    BIGINT("BIGINT", 8),
    HUGEINT("HUGEINT", 16),
    UTINYINT("UTINYINT", 1),
    USMALLINT("USMALLINT", 2),
    UINTEGER("UINTEGER", 4),
    UBIGINT("UBIGINT", 8),
    UHUGEINT("UHUGEINT", 16),
    BIGNUM("BIGNUM", 0),
    FLOAT("FLOAT", 4),
    DOUBLE("DOUBLE", 8),
    VARCHAR("VARCHAR", 0),
    JSON("JSON", 0),
    BLOB("BLOB", 0),
    BIT("BIT", 0),
    UUID("UUID", 16),
    DATE("DATE", 4),
    TIME("TIME", 8),
    TIME_NS("TIME_NS", 8),
    TIMETZ("TIME WITH TIME ZONE", 8),
    TIMESTAMP("TIMESTAMP", 8),
    TIMESTAMP_S("TIMESTAMP_S", 8),
    TIMESTAMP_MS("TIMESTAMP_MS", 8),
    TIMESTAMP_NS("TIMESTAMP_NS", 8),
    TIMESTAMPTZ("TIMESTAMP WITH TIME ZONE", 8),
    TIMESTAMPTZ_NS("TIMESTAMPTZ_NS", 8),
    INTERVAL("INTERVAL", 16),
    VARIANT("VARIANT", 0),
    AGGREGATE_STATE("AGGREGATE_STATE", 0),
    /** The type of an untyped {@code NULL} literal. */
    NULL("\"NULL\"", 0);

    private final String text;
    private final int width;

    /** @param width the size of a decoded value in bytes, or 0 if it varies */
    PrimitiveType(String text, int width) {
        this.text = text;
        this.width = width;
    }

    @Override
    public boolean isInteger() {
        return isBetween(TINYINT, UHUGEINT);
    }

    @Override
    public boolean isTimestamp() {
        return isBetween(TIMESTAMP, TIMESTAMPTZ_NS);
    }

    @Override
    public OptionalInt getFixedWidth() {
        return width == 0 ? OptionalInt.empty() : OptionalInt.of(width);
    }

    @Override
    public String toString() {
        return text;
    }

    /** The integer types and the timestamp types are each declared consecutively. */
    private boolean isBetween(PrimitiveType first, PrimitiveType last) {
        return compareTo(first) >= 0 && compareTo(last) <= 0;
    }
}
