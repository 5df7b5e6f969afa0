package dev.adaptivequery.connector.spi;

import java.math.BigDecimal;

/** An inclusive range of numbers. Dates are days, and timestamps are microseconds, since 1970-01-01. */
public record ValueRange(BigDecimal min, BigDecimal max) {
    public ValueRange union(ValueRange other) {
        return new ValueRange(min.min(other.min), max.max(other.max));
    }

    /** The number of values with {@code scale} fractional digits in the range. */
    public double countValues(int scale) {
        return max.subtract(min).movePointRight(scale).doubleValue() + 1;
    }
}
