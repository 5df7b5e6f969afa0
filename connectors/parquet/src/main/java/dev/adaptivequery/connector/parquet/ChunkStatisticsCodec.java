package dev.adaptivequery.connector.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import dev.adaptivequery.connector.parquet.convert.HybridCalendar;
import dev.adaptivequery.connector.parquet.convert.StoredType;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.DayTimeInterval;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.Duration;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.HybridDate;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.HybridTimestamp;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.MonthInterval;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.Plain;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.UtcTimestamp;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.WideDecimal;
import dev.adaptivequery.connector.spi.ValueRange;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decodes and encodes the min and max statistics of column chunks, for the types where they are valid bounds. That
 * excludes floating-point numbers, whose statistics ignore NaN; INT96, which has no defined order; and columns that are
 * widened to a type with a different order, such as numbers to text.
 */
public final class ChunkStatisticsCodec {
    private static final long MICROS_PER_SECOND = 1_000_000;

    /** DuckDB and Java format dates identically in the years 1 to 9999. */
    private static final long MIN_EPOCH_DAY = LocalDate.of(1, 1, 1).toEpochDay();

    private static final long MAX_EPOCH_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private static final Set<Type> UNSIGNED_TYPES = Set.of(
            PrimitiveType.UTINYINT,
            PrimitiveType.USMALLINT,
            PrimitiveType.UINTEGER,
            PrimitiveType.UBIGINT,
            PrimitiveType.UHUGEINT);
    private static final Map<Type, Kind> TEMPORAL_KINDS = Map.of(
            PrimitiveType.DATE, Kind.DATE,
            PrimitiveType.TIMESTAMP, Kind.TIMESTAMP,
            PrimitiveType.TIMESTAMP_NS, Kind.TIMESTAMP,
            PrimitiveType.TIMESTAMPTZ, Kind.INSTANT);

    private enum Kind {
        NUMBER,
        DATE,
        TIMESTAMP,
        INSTANT,
        TEXT
    }

    private final Kind kind;
    private final org.apache.parquet.format.Type physicalType;
    private final int scale;
    private final boolean unsigned;

    /** The value from which a stored bound is also a bound of the decoded values; null if every one is. */
    private final @Nullable BigDecimal minValidValue;

    private ChunkStatisticsCodec(
            Kind kind,
            org.apache.parquet.format.Type physicalType,
            int scale,
            boolean unsigned,
            @Nullable BigDecimal minValidValue) {
        this.minValidValue = minValidValue;
        this.kind = kind;
        this.physicalType = physicalType;
        this.scale = scale;
        this.unsigned = unsigned;
    }

    /** Returns empty if the statistics of {@code field} do not bound its values as {@code tableType}. */
    public static Optional<ChunkStatisticsCodec> of(ParquetSchema.Field field, StoredType stored, Type tableType) {
        if (stored.physicalType().isNested()) {
            return Optional.empty();
        }
        Optional<ChunkStatisticsCodec> codec = selectCodec(field, stored.getLogicalType(), tableType);
        return switch (stored.encodings().getFirst()) {
            case Plain _, UtcTimestamp _ -> codec;
            case HybridDate _ -> codec.map(plain -> plain.withMinValidValue(HybridCalendar.FIRST_GREGORIAN_DAY));
            case HybridTimestamp _ -> codec.map(plain -> plain.withMinValidValue(HybridCalendar.FIRST_COMMON_MICROS));
            case MonthInterval _, DayTimeInterval _, Duration _, WideDecimal _ -> Optional.empty();
        };
    }

    private ChunkStatisticsCodec withMinValidValue(long value) {
        return new ChunkStatisticsCodec(kind, physicalType, scale, unsigned, BigDecimal.valueOf(value));
    }

    private static Optional<ChunkStatisticsCodec> selectCodec(
            ParquetSchema.Field field, Type storedType, Type tableType) {
        SchemaElement element = field.elements().getFirst();
        if (field.elements().size() > 1 || !element.isSetType()) {
            return Optional.empty();
        }
        OptionalInt scale = storedType.getScale();
        if (scale.isPresent() && tableType.getScale().orElse(-1) >= scale.getAsInt()) {
            return create(Kind.NUMBER, element, scale.getAsInt(), UNSIGNED_TYPES.contains(storedType));
        }
        if (!storedType.equals(tableType)) {
            return Optional.empty();
        }
        if (storedType == PrimitiveType.VARCHAR && element.getType() == BYTE_ARRAY) {
            return create(Kind.TEXT, element, 0, true);
        }
        Kind kind = TEMPORAL_KINDS.get(storedType);
        if (kind == null || (element.getType() != INT32 && element.getType() != INT64)) {
            return Optional.empty();
        }
        return create(kind, element, kind == Kind.DATE ? 0 : getScaleRelativeToMicros(element), false);
    }

    private static Optional<ChunkStatisticsCodec> create(
            Kind kind, SchemaElement element, int scale, boolean unsigned) {
        return Optional.of(new ChunkStatisticsCodec(kind, element.getType(), scale, unsigned, null));
    }

    private static int getScaleRelativeToMicros(SchemaElement element) {
        if (element.isSetLogicalType() && element.getLogicalType().isSetTIMESTAMP()) {
            TimeUnit unit = element.getLogicalType().getTIMESTAMP().getUnit();
            return unit.isSetMILLIS() ? -3 : unit.isSetNANOS() ? 3 : 0;
        }
        return element.getConverted_type() == ConvertedType.TIMESTAMP_MILLIS ? -3 : 0;
    }

    @Nullable
    ValueRange decodeRange(ColumnMetaData chunk) {
        Statistics statistics = chunk.getStatistics();
        if (statistics == null || kind == Kind.TEXT) {
            return null;
        }
        // The footer has the deprecated fields only where their signed order is valid.
        boolean useDeprecatedFields = !statistics.isSetMin_value();
        BigDecimal min = decodeNumber(useDeprecatedFields ? statistics.getMin() : statistics.getMin_value());
        BigDecimal max = decodeNumber(useDeprecatedFields ? statistics.getMax() : statistics.getMax_value());
        if (min == null || max == null || (minValidValue != null && min.compareTo(minValidValue) < 0)) {
            return null;
        }
        return min.compareTo(max) > 0 ? null : new ValueRange(min, max);
    }

    private @Nullable BigDecimal decodeNumber(byte @Nullable [] bytes) {
        if (bytes == null || bytes.length == 0) {
            return null;
        }
        if (physicalType == BYTE_ARRAY || physicalType == FIXED_LEN_BYTE_ARRAY) {
            return new BigDecimal(new BigInteger(bytes), scale);
        }
        if (bytes.length != (physicalType == INT32 ? Integer.BYTES : Long.BYTES)) {
            return null;
        }
        byte[] bigEndian = bytes.clone();
        Bytes.reverse(bigEndian);
        return new BigDecimal(unsigned ? new BigInteger(1, bigEndian) : new BigInteger(bigEndian), scale);
    }

    @Nullable
    ValueBounds decodeBounds(ColumnMetaData chunk) {
        if (kind == Kind.TEXT) {
            // Truncated statistics are still valid bounds, but may end inside a UTF-8 sequence.
            Statistics statistics = chunk.getStatistics();
            return statistics == null
                    ? null
                    : createBounds(decodeUtf8(statistics.getMin_value()), decodeUtf8(statistics.getMax_value()));
        }
        ValueRange range = decodeRange(chunk);
        return range == null
                ? null
                : createBounds(
                        formatValue(range.min(), RoundingMode.FLOOR), formatValue(range.max(), RoundingMode.CEILING));
    }

    private static @Nullable ValueBounds createBounds(@Nullable String min, @Nullable String max) {
        return min == null || max == null ? null : new ValueBounds(min, max);
    }

    private static @Nullable String decodeUtf8(byte @Nullable [] bytes) {
        return bytes != null && Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : null;
    }

    private @Nullable String formatValue(BigDecimal value, RoundingMode rounding) {
        if (kind == Kind.NUMBER) {
            return value.toPlainString();
        }
        double day = kind == Kind.DATE ? value.doubleValue() : value.doubleValue() / MICROS_PER_SECOND / 86_400;
        // Nanosecond timestamps end in 2262, and their extreme values represent infinity.
        if (day <= MIN_EPOCH_DAY || day >= MAX_EPOCH_DAY || (scale > 0 && Math.abs(day) > 100_000)) {
            return null;
        }
        long rounded = value.setScale(0, rounding).longValue();
        if (kind == Kind.DATE) {
            return LocalDate.ofEpochDay(rounded).toString();
        }
        String instant = Instant.EPOCH.plus(rounded, ChronoUnit.MICROS).toString();
        return kind == Kind.INSTANT ? instant : instant.replace("Z", "");
    }

    /** Returns empty unless the column's physical type is an integer. */
    Optional<Statistics> encodeRange(ValueRange range) {
        if (physicalType != INT32 && physicalType != INT64) {
            return Optional.empty();
        }
        return Optional.of(
                new Statistics().setMin_value(encodeNumber(range.min())).setMax_value(encodeNumber(range.max())));
    }

    private byte[] encodeNumber(BigDecimal value) {
        ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        return Arrays.copyOf(
                bytes.putLong(value.movePointRight(scale).longValue()).array(),
                physicalType == INT32 ? Integer.BYTES : Long.BYTES);
    }
}
