package dev.adaptivequery.connector.parquet.convert;

import static dev.adaptivequery.types.PrimitiveType.BIGINT;
import static dev.adaptivequery.types.PrimitiveType.BLOB;
import static dev.adaptivequery.types.PrimitiveType.BOOLEAN;
import static dev.adaptivequery.types.PrimitiveType.DATE;
import static dev.adaptivequery.types.PrimitiveType.DOUBLE;
import static dev.adaptivequery.types.PrimitiveType.FLOAT;
import static dev.adaptivequery.types.PrimitiveType.HUGEINT;
import static dev.adaptivequery.types.PrimitiveType.INTEGER;
import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.SMALLINT;
import static dev.adaptivequery.types.PrimitiveType.TIME;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMPTZ_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMESTAMP_NS;
import static dev.adaptivequery.types.PrimitiveType.TIMETZ;
import static dev.adaptivequery.types.PrimitiveType.TIME_NS;
import static dev.adaptivequery.types.PrimitiveType.TINYINT;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static dev.adaptivequery.types.PrimitiveType.VARIANT;

import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.DecimalType;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Chooses the type of a column whose type differs between files. Where no type holds every value of both, it chooses
 * one that holds the usual values, and {@link ColumnConversion} fails on the others.
 */
public final class TypeWidening {
    private static final List<Type> SIGNED_INTEGERS = List.of(TINYINT, SMALLINT, INTEGER, BIGINT, HUGEINT);

    /** In each list, a type is preferred to those before it. */
    private static final List<List<Type>> TEMPORAL_ORDERS = List.of(
            List.of(DATE, TIMESTAMP, TIMESTAMP_NS, TIMESTAMPTZ_NS),
            List.of(DATE, TIMESTAMP, TIMESTAMPTZ, TIMESTAMPTZ_NS),
            List.of(TIME, TIME_NS),
            List.of(TIME, TIMETZ));

    private static final int FLOAT_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private TypeWidening() {}

    /** Unites columns by name, in the order in which they first occur. */
    public static List<Column> mergeColumns(Stream<Column> columns) {
        Map<String, Column> merged = new LinkedHashMap<>();
        columns.forEach(column -> merged.merge(
                Column.normalizeName(column.name()),
                column,
                (first, second) -> new Column(first.name(), findCommonType(first.type(), second.type()))));
        return List.copyOf(merged.values());
    }

    static Type findCommonType(Type left, Type right) {
        if (left.equals(right)) {
            return left;
        }
        if (left.isNumeric() && right.isNumeric()) {
            return findCommonNumericType(left, right);
        }
        return switch (left) {
            case ListType(Type element)
            when right instanceof ListType other -> new ListType(findCommonType(element, other.element()));
            case MapType(Type key, Type value)
            when right instanceof MapType other ->
                new MapType(findCommonType(key, other.key()), findCommonType(value, other.value()));
            case StructType(List<Field> fields)
            when right instanceof StructType other -> mergeFields(fields, other.fields());
            case Type _ ->
                findCommonTemporalType(left, right).orElse(getPrecedence(right) > getPrecedence(left) ? right : left);
        };
    }

    private static StructType mergeFields(List<Field> left, List<Field> right) {
        Stream<Column> fields =
                Stream.concat(left.stream(), right.stream()).map(field -> new Column(field.name(), field.type()));
        return new StructType(mergeColumns(fields).stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList());
    }

    private static Optional<Type> findCommonTemporalType(Type left, Type right) {
        if (List.of(left, right).containsAll(List.of(TIMESTAMP_NS, TIMESTAMPTZ))) {
            return Optional.of(TIMESTAMPTZ_NS);
        }
        return TEMPORAL_ORDERS.stream()
                .filter(order -> order.contains(left) && order.contains(right))
                .map(order -> order.get(Math.max(order.indexOf(left), order.indexOf(right))))
                .findFirst();
    }

    /** Writers give a column without values a simple type, so the more specific type is the likelier one. */
    private static int getPrecedence(Type type) {
        if (type.isNested() || type == VARIANT) {
            return 4;
        }
        return type.isNumeric()
                ? 0
                : Map.<Type, Integer>of(NULL, -2, BOOLEAN, -1, VARCHAR, 2, BLOB, 3)
                        .getOrDefault(type, 1);
    }

    private static Type findCommonNumericType(Type left, Type right) {
        if (holdsAllNumbers(left, right)) {
            return left;
        }
        if (holdsAllNumbers(right, left)) {
            return right;
        }
        if (left.isFloatingPoint() || right.isFloatingPoint()) {
            return DOUBLE;
        }
        if (left.isInteger() && right.isInteger()) {
            return SIGNED_INTEGERS.stream()
                    .filter(type -> holdsAllNumbers(type, left) && holdsAllNumbers(type, right))
                    .findFirst()
                    .orElse(HUGEINT);
        }
        int scale = Math.max(getScale(left), getScale(right));
        int integerDigits = Math.max(countIntegerDigits(left), countIntegerDigits(right));
        return new DecimalType(Math.min(DecimalType.MAX_PRECISION, integerDigits + scale), scale);
    }

    /** Whether every value of the numeric type {@code source} is unchanged by a cast to {@code target}. */
    static boolean holdsAllNumbers(Type target, Type source) {
        if (source.isFloatingPoint()) {
            return target == DOUBLE || target.equals(source);
        }
        if (target.isFloatingPoint()) {
            return countIntegerDigits(source) + getScale(source) <= (target == FLOAT ? FLOAT_DIGITS : DOUBLE_DIGITS);
        }
        return getScale(source) <= getScale(target)
                && (isSigned(target) || !isSigned(source))
                && getMaxInteger(source).compareTo(getMaxInteger(target)) <= 0;
    }

    private static int getScale(Type type) {
        return type.getScale().orElseThrow();
    }

    private static boolean isSigned(Type type) {
        return type instanceof DecimalType || SIGNED_INTEGERS.contains(type);
    }

    private static BigInteger getMaxInteger(Type type) {
        BigInteger limit = type instanceof DecimalType(int precision, int scale)
                ? BigInteger.TEN.pow(precision - scale)
                : BigInteger.TWO.pow(type.getFixedWidth().orElseThrow() * Byte.SIZE - (isSigned(type) ? 1 : 0));
        return limit.subtract(BigInteger.ONE);
    }

    private static int countIntegerDigits(Type type) {
        return type instanceof DecimalType(int precision, int scale)
                ? precision - scale
                : getMaxInteger(type).toString().length();
    }
}
