package dev.adaptivequery.benchmarks.roundtrip;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.types.variant.Variant;
import org.apache.spark.types.variant.VariantBuilder;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** Generates schemas, rows and writer settings from a seed. */
final class RandomTables {
    static final String PARTITION_COLUMN = "part";

    private static final List<String> SCALAR_TYPES = List.of(
            "boolean",
            "tinyint",
            "smallint",
            "int",
            "bigint",
            "float",
            "double",
            "decimal(9,2)",
            "decimal(18,0)",
            "decimal(38,10)",
            "string",
            "binary",
            "date",
            "timestamp",
            "timestamp_ntz",
            "time",
            "interval year to month",
            "interval day to second");
    private static final List<String> KEY_TYPES = List.of("int", "bigint", "string", "date", "decimal(9,2)");
    private static final List<String> TIME_ZONES =
            List.of("UTC", "Europe/Paris", "America/New_York", "Asia/Kolkata", "Australia/Sydney", "America/Juneau");
    private static final int MAX_DEPTH = 3;

    private final Random random;

    RandomTables(long seed) {
        random = new Random(seed);
    }

    /** Has an id, a partition column, every scalar type, and random nested types. */
    StructType generateSchema() {
        StructType schema = new StructType().add("id", DataTypes.LongType);
        for (String type : SCALAR_TYPES) {
            schema = schema.add("scalar" + schema.size(), DataType.fromDDL(type));
        }
        // DuckDB writes a variant to Parquet only as a top-level column.
        schema = schema.add("document", DataTypes.VariantType);
        for (int count = 0; count < 12; count++) {
            schema = schema.add("nested" + schema.size(), generateNestedType(1));
        }
        return schema.add(PARTITION_COLUMN, DataType.fromDDL(choose(List.of("int", "string", "date"))));
    }

    private DataType generateType(int depth) {
        return depth < MAX_DEPTH && random.nextBoolean()
                ? generateNestedType(depth + 1)
                : DataType.fromDDL(choose(SCALAR_TYPES));
    }

    private DataType generateNestedType(int depth) {
        int kind = random.nextInt(3);
        if (kind == 0) {
            return new ArrayType(generateType(depth), random.nextBoolean());
        }
        if (kind == 1) {
            return new MapType(DataType.fromDDL(choose(KEY_TYPES)), generateType(depth), random.nextBoolean());
        }
        StructType struct = new StructType();
        for (int count = random.nextInt(1, 4); count > 0; count--) {
            struct = struct.add("field" + count, generateType(depth), random.nextBoolean());
        }
        return struct;
    }

    String chooseTimeZone() {
        return choose(TIME_ZONES);
    }

    Map<String, String> generateWriterSettings() {
        List<String> rebaseModes = List.of("LEGACY", "CORRECTED");
        return Map.of(
                "spark.sql.session.timeZone", chooseTimeZone(),
                "spark.sql.parquet.outputTimestampType",
                        choose(List.of("INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS")),
                "spark.sql.parquet.datetimeRebaseModeInWrite", choose(rebaseModes),
                "spark.sql.parquet.int96RebaseModeInWrite", choose(rebaseModes),
                "spark.sql.parquet.writeLegacyFormat", String.valueOf(random.nextBoolean()),
                "spark.sql.parquet.compression.codec", choose(List.of("none", "snappy", "gzip", "zstd")),
                "parquet.writer.version", choose(List.of("v1", "v2")));
    }

    /** The rows share one partition value, so that they are written to one file. */
    List<Row> generateRows(StructType schema, long firstId, int rowCount) {
        Object partitionValue =
                generateNullableValue(schema.apply(PARTITION_COLUMN).dataType(), true);
        return IntStream.range(0, rowCount)
                .mapToObj(index -> {
                    @Nullable Object[] values = generateFields(schema);
                    values[0] = firstId + index;
                    values[values.length - 1] = partitionValue;
                    return RowFactory.create(values);
                })
                .toList();
    }

    private @Nullable Object[] generateFields(StructType struct) {
        return Arrays.stream(struct.fields())
                .map(field -> generateNullableValue(field.dataType(), field.nullable()))
                .toArray();
    }

    private @Nullable Object generateNullableValue(DataType type, boolean nullable) {
        return nullable && random.nextInt(8) == 0 ? null : generateValue(type);
    }

    private Object generateValue(DataType type) {
        return switch (type) {
            case StructType struct -> RowFactory.create(generateFields(struct));
            case ArrayType array ->
                IntStream.range(0, random.nextInt(4))
                        .mapToObj(_ -> generateNullableValue(array.elementType(), array.containsNull()))
                        .toList();
            case MapType map -> {
                Map<Object, @Nullable Object> entries = new HashMap<>();
                for (int count = random.nextInt(4); count > 0; count--) {
                    entries.put(
                            generateValue(map.keyType()),
                            generateNullableValue(map.valueType(), map.valueContainsNull()));
                }
                yield entries;
            }
            case DecimalType decimal -> {
                BigInteger digits = new BigInteger(128, random).mod(BigInteger.TEN.pow(decimal.precision()));
                yield new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.scale());
            }
            case DataType _ -> generateScalar(type.simpleString());
        };
    }

    private Object generateScalar(String type) {
        return switch (type) {
            case "boolean" -> random.nextBoolean();
            case "tinyint" -> (byte) random.nextInt();
            case "smallint" -> (short) random.nextInt();
            case "int" -> random.nextInt();
            case "bigint" -> random.nextLong();
            case "float" -> (float) generateDouble();
            case "double" -> generateDouble();
            case "string" -> generateText();
            case "binary" -> BigInteger.valueOf(random.nextLong()).toByteArray();
            case "date" -> generateDateTime().toLocalDate();
            case "timestamp" -> generateDateTime().toInstant(ZoneOffset.UTC);
            case "timestamp_ntz" -> generateDateTime();
            case "time(6)" -> generateDateTime().toLocalTime();
            case "interval year to month" -> Period.ofMonths(random.nextInt(-5000, 5000));
            case "interval day to second" -> Duration.of(random.nextLong() >> 16, ChronoUnit.MICROS);
            case "variant" -> generateVariant();
            default -> throw new IllegalArgumentException("No generator for the type " + type);
        };
    }

    private double generateDouble() {
        return choose(
                List.of(random.nextGaussian(), random.nextDouble() * 1e30, Double.NaN, Double.NEGATIVE_INFINITY, -0.0));
    }

    private String generateText() {
        return choose(List.of("a", "Málaga", "東京", "it's", "a/b=c", "100%", "😀")) + choose(List.of("x", " y", "\"z"));
    }

    /** A third each are from any year, from the years of local mean time, and from this century. */
    private LocalDateTime generateDateTime() {
        int year = choose(List.of(random.nextInt(1, 10_000), random.nextInt(1500, 1920), random.nextInt(2000, 2100)));
        return LocalDate.ofYearDay(year, random.nextInt(2, 365))
                .atStartOfDay()
                .plus(random.nextLong(Duration.ofDays(1).toNanos() / 1000), ChronoUnit.MICROS);
    }

    private VariantVal generateVariant() {
        String json = choose(List.of("{\"a\":%d,\"b\":[true,\"x\"]}", "[%d,null]", "%d"))
                .formatted(random.nextInt());
        try {
            Variant variant = VariantBuilder.parseJson(json, false);
            return new VariantVal(variant.getValue(), variant.getMetadata());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private <T> T choose(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
