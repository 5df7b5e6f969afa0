package dev.adaptivequery.connector.files.json;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.types.Type;
import java.util.List;

/**
 * Maps JSON values to a DuckDB type. DuckDB extracts every scalar as text, and a {@link ValueParser} converts that,
 * because DuckDB's own conversion rounds values that do not fit.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
    @JsonSubTypes.Type(value = JsonMapping.ScalarMapping.class, name = "scalar"),
    @JsonSubTypes.Type(value = JsonMapping.RawMapping.class, name = "raw"),
    @JsonSubTypes.Type(value = JsonMapping.ArrayMapping.class, name = "array"),
    @JsonSubTypes.Type(value = JsonMapping.MapMapping.class, name = "map"),
    @JsonSubTypes.Type(value = JsonMapping.ObjectMapping.class, name = "object")
})
public sealed interface JsonMapping {
    /** A scalar. An array or object converts only to VARCHAR. */
    record ScalarMapping(@JsonProperty("parser") ValueParser parser) implements JsonMapping {}

    /** Any value, which is cast from JSON to {@code type}. */
    record RawMapping(@JsonProperty("valueType") Type type) implements JsonMapping {}

    /** An array that becomes a list. */
    record ArrayMapping(@JsonProperty("element") JsonMapping element) implements JsonMapping {}

    /** An object that becomes a map. */
    record MapMapping(
            @JsonProperty("key") ValueParser key,
            @JsonProperty("value") JsonMapping value) implements JsonMapping {}

    /**
     * An object that becomes a struct, or a record that becomes a row.
     *
     * @param closed whether a key that belongs to none of the fields is an error
     */
    record ObjectMapping(
            @JsonProperty("fields") List<FieldMapping> fields,
            @JsonProperty("closed") boolean closed) implements JsonMapping {}

    /**
     * One field of a struct, or one column.
     *
     * @param keys the keys that hold its value, which differ only in case
     * @param ignoredKeys further such keys, which are other fields
     */
    record FieldMapping(
            @JsonProperty("name") String name,
            @JsonProperty("keys") List<String> keys,
            @JsonProperty("ignoredKeys") List<String> ignoredKeys,
            @JsonProperty("value") JsonMapping value) {}
}
