package dev.adaptivequery.connector.files.write;

import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.types.ArrayType;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Field;
import dev.adaptivequery.types.ListType;
import dev.adaptivequery.types.MapType;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.StructType;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides which types may be converted to a table's types. Whether a value survives the conversion is checked later. */
final class TypeConversions {
    /** The types that do not determine the structure of their JSON values. */
    private static final Set<Type> UNSTRUCTURED_TYPES =
            Set.of(PrimitiveType.NULL, PrimitiveType.JSON, PrimitiveType.VARIANT);

    private TypeConversions() {}

    /**
     * Returns the type in which a value of {@code resultType} is written to a Parquet column of {@code tableType}, or
     * empty if the types have different meanings.
     *
     * @param mergeSchema whether the two types' structs may have different fields
     */
    static Optional<Type> findWriteType(Type resultType, Type tableType, boolean mergeSchema) {
        if (tableType == PrimitiveType.NULL) {
            return Optional.of(ParquetWriteTypes.toStoredType(resultType));
        }
        if (resultType.equals(tableType) || resultType == PrimitiveType.NULL) {
            return Optional.of(tableType);
        }

        if (resultType instanceof ListType(Type element) && tableType instanceof ListType(Type tableElement)) {
            return findWriteType(element, tableElement, mergeSchema).map(ListType::new);
        }
        if (resultType instanceof MapType(Type key, Type value)
                && tableType instanceof MapType(Type tableKey, Type tableValue)) {
            return findWriteType(key, tableKey, mergeSchema)
                    .flatMap(writeKey -> findWriteType(value, tableValue, mergeSchema)
                            .map(writeValue -> new MapType(writeKey, writeValue)));
        }
        if (resultType instanceof StructType struct && tableType instanceof StructType tableStruct) {
            return findStructWriteType(toColumns(struct), toColumns(tableStruct), mergeSchema);
        }
        return getFamily(resultType).equals(getFamily(tableType))
                ? Optional.of(tableType.isNumeric() ? ParquetWriteTypes.toStoredType(tableType) : tableType)
                : Optional.empty();
    }

    private static Optional<Type> findStructWriteType(
            List<Column> fields, List<Column> tableFields, boolean mergeSchema) {
        List<Column> newFields = subtractColumns(fields, tableFields);
        boolean hasSameNames = newFields.isEmpty() && fields.size() == tableFields.size();
        // DuckDB cannot cast between structs that have no field in common.
        if (!hasSameNames && (!mergeSchema || newFields.size() == fields.size())) {
            return Optional.empty();
        }
        List<Field> writeFields = new ArrayList<>();
        for (Column tableField : tableFields) {
            Type fieldType = Column.findByName(fields, tableField.name())
                    .map(Column::type)
                    .orElse(PrimitiveType.NULL);
            Optional<Type> writeType = findWriteType(fieldType, tableField.type(), mergeSchema);
            if (writeType.isEmpty()) {
                return Optional.empty();
            }
            writeFields.add(new Field(tableField.name(), writeType.get()));
        }
        newFields.forEach(
                field -> writeFields.add(new Field(field.name(), ParquetWriteTypes.toStoredType(field.type()))));
        return Optional.of(new StructType(writeFields));
    }

    /** Returns one type that represents all types whose values have the same meaning as those of {@code type}. */
    static Type getFamily(Type type) {
        if (type.isNumeric()) {
            return PrimitiveType.DOUBLE;
        }
        if (type == PrimitiveType.TIMESTAMPTZ || type == PrimitiveType.TIMESTAMPTZ_NS) {
            return PrimitiveType.TIMESTAMPTZ;
        }
        if (type.isTimestamp() || type == PrimitiveType.DATE) {
            return PrimitiveType.TIMESTAMP;
        }
        if (type == PrimitiveType.JSON || type == PrimitiveType.UUID) {
            return PrimitiveType.VARCHAR;
        }
        return type == PrimitiveType.TIME_NS ? PrimitiveType.TIME : type;
    }

    /** Whether the objects and arrays of a JSON column keep their structure if values of {@code resultType} are added. */
    static boolean hasSameJsonStructure(Type resultType, Type tableType) {
        if (UNSTRUCTURED_TYPES.contains(tableType) || UNSTRUCTURED_TYPES.contains(resultType)) {
            return true;
        }
        if (resultType instanceof StructType struct && tableType instanceof StructType tableStruct) {
            List<Column> tableFields = toColumns(tableStruct);
            return struct.fields().size() == tableFields.size()
                    && struct.fields().stream()
                            .allMatch(field -> Column.findByName(tableFields, field.name())
                                    .filter(tableField -> hasSameJsonStructure(field.type(), tableField.type()))
                                    .isPresent());
        }
        if (tableType instanceof ListType(Type tableElement)
                && (resultType instanceof ListType || resultType instanceof ArrayType)) {
            return hasSameJsonStructure(resultType.getChildren().getFirst(), tableElement);
        }
        return resultType.isNested() == tableType.isNested()
                && (!tableType.isNumeric() || resultType.isNumeric() || resultType == PrimitiveType.BIGNUM);
    }

    static List<Column> subtractColumns(List<Column> columns, List<Column> excluded) {
        Set<String> excludedNames = excluded.stream()
                .map(column -> Column.normalizeName(column.name()))
                .collect(toSet());
        return columns.stream()
                .filter(column -> !excludedNames.contains(Column.normalizeName(column.name())))
                .toList();
    }

    private static List<Column> toColumns(StructType struct) {
        return struct.fields().stream()
                .map(field -> new Column(field.name(), field.type()))
                .toList();
    }
}
