package dev.adaptivequery.connector.parquet.convert;

import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Type;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How the value that DuckDB reads from a leaf column relates to the value that was written. */
public sealed interface ValueEncoding {
    /** DuckDB reads the value that was written. */
    record Plain() implements ValueEncoding {}

    /** An instant that DuckDB reads as a timestamp without a time zone, in UTC. */
    record UtcTimestamp() implements ValueEncoding {}

    /** A date in the {@link HybridCalendar}. */
    record HybridDate() implements ValueEncoding {}

    /**
     * An instant in the {@link HybridCalendar}.
     *
     * @param timeZone the writer's, or null if the file does not record it
     */
    record HybridTimestamp(@Nullable String timeZone) implements ValueEncoding {}

    /** Spark's year-month interval, as a number of months. */
    record MonthInterval() implements ValueEncoding {}

    /** Spark's day-time interval, as microseconds. Its whole days are calendar days. */
    record DayTimeInterval() implements ValueEncoding {}

    /** Arrow's duration, as a number of {@code unit}. */
    record Duration(TimeUnit unit) implements ValueEncoding {}

    /** A decimal of over 38 digits, read as its bytes because DuckDB would round it to DOUBLE. */
    record WideDecimal(int precision, int scale) implements ValueEncoding {
        /** Leaves 20 integer digits if the integer and fractional digits cannot both be kept. */
        private static final int DEFAULT_SCALE = 18;

        DecimalType getDefaultType() {
            int unusedDigits = DecimalType.MAX_PRECISION - (precision - scale);
            return new DecimalType(DecimalType.MAX_PRECISION, Math.min(scale, Math.max(DEFAULT_SCALE, unusedDigits)));
        }
    }

    /** The type of the written values, given the type that DuckDB reads. */
    default Type getLogicalType(Type physicalType) {
        return switch (this) {
            case Plain _, HybridDate _ -> physicalType;
            case UtcTimestamp _, HybridTimestamp _ -> PrimitiveType.TIMESTAMPTZ;
            case MonthInterval _, DayTimeInterval _, Duration _ -> PrimitiveType.INTERVAL;
            case WideDecimal decimal -> decimal.getDefaultType();
        };
    }
}
