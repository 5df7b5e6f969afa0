package dev.adaptivequery.api.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Error;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.keyword.KeywordType;
import com.networknt.schema.keyword.NonValidationKeyword;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.ResourceSchema;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Validates JSON against a part of the {@link ResourceSchema}, as the API server validates it against the CRD. */
public final class SchemaValidator {
    /**
     * The keywords that a CRD's schema uses. A standard dialect would load every format at startup. Without {@code
     * $ref}, a schema cannot refer to a file or a URL.
     */
    private static final Dialect CRD_DIALECT = Dialect.builder("urn:adaptivequery:crd")
            .specificationVersion(SpecificationVersion.DRAFT_4)
            .keywords(List.of(
                    KeywordType.TYPE,
                    KeywordType.ENUM,
                    KeywordType.NOT,
                    KeywordType.PROPERTIES,
                    KeywordType.ADDITIONAL_PROPERTIES,
                    KeywordType.REQUIRED,
                    KeywordType.MIN_PROPERTIES,
                    KeywordType.MAX_PROPERTIES,
                    KeywordType.ITEMS_LEGACY,
                    KeywordType.MIN_ITEMS,
                    KeywordType.MAX_ITEMS,
                    KeywordType.PATTERN,
                    KeywordType.MIN_LENGTH,
                    KeywordType.MAX_LENGTH,
                    KeywordType.MINIMUM,
                    KeywordType.MAXIMUM))
            .keyword(new NonValidationKeyword("exclusiveMinimum"))
            .keyword(new NonValidationKeyword("default"))
            .keyword(new NonValidationKeyword(FieldSchema.FORMAT_KEYWORD))
            .keyword(new NonValidationKeyword(FieldSchema.MUTABLE_KEYWORD))
            .build();

    private static final SchemaRegistry REGISTRY = SchemaRegistry.withDialect(
            CRD_DIALECT,
            registry -> registry.schemaLoader(loader -> loader.fetchRemoteResources(false))
                    .schemaRegistryConfig(SchemaRegistryConfig.builder()
                            // Creates validators only for the fields that are present.
                            .preloadSchema(false)
                            // The API server accepts 2.0 as an integer.
                            .losslessNarrowing(true)
                            .build()));

    /** Keyed by identity, because hashing a schema visits all of its nodes. */
    private static final Map<JsonNode, Schema> COMPILED_SCHEMAS = Collections.synchronizedMap(new IdentityHashMap<>());

    private SchemaValidator() {}

    /** @param path the path of {@code value} in the resource, which prefixes the field of each error */
    public static List<FieldError> validate(FieldSchema schema, JsonNode value, String path) {
        JsonNode prunedValue = value.deepCopy();
        removeNullFields(prunedValue);
        List<Error> errors = COMPILED_SCHEMAS
                .computeIfAbsent(schema.json(), REGISTRY::getSchema)
                .validate(prunedValue);
        return errors.isEmpty() ? List.of() : SchemaErrorTranslator.translateErrors(errors, schema, path);
    }

    /** The API server treats a null field as absent, but rejects a null list item. */
    private static void removeNullFields(JsonNode node) {
        if (node instanceof ObjectNode object) {
            object.removeNulls();
        }
        for (JsonNode child : node) {
            removeNullFields(child);
        }
    }
}
