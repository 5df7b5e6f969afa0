package dev.adaptivequery.api.schema;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/**
 * The resource's JSON Schema. It is generated together with the CRD and has the same constraints, plus the defaults.
 * It is stored as JSON without descriptions, because parsing the CRD's YAML would slow every start.
 */
public final class ResourceSchema {
    public static final String FILE_NAME = "resource-schema.json";

    private static final FieldSchema ROOT = loadSchema();

    public static final FieldSchema METADATA = ROOT.getProperty("metadata");
    public static final FieldSchema SPEC = ROOT.getProperty("spec");

    private ResourceSchema() {}

    private static FieldSchema loadSchema() {
        try (InputStream content = ResourceSchema.class.getResourceAsStream(FILE_NAME)) {
            return new FieldSchema(new ObjectMapper().readTree(Objects.requireNonNull(content, FILE_NAME)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
