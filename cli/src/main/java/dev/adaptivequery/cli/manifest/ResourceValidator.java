package dev.adaptivequery.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.schema.ResourceSchema;
import dev.adaptivequery.api.validation.FieldError;
import dev.adaptivequery.api.validation.NameSuggester;
import dev.adaptivequery.api.validation.SchemaValidator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Validates a resource's type, metadata and spec as the API server does. */
final class ResourceValidator {
    private static final List<String> FIELDS = List.of("apiVersion", "kind", "metadata", "spec", "status");
    private static final Pattern SUBDOMAIN =
            Pattern.compile("(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*");
    private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?");
    private static final String LABEL_RULE =
            "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";

    private ResourceValidator() {}

    static List<FieldError> validate(ObjectNode resource) {
        List<FieldError> errors = new ArrayList<>();
        resource.fieldNames().forEachRemaining(name -> {
            if (!FIELDS.contains(name)) {
                String hint = ResourceSchema.SPEC.getProperties().containsKey(name)
                        ? "it belongs under spec"
                        : "the nearest is " + NameSuggester.findNearest(name, FIELDS);
                errors.add(new FieldError(name, "unknown field; " + hint));
            }
        });
        Map.of("apiVersion", AdaptiveQuery.API_VERSION, "kind", AdaptiveQuery.KIND)
                .forEach((field, expected) -> {
                    if (!resource.path(field).asText().equals(expected)) {
                        errors.add(new FieldError(field, "must be " + expected));
                    }
                });
        errors.addAll(validateMetadata(resource.path("metadata")));
        if (resource.hasNonNull("spec")) {
            errors.addAll(SchemaValidator.validate(ResourceSchema.SPEC, resource.get("spec"), "spec"));
        } else {
            errors.add(FieldError.ofMissingField("spec"));
        }
        return errors;
    }

    private static List<FieldError> validateMetadata(JsonNode metadata) {
        if (metadata.isMissingNode() || metadata.isNull()) {
            return List.of(FieldError.ofMissingField("metadata.name"));
        }
        List<FieldError> errors =
                new ArrayList<>(SchemaValidator.validate(ResourceSchema.METADATA, metadata, "metadata"));
        if (!errors.isEmpty()) {
            return errors;
        }
        boolean generated = !metadata.hasNonNull("name") && metadata.hasNonNull("generateName");
        String field = generated ? "generateName" : "name";
        if (!metadata.hasNonNull(field)) {
            errors.add(FieldError.ofMissingField("metadata.name"));
        } else if (!SUBDOMAIN
                .matcher(metadata.get(field).asText() + (generated ? "x" : ""))
                .matches()) {
            errors.add(new FieldError(
                    "metadata." + field,
                    "must be at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at each end"));
        }
        for (String map : List.of("labels", "annotations")) {
            metadata.path(map).properties().forEach(entry -> {
                String path = "metadata." + map + "." + entry.getKey();
                String value = entry.getValue().asText("");
                if (!isQualifiedName(
                        map.equals("labels") ? entry.getKey() : entry.getKey().toLowerCase(Locale.ROOT))) {
                    errors.add(new FieldError(path, "the key must be " + LABEL_RULE + ", after an optional DOMAIN/"));
                } else if (map.equals("labels")
                        && !value.isEmpty()
                        && !LABEL.matcher(value).matches()) {
                    errors.add(new FieldError(path, "must be " + LABEL_RULE));
                }
            });
        }
        return errors;
    }

    private static boolean isQualifiedName(String key) {
        int slashIndex = key.indexOf('/');
        return LABEL.matcher(key.substring(slashIndex + 1)).matches()
                && (slashIndex < 0
                        || SUBDOMAIN.matcher(key.substring(0, slashIndex)).matches());
    }
}
