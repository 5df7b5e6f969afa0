package dev.adaptivequery.connector.parquet.convert;

import static dev.adaptivequery.types.PrimitiveType.BLOB;
import static dev.adaptivequery.types.PrimitiveType.INTERVAL;
import static dev.adaptivequery.types.PrimitiveType.JSON;
import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_NS;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static dev.adaptivequery.types.PrimitiveType.VARIANT;

import dev.adaptivequery.connector.parquet.convert.ValueEncoding.DayTimeInterval;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.Duration;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.HybridDate;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.HybridTimestamp;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.MonthInterval;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.Plain;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.UtcTimestamp;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.WideDecimal;
import dev.adaptivequery.types.ArrayType;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Generates the SQL that converts a column of one file to the table's type, at any depth. The conversion of a value is
 * either exact or raises an error that names the column.
 *
 * @param declared whether the user chose the type of {@code column}
 * @param queryTimeZone stands in for a writer's time zone that the file does not record, as it does in Spark
 */
public record ColumnConversion(Column column, boolean declared, Supplier<String> queryTimeZone) {
    /** Starts each error that a conversion raises. Those errors contain no value from the file. */
    public static final String ERROR_PREFIX = "its column ";

    private static final Set<Type> LOCAL_TIMESTAMPS = Set.of(TIMESTAMP, TIMESTAMP_NS);
    private static final Set<Type> INSTANTS = Set.of(TIMESTAMPTZ, TIMESTAMPTZ_NS);

    public String toSql(StoredType stored) {
        return convertValue(column.toSql(), stored, column.type());
    }

    private String convertValue(String value, StoredType stored, Type target) {
        Type source = stored.physicalType();
        if (source.equals(target) && stored.isPlain()) {
            return value;
        }
        if (!source.isNested()) {
            return decodeScalar(value, source, stored.encodings().getFirst(), target);
        }
        List<StoredType> children = stored.getChildren();
        // A lambda's body refers only to its own parameter, so nested lambdas can share the name.
        String item = "__aq_item";
        return switch (target) {
            case ListType _, ArrayType _
            when source instanceof ListType ->
                Sql.buildCast(
                        "list_transform(%s, lambda %s: %s)"
                                .formatted(
                                        value,
                                        item,
                                        convertValue(
                                                item,
                                                children.getFirst(),
                                                target.getChildren().getFirst())),
                        target);
            case MapType(Type keyType, Type valueType)
            when source instanceof MapType ->
                "map_from_entries(list_transform(map_entries(%s), lambda %s: {'key': %s, 'value': %s}))"
                        .formatted(
                                value,
                                item,
                                convertValue(extractField(item, "key"), children.getFirst(), keyType),
                                convertValue(extractField(item, "value"), children.getLast(), valueType));
            case StructType(List<Field> fields)
            when source instanceof StructType struct -> convertStruct(value, struct.fields(), children, fields);
            case Type _ -> {
                Type logicalType = stored.getLogicalType();
                yield castExactly(convertValue(value, stored, logicalType), logicalType, target);
            }
        };
    }

    private String convertStruct(String value, List<Field> sources, List<StoredType> children, List<Field> targets) {
        List<String> entries = new ArrayList<>();
        for (Field target : targets) {
            String name = Column.normalizeName(target.name());
            String converted = IntStream.range(0, sources.size())
                    .filter(index ->
                            Column.normalizeName(sources.get(index).name()).equals(name))
                    .mapToObj(index -> convertValue(
                            extractField(value, sources.get(index).name()), children.get(index), target.type()))
                    .findFirst()
                    .orElseGet(() -> Sql.buildCast("NULL", target.type()));
            entries.add(Sql.quoteLiteral(target.name()) + ": " + converted);
        }
        return "CASE WHEN %s IS NOT NULL THEN {%s} END".formatted(value, String.join(", ", entries));
    }

    private static String extractField(String struct, String name) {
        return "struct_extract(" + struct + ", " + Sql.quoteLiteral(name) + ")";
    }

    private String decodeScalar(String value, Type source, ValueEncoding encoding, Type target) {
        Type logicalType = encoding.getLogicalType(source);
        if (logicalType == INTERVAL && declared && target.isNumeric()) {
            return castExactly(value, source, target);
        }
        String decoded = switch (encoding) {
            case Plain _ -> value;
            case UtcTimestamp _ -> toInstantSql(value, "epoch_us(" + value + ")");
            case HybridDate _ -> HybridCalendar.toGregorianDateSql(value);
            case HybridTimestamp(String timeZone) ->
                decodeHybridTimestamp(value, timeZone == null ? queryTimeZone.get() : timeZone);
            case MonthInterval _ -> "to_months(" + value + ")";
            case DayTimeInterval _ ->
                "(to_days(CAST(%1$s // %2$s AS INTEGER)) + to_microseconds(%1$s %% %2$s))"
                        .formatted(value, HybridCalendar.MICROS_PER_DAY);
            case Duration(TimeUnit unit) -> decodeDuration(value, unit);
            case WideDecimal decimal -> {
                DecimalType type = WideDecimalSql.selectType(
                        decimal.scale(),
                        target instanceof DecimalType preferred ? preferred : decimal.getDefaultType());
                logicalType = type;
                yield decodeWideDecimal(value, decimal, type);
            }
        };
        return castExactly(decoded, logicalType, target);
    }

    private static String toInstantSql(String timestamp, String epochMicros) {
        return "CASE WHEN isinf(%1$s) THEN CAST(%1$s AS TIMESTAMPTZ) ELSE make_timestamptz(%2$s) END"
                .formatted(timestamp, epochMicros);
    }

    private String decodeHybridTimestamp(String value, String timeZone) {
        String micros = "epoch_us(" + value + ")";
        if (HybridCalendar.isOffsetKnown(timeZone)) {
            return toInstantSql(value, HybridCalendar.toGregorianMicrosSql(micros, timeZone));
        }
        return failUnless(
                value,
                micros + " >= " + HybridCalendar.FIRST_COMMON_MICROS,
                toInstantSql(value, micros),
                "has a timestamp before 1900 in Spark's legacy calendar, and the writer's offset for the time zone "
                        + timeZone + " is unknown. Rewrite the file with Spark's CORRECTED rebase mode.");
    }

    private String decodeDuration(String value, TimeUnit unit) {
        if (unit != TimeUnit.NANOSECONDS) {
            return "to_microseconds(%s * %s)".formatted(value, unit.toMicros(1));
        }
        return failUnless(
                value,
                value + " % 1000 = 0",
                "to_microseconds(" + value + " // 1000)",
                "has a duration in nanoseconds that an INTERVAL cannot hold exactly. Declare it as BIGINT to read the nanoseconds.");
    }

    private String decodeWideDecimal(String value, WideDecimal decimal, DecimalType type) {
        String problem =
                "has a DECIMAL(%s,%s) value that %s cannot hold exactly. If it has at most 38 digits, declare the column with another scale."
                        .formatted(decimal.precision(), decimal.scale(), type);
        return "CASE WHEN %s IS NOT NULL THEN coalesce(%s, %s) END"
                .formatted(value, WideDecimalSql.toDecimalSql(value, decimal.scale(), type), toErrorSql(problem));
    }

    private String castExactly(String value, Type source, Type target) {
        if (source.equals(target)) {
            return value;
        }
        // A cast between text and bytes would add or interpret escapes.
        if (source == VARCHAR && target == BLOB) {
            return "encode(" + value + ")";
        }
        if (source == BLOB && target == VARCHAR) {
            return "decode(" + value + ")";
        }
        if (isAlwaysExact(source, target)) {
            return Sql.buildCast(value, target);
        }
        String problem =
                "has a %s value that %s cannot hold exactly, so reading it could change values. Declare the column with a type that holds all of its values, such as VARCHAR."
                        .formatted(source, target);
        if (source.isNested() || target.isNested()) {
            return failUnless(value, "false", Sql.buildCast("NULL", target), problem);
        }
        String converted = toTryCastSql(value, target);
        if (!declared && LOCAL_TIMESTAMPS.contains(source) && INSTANTS.contains(target)) {
            return failUnless(
                    value,
                    "isinf(%1$s) OR epoch_us(CAST(%1$s AS TIMESTAMPTZ)) = epoch_us(%1$s)"
                            .formatted(Sql.buildCast(value, TIMESTAMP)),
                    converted,
                    "has no time zone, but holds instants in other files. Declare it as TIMESTAMPTZ to read it in the query's timeZone.");
        }
        // A decimal fraction survives as a floating-point number if that prints as the same digits.
        String restored = toTryCastSql(
                source instanceof DecimalType && target.isFloatingPoint()
                        ? Sql.buildCast(converted, VARCHAR)
                        : converted,
                source);
        return failUnless(value, restored + " = " + value, converted, problem);
    }

    private boolean isAlwaysExact(Type source, Type target) {
        if (source.isNumeric() && target.isNumeric()) {
            return TypeWidening.holdsAllNumbers(target, source);
        }
        // The declaration asks for the instant of each local time, also of one that a clock change skips.
        boolean localized = declared && source == TIMESTAMP && target == TIMESTAMPTZ;
        return localized || source == NULL || target == VARCHAR || target == VARIANT || target == JSON;
    }

    private static String toTryCastSql(String value, Type type) {
        return "TRY_CAST(" + value + " AS " + type + ")";
    }

    private String failUnless(String value, String condition, String result, String problem) {
        return "CASE WHEN %s IS NULL OR %s THEN %s ELSE %s END"
                .formatted(value, condition, result, toErrorSql(problem));
    }

    private String toErrorSql(String problem) {
        return "error(" + Sql.quoteLiteral(ERROR_PREFIX + column.name() + " " + problem) + ")";
    }
}
