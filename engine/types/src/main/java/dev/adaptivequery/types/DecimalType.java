package dev.adaptivequery.types;

import java.util.OptionalInt;

/** A fixed-point number of {@code precision} digits, {@code scale} of them fractional. */
public record DecimalType(int precision, int scale) implements Type {
    public static final int MAX_PRECISION = 38;

    @Override
    public OptionalInt getScale() {
        return OptionalInt.of(scale);
    }

    @Override
    public OptionalInt getFixedWidth() {
        return OptionalInt.of(precision <= 9 ? 4 : precision <= 18 ? 8 : 16);
    }

    @Override
    public String toString() {
        return "DECIMAL(" + precision + "," + scale + ")";
    }
}
