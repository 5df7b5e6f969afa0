package dev.adaptivequery.connector.parquet.writer;

import dev.adaptivequery.connector.parquet.ParquetSchema;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.DayTimeInterval;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.Duration;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.HybridDate;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.HybridTimestamp;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.MonthInterval;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.Plain;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.UtcTimestamp;
import dev.adaptivequery.connector.parquet.convert.ValueEncoding.WideDecimal;
import dev.adaptivequery.types.DecimalType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Determines the encoding of each leaf column from its Parquet type and the writer's key-value metadata. */
final class SchemaInterpreter {
    private static final String SPARK_SCHEMA_KEY = "org.apache.spark.sql.parquet.row.metadata";
    private static final String SPARK_VERSION_KEY = "org.apache.spark.version";
    private static final String SPARK_TIME_ZONE_KEY = "org.apache.spark.timeZone";
    private static final String SPARK_LEGACY_DATETIME_KEY = "org.apache.spark.legacyDateTime";
    private static final String SPARK_LEGACY_INT96_KEY = "org.apache.spark.legacyINT96";
    private static final String HIVE_PROLEPTIC_KEY = "writer.date.proleptic";
    private static final String ARROW_SCHEMA_KEY = "ARROW:schema";
    private static final ValueEncoding PLAIN = new Plain();

    private final ParquetSchema schema;
    private final WriterVersion writer;
    private final Map<String, String> properties = new HashMap<>();
    private final boolean hybridDateTime;
    private final boolean hybridInt96;

    SchemaInterpreter(FileMetaData metadata) {
        schema = ParquetSchema.of(metadata);
        writer = new WriterVersion(schema.createdBy());
        if (metadata.isSetKey_value_metadata()) {
            metadata.getKey_value_metadata()
                    .forEach(property ->
                            properties.put(property.getKey(), property.isSetValue() ? property.getValue() : ""));
        }
        hybridDateTime = properties.containsKey(SPARK_LEGACY_DATETIME_KEY) || isSparkBefore(3, 0);
        hybridInt96 = properties.containsKey(SPARK_LEGACY_INT96_KEY) || isSparkBefore(3, 1);
    }

    /** Spark has recorded its version since 2.4.1, and its schema for longer. */
    private boolean isSparkBefore(int major, int minor) {
        String version = properties.get(SPARK_VERSION_KEY);
        return version == null
                ? writer.isParquetMr() && properties.containsKey(SPARK_SCHEMA_KEY)
                : WriterVersion.isBefore(version, major, minor);
    }

    InterpretedSchema interpretSchema() {
        Map<String, List<WriterType>> writerTypes = parseWriterTypes();
        SchemaNode root = SchemaNode.parseTree(schema.elements().iterator());
        List<SchemaElement> elements = new ArrayList<>(List.of(root.element()));
        List<List<ValueEncoding>> encodings = new ArrayList<>();
        for (SchemaNode column : root.children()) {
            List<WriterType> types = writerTypes.getOrDefault(column.element().getName(), List.of());
            SchemaNode rewritten = SchemaRewriter.rewriteGroups(column, types.contains(WriterType.VARIANT));
            rewritten.appendElements(elements);
            encodings.add(selectEncodings(rewritten, types));
        }
        elements.replaceAll(element -> isWideDecimal(element) ? removeAnnotation(element) : element);
        return new InterpretedSchema(
                new ParquetSchema(elements, schema.columnOrders(), schema.properties(), schema.createdBy()),
                encodings,
                !elements.equals(schema.elements()));
    }

    /** A file that Arrow rewrote keeps Spark's metadata, in which the intervals are still described. */
    private Map<String, List<WriterType>> parseWriterTypes() {
        Map<String, List<WriterType>> types = new HashMap<>();
        String arrowSchema = properties.get(ARROW_SCHEMA_KEY);
        if (arrowSchema != null) {
            types.putAll(ArrowSchema.parseColumns(arrowSchema));
        }
        SparkSchema.parseColumns(properties.getOrDefault(SPARK_SCHEMA_KEY, "")).forEach((name, leaves) -> {
            if (leaves.stream().anyMatch(leaf -> leaf != WriterType.OTHER)) {
                types.put(name, leaves);
            }
        });
        return types;
    }

    private List<ValueEncoding> selectEncodings(SchemaNode column, List<WriterType> writerTypes) {
        List<SchemaElement> leaves = new ArrayList<>();
        column.appendLeaves(leaves);
        List<ValueEncoding> encodings = new ArrayList<>();
        for (SchemaElement leaf : leaves) {
            // A tool that changed the column may have kept the original writer's metadata.
            WriterType type =
                    writerTypes.size() == leaves.size() ? writerTypes.get(encodings.size()) : WriterType.OTHER;
            encodings.add(selectEncoding(leaf, type));
        }
        return encodings;
    }

    private ValueEncoding selectEncoding(SchemaElement leaf, WriterType writerType) {
        LogicalType logical = leaf.isSetLogicalType() ? leaf.getLogicalType() : new LogicalType();
        ConvertedType converted = leaf.getConverted_type();
        if (isWideDecimal(leaf)) {
            return new WideDecimal(getPrecision(leaf), getScale(leaf));
        }
        if (logical.isSetDATE() || converted == ConvertedType.DATE) {
            return hybridDateTime || "false".equals(properties.get(HIVE_PROLEPTIC_KEY)) ? new HybridDate() : PLAIN;
        }
        if (leaf.getType() == Type.INT96) {
            boolean local = writerType == WriterType.LOCAL_TIMESTAMP || writer.writesLocalInt96();
            return local ? PLAIN : selectInstantEncoding(hybridInt96, new UtcTimestamp());
        }
        if (logical.isSetTIMESTAMP()) {
            boolean rebased = logical.getTIMESTAMP().isIsAdjustedToUTC()
                    && !logical.getTIMESTAMP().getUnit().isSetNANOS();
            return selectInstantEncoding(hybridDateTime && rebased, PLAIN);
        }
        if (converted == ConvertedType.TIMESTAMP_MICROS || converted == ConvertedType.TIMESTAMP_MILLIS) {
            // The format defines these as instants, but the writers outside Java used them for local times too.
            boolean instant = writer.isParquetMr() || writerType == WriterType.INSTANT;
            return instant ? selectInstantEncoding(hybridDateTime, new UtcTimestamp()) : PLAIN;
        }
        boolean signedInteger =
                converted == null || converted == ConvertedType.INT_32 || converted == ConvertedType.INT_64;
        return signedInteger ? selectIntervalEncoding(leaf, writerType) : PLAIN;
    }

    private ValueEncoding selectInstantEncoding(boolean hybrid, ValueEncoding proleptic) {
        return hybrid ? new HybridTimestamp(properties.get(SPARK_TIME_ZONE_KEY)) : proleptic;
    }

    private static ValueEncoding selectIntervalEncoding(SchemaElement leaf, WriterType writerType) {
        if (leaf.getType() != (writerType == WriterType.YEAR_MONTH_INTERVAL ? Type.INT32 : Type.INT64)) {
            return PLAIN;
        }
        return switch (writerType) {
            case YEAR_MONTH_INTERVAL -> new MonthInterval();
            case DAY_TIME_INTERVAL -> new DayTimeInterval();
            case DURATION_SECONDS -> new Duration(TimeUnit.SECONDS);
            case DURATION_MILLIS -> new Duration(TimeUnit.MILLISECONDS);
            case DURATION_MICROS -> new Duration(TimeUnit.MICROSECONDS);
            case DURATION_NANOS -> new Duration(TimeUnit.NANOSECONDS);
            case LOCAL_TIMESTAMP, INSTANT, VARIANT, OTHER -> PLAIN;
        };
    }

    private static boolean isWideDecimal(SchemaElement element) {
        return (element.getType() == Type.BYTE_ARRAY || element.getType() == Type.FIXED_LEN_BYTE_ARRAY)
                && ParquetSchema.isDecimal(element)
                && getPrecision(element) > DecimalType.MAX_PRECISION;
    }

    private static int getPrecision(SchemaElement decimal) {
        return decimal.isSetLogicalType()
                ? decimal.getLogicalType().getDECIMAL().getPrecision()
                : decimal.getPrecision();
    }

    private static int getScale(SchemaElement decimal) {
        return decimal.isSetLogicalType()
                ? decimal.getLogicalType().getDECIMAL().getScale()
                : decimal.getScale();
    }

    private static SchemaElement removeAnnotation(SchemaElement element) {
        return new SchemaElement(element.getName())
                .setType(element.getType())
                .setType_length(element.getType_length())
                .setRepetition_type(element.getRepetition_type());
    }
}
