package dev.adaptivequery.api.generated;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.schema.FieldSchema;
import dev.adaptivequery.api.schema.ValueFormat;
import dev.adaptivequery.api.settings.SettingKeys;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Renders the field reference from the CRD's schema. */
final class ReferenceWriter {
    /** Fields of Kubernetes' own types, whose nested fields Kubernetes documents. */
    static final Set<String> KUBERNETES_FIELDS = Set.of("tolerations", "affinity");

    private ReferenceWriter() {}

    static String renderMarkdown(FieldSchema root) {
        FieldSchema spec = root.getProperty("spec");
        return """
                <!-- %s -->
                # Field reference

                This page lists the fields of a resource with `apiVersion: %s` and `kind: %s`, whose short name is `%s`.
                `kubectl explain aq.spec` shows the same descriptions.

                ## spec

                %s
                A default below applies unless the Helm chart's values set another one.

                | Field | Type | Default | Description |
                |---|---|---|---|
                %s
                `64Mi`, `64MB`, `64M` and `64m` are the same **size**. A size is a number of bytes, or a number with a unit from `k` to `p`.
                Every unit is a power of 1024, as in Spark.

                ## status

                | Field | Type | Description |
                |---|---|---|
                %s
                ## Keys of `--conf` and `SET`

                `--conf adaptive.skewJoin.enabled=false` on the command line and `SET adaptive.skewJoin.enabled = false;` before the query
                both set the field `spec.adaptive.skewJoin.enabled`. A key is the path of a field under `spec`, or one of the Spark keys below.

                From lowest to highest precedence, a value comes from the chart's defaults, the manifest, `--conf`, or `SET`.
                `RESET key;` reverts the `SET` of one key, and `RESET;` reverts all of them.
                `SET` can change only the fields in this table. `--conf` can also change the others, such as those of `executors` and `output`.

                | Spark key | Field |
                |---|---|
                %s
                The following keys are accepted, and a warning says that they are ignored. Any other key is rejected, and the error suggests a similar valid key if there is one.

                | Spark key | Ignored because |
                |---|---|
                %s""".formatted(
                        GeneratedFilesTest.NOTICE,
                        AdaptiveQuery.API_VERSION,
                        AdaptiveQuery.KIND,
                        AdaptiveQuery.SHORT_NAME,
                        ImmutabilityRules.describeMutableFields(spec),
                        renderFieldRows(spec, "", true),
                        renderFieldRows(root.getProperty("status"), "", false),
                        renderSparkKeyRows(SettingKeys.buildFieldsByKey(spec), "`"),
                        renderSparkKeyRows(SettingKeys.IGNORED, ""));
    }

    private static String renderSparkKeyRows(Map<String, String> keys, String quote) {
        return keys.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith("spark."))
                .map(entry -> "| `" + entry.getKey() + "` | " + quote + entry.getValue() + quote + " |\n")
                .collect(Collectors.joining());
    }

    private static String renderFieldRows(FieldSchema object, String prefix, boolean showDefaults) {
        StringBuilder rows = new StringBuilder();
        object.getProperties().forEach((name, field) -> {
            String defaultCell = object.isRequired(name)
                    ? "required"
                    : field.getDefault() == null ? "" : "`" + field.getDefault().asText() + "`";
            rows.append("| `" + prefix + name + "` | " + formatType(field) + (showDefaults ? " | " + defaultCell : "")
                    + " | " + field.json().get("description").asText() + " |\n");
            if (!KUBERNETES_FIELDS.contains(name)) {
                rows.append(renderFieldRows(field, prefix + name + ".", showDefaults));
                rows.append(renderFieldRows(field.getItems(), prefix + name + "[].", showDefaults));
            }
        });
        return rows.toString();
    }

    private static String formatType(FieldSchema field) {
        ValueFormat format = field.getFormat();
        if (format != null) {
            return format == ValueFormat.SIZE || format == ValueFormat.THRESHOLD ? "size" : format.getDescription();
        }
        if (!field.getAllowedValues().isEmpty()) {
            return "`" + String.join("`, `", field.getAllowedValues()) + "`";
        }
        JsonNode json = field.json();
        return switch (field.getType()) {
            case "object" -> field.hasProperties() ? "object" : "map";
            case "array" -> json.has("maxItems") ? "list of up to " + json.get("maxItems") : "list";
            case "string" ->
                json.has("maxLength") ? "string, up to " + json.get("maxLength") + " characters" : "string";
            default ->
                json.path("maximum").asLong(Long.MAX_VALUE) < Integer.MAX_VALUE
                        ? field.getType() + ", " + json.get("minimum") + " to " + json.get("maximum")
                        : field.getType();
        };
    }
}
