package dev.adaptivequery.api.generated;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.validation.SchemaValidator;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.crdv2.generator.v1.JsonSchema;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Runs Fabric8's CRD generator and derives two files from its output: the CRD for the API server, and the JSON Schema
 * for {@link SchemaValidator}.
 */
final class CrdGenerator {
    private static final String ROOT_SCHEMA_POINTER = "/spec/versions/0/schema/openAPIV3Schema";
    private static final List<String> BOUND_KEYWORDS = List.of("required", "minLength", "maxLength");
    private static final YAMLMapper YAML_MAPPER = YAMLMapper.builder()
            .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES, YAMLGenerator.Feature.ALWAYS_QUOTE_NUMBERS_AS_STRINGS)
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .build();

    /** Still contains the defaults and the extension keywords of {@link FieldSchema}. */
    private final ObjectNode crd;

    CrdGenerator(Path temporaryDirectory) throws IOException {
        new CRDGenerator()
                .customResourceClasses(AdaptiveQuery.class)
                .inOutputDir(temporaryDirectory.toFile())
                .generate();
        String fileName = AdaptiveQuery.PLURAL + "." + AdaptiveQuery.GROUP + "-v1.yml";
        crd = (ObjectNode)
                YAML_MAPPER.readTree(temporaryDirectory.resolve(fileName).toFile());
        sortPrinterColumns(crd.withObject("/spec/versions/0"));
        ObjectNode root = crd.withObject(ROOT_SCHEMA_POINTER);
        root.putArray("required").add("spec");
        completeSpec(root.withObject("/properties/spec"));
        completeStatus(root.withObject("/properties/status"));
    }

    FieldSchema getRootSchema() {
        return new FieldSchema(crd.at(ROOT_SCHEMA_POINTER));
    }

    String renderCrd() throws IOException {
        ObjectNode result = crd.deepCopy();
        visitSchemas(result.at(ROOT_SCHEMA_POINTER), schema -> {
            // A default that the API server stored would take precedence over the chart's default.
            JsonNode defaultValue = schema.remove("default");
            if (defaultValue != null) {
                schema.put(
                        "description", schema.get("description").asText() + " Default: " + defaultValue.asText() + ".");
            }
            schema.remove(List.of(FieldSchema.FORMAT_KEYWORD, FieldSchema.MUTABLE_KEYWORD));
        });
        return "# " + GeneratedFilesTest.NOTICE + "\n" + YAML_MAPPER.writeValueAsString(result);
    }

    String renderJsonSchema() throws IOException {
        // A CRD has no schema for metadata, which the API server validates itself.
        ObjectNode metadata = new ObjectMapper().valueToTree(JsonSchema.from(ObjectMeta.class));
        SchemaCompleter.completeSchema(metadata, ObjectMeta.class, true);
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("$comment", GeneratedFilesTest.NOTICE);
        root.putObject("properties")
                .<ObjectNode>set("metadata", metadata)
                .set("spec", getRootSchema().getProperty("spec").json().deepCopy());
        visitSchemas(root, schema -> {
            if (schema.has("x-kubernetes-int-or-string")) {
                schema.putArray("type").add("integer").add("string");
            }
            if (schema.has("properties")) {
                schema.put("additionalProperties", false);
            }
            schema.properties()
                    .removeIf(entry -> entry.getKey().equals("description")
                            || entry.getKey().startsWith("x-kubernetes-"));
        });
        // Tabs reduce the size of the file that every start parses.
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("\t", "\n"));
        return new ObjectMapper().writer(printer).writeValueAsString(root) + "\n";
    }

    /** The generator sorts the columns by JSON path, but kubectl must print them in declaration order. */
    private static void sortPrinterColumns(ObjectNode version) {
        Map<String, JsonNode> columnsByName = version.get("additionalPrinterColumns")
                .valueStream()
                .collect(Collectors.toMap(column -> column.get("name").asText(), column -> column));
        ArrayNode columns = version.putArray("additionalPrinterColumns");
        for (AdditionalPrinterColumn column : AdaptiveQuery.class.getAnnotationsByType(AdditionalPrinterColumn.class)) {
            columns.add(columnsByName.get(column.name()));
        }
    }

    private static void completeSpec(ObjectNode spec) {
        SchemaCompleter.completeSchema(spec, AdaptiveQuerySpec.class, true);
        spec.withObject("/properties/tables")
                .put("x-kubernetes-list-type", "map")
                .putArray("x-kubernetes-list-map-keys")
                .add("name");
        spec.put(
                "description",
                spec.get("description").asText() + " "
                        + ImmutabilityRules.describeMutableFields(new FieldSchema(spec)));
        ImmutabilityRules.addRules(spec);
    }

    /** The status has types but no bounds, because a rejected status update would hide the state of the query. */
    private static void completeStatus(ObjectNode status) {
        SchemaCompleter.completeSchema(status, AdaptiveQueryStatus.class, false);
        visitSchemas(status, schema -> schema.remove(BOUND_KEYWORDS));
        status.withObject("/properties/result/properties/preview/items/items").put("nullable", true);
    }

    private static void visitSchemas(JsonNode node, Consumer<ObjectNode> visitor) {
        if (node instanceof ObjectNode schema) {
            visitor.accept(schema);
            schema.path("properties").forEach(property -> visitSchemas(property, visitor));
            visitSchemas(schema.path("items"), visitor);
            visitSchemas(schema.path("additionalProperties"), visitor);
        }
    }
}
