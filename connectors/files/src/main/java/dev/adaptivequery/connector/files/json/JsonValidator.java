package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.VARCHAR;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.adaptivequery.connector.files.json.JsonMapping.ArrayMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.FieldMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.MapMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ObjectMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.RawMapping;
import dev.adaptivequery.connector.files.json.JsonMapping.ScalarMapping;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds what DuckDB would silently drop when it applies a {@link JsonMapping}: unknown keys, repeated keys, and values
 * of the wrong structure. It also locates a scalar that failed to convert.
 */
final class JsonValidator {
    private final JsonParser parser;
    private final ValueParser.@Nullable InvalidValue invalidValue;

    /** For each object mapping, the index of the field for each key and for each normalized name. */
    private final IdentityHashMap<ObjectMapping, FieldIndex> fieldIndexes = new IdentityHashMap<>();

    private @Nullable Violation violation;

    /** @param advice null if the remedy is to correct the column types */
    record Violation(
            long lineNumber,
            RedactableText description,
            @Nullable String advice) {}

    private record FieldIndex(Map<String, Integer> byKey, Map<String, FieldMapping> byName) {
        static FieldIndex of(ObjectMapping object) {
            FieldIndex index = new FieldIndex(new HashMap<>(), new HashMap<>());
            for (FieldMapping field : object.fields()) {
                field.keys().forEach(key -> index.byKey.put(key, index.byName.size()));
                index.byName.put(Column.normalizeName(field.name()), field);
            }
            return index;
        }
    }

    private JsonValidator(JsonParser parser, ValueParser.@Nullable InvalidValue invalidValue) {
        this.parser = parser;
        this.invalidValue = invalidValue;
    }

    /**
     * Returns the first violation. Malformed JSON ends the search, and is left for DuckDB to report.
     *
     * @param invalidValue a scalar that also counts as a violation
     */
    static Optional<Violation> findViolation(
            Path file, Compression compression, ObjectMapping record, ValueParser.@Nullable InvalidValue invalidValue) {
        try (InputStream stored = Files.newInputStream(file);
                JsonParser parser = JsonSampler.PARSERS.createParser(compression.decompress(stored))) {
            JsonValidator validator = new JsonValidator(parser, invalidValue);
            while (validator.violation == null && parser.nextToken() != null) {
                if (parser.hasToken(JsonToken.START_OBJECT)) {
                    validator.validateObject(record, null);
                } else if (!parser.hasToken(JsonToken.VALUE_NULL)
                        && parser.currentToken().isScalarValue()) {
                    validator.reportViolation(
                            RedactableText.ofSafe("the record is not a JSON object"), "Each record must be one.");
                }
            }
            return Optional.ofNullable(validator.violation);
        } catch (IOException e) {
            if (e instanceof JsonProcessingException || Compression.isCorruptStream(e)) {
                return Optional.empty();
            }
            throw new UncheckedIOException(e);
        }
    }

    /** @param columnName null for a top-level record */
    private void validateObject(ObjectMapping object, @Nullable String columnName) throws IOException {
        FieldIndex index = fieldIndexes.computeIfAbsent(object, FieldIndex::of);
        BitSet seenFields = new BitSet();
        for (String key = parser.nextFieldName(); key != null && violation == null; key = parser.nextFieldName()) {
            boolean hasValue = parser.nextToken() != JsonToken.VALUE_NULL;
            Integer fieldIndex = index.byKey.get(key);
            if (fieldIndex == null) {
                FieldMapping similarField = index.byName.get(Column.normalizeName(key));
                if (hasValue
                        && similarField != null
                        && !similarField.ignoredKeys().contains(key)) {
                    reportViolation(
                            describeKey(key, "differs only in case from " + Sql.quoteIdentifier(similarField.name())),
                            "Set the option sample_size to -1 to read both as one.");
                } else if (hasValue && object.closed()) {
                    reportViolation(
                            describeKey(
                                    key,
                                    columnName == null
                                            ? "is not a column"
                                            : "is not a field of column " + Sql.quoteIdentifier(columnName)),
                            null);
                }
                parser.skipChildren();
            } else if (seenFields.get(fieldIndex)) {
                reportViolation(
                        describeKey(key, "is repeated, or differs from another key only in case"),
                        "To select one spelling, declare the columns.");
            } else {
                seenFields.set(fieldIndex);
                FieldMapping field = object.fields().get(fieldIndex);
                validateValue(field.value(), requireNonNullElse(columnName, field.name()));
            }
        }
    }

    private void validateValue(JsonMapping mapping, String columnName) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_NULL)) {
            return;
        }
        switch (mapping) {
            case RawMapping _ -> parser.skipChildren();
            case ScalarMapping(ValueParser valueParser) -> validateScalar(valueParser.type(), columnName);
            case ArrayMapping(JsonMapping element) -> validateChildren(JsonToken.START_ARRAY, element, columnName);
            case MapMapping(ValueParser _, JsonMapping value) ->
                validateChildren(JsonToken.START_OBJECT, value, columnName);
            case ObjectMapping object -> {
                if (checkToken(JsonToken.START_OBJECT, columnName)) {
                    validateObject(object, columnName);
                }
            }
        }
    }

    private void validateScalar(Type type, String columnName) throws IOException {
        if (type == VARCHAR) {
            parser.skipChildren();
        } else if (parser.currentToken().isStructStart()) {
            reportTypeMismatch("an array or object in column " + Sql.quoteIdentifier(columnName) + " is not a " + type);
        } else if (invalidValue != null
                && invalidValue.columnName().equals(columnName)
                && invalidValue.text().equals(parser.getText())) {
            reportViolation(invalidValue.describe(), null);
        }
    }

    private void validateChildren(JsonToken expectedToken, JsonMapping childMapping, String columnName)
            throws IOException {
        if (checkToken(expectedToken, columnName)) {
            while (violation == null && !parser.nextValue().isStructEnd()) {
                validateValue(childMapping, columnName);
            }
        }
    }

    private boolean checkToken(JsonToken expectedToken, String columnName) {
        boolean matches = parser.hasToken(expectedToken);
        if (!matches) {
            reportTypeMismatch("a value in column " + Sql.quoteIdentifier(columnName) + " is not an "
                    + (expectedToken == JsonToken.START_ARRAY ? "array" : "object"));
        }
        return matches;
    }

    /** A key can be data, as in an object that maps user names to counts. */
    private static RedactableText describeKey(String key, String safeProblem) {
        return RedactableText.ofSafe("the key ")
                .appendUnsafe(Sql.quoteIdentifier(key))
                .appendSafe(" " + safeProblem);
    }

    private void reportTypeMismatch(String safeDescription) {
        reportViolation(RedactableText.ofSafe(safeDescription), null);
    }

    private void reportViolation(RedactableText description, @Nullable String advice) {
        violation = new Violation(parser.currentTokenLocation().getLineNr(), description, advice);
    }
}
