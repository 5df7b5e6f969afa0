package dev.adaptivequery.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.ParameterSubstitution;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.api.validation.FieldError;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.cli.exit.CliException;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One query's manifest as a JSON tree.
 *
 * @param file empty if the query is defined only by options
 * @param baseDirectory the directory against which {@code aq run} resolves relative paths
 * @param lineNumbers the line number of each field, by its path
 */
public record Manifest(String file, Path baseDirectory, ObjectNode tree, Map<String, Integer> lineNumbers) {
    /** A manifest exported from a cluster contains these fields, which a create request must not include. */
    private static final List<String> SERVER_MANAGED_METADATA =
            List.of("uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "finalizers");

    /** Returns this manifest without the server-managed metadata, if the API server would accept its fields. */
    public Manifest validate() {
        ObjectNode resource = tree.deepCopy();
        if (resource.get("metadata") instanceof ObjectNode metadata) {
            metadata.remove(SERVER_MANAGED_METADATA);
        }
        List<FieldError> errors = ResourceValidator.validate(resource);
        if (!errors.isEmpty()) {
            throw createException(errors);
        }
        return withTree(resource);
    }

    /** Returns the name of a validated manifest, or else its {@code generateName} without the trailing hyphen. */
    public String getName() {
        JsonNode metadata = tree.path("metadata");
        return metadata.hasNonNull("name")
                ? metadata.get("name").asText()
                : metadata.path("generateName").asText().replaceFirst("-$", "");
    }

    /** Deserializes a validated manifest. The first call is slow, because Jackson introspects the resource's types. */
    public AdaptiveQuery toResource() {
        AdaptiveQuery query = new AdaptiveQuery();
        query.setMetadata(SpecJson.convert(tree.get("metadata"), ObjectMeta.class));
        query.setSpec(SpecJson.toSpec(tree.get("spec")));
        return query;
    }

    /** Resolves the settings of a validated manifest, and reports each invalid field with its line number. */
    public QuerySettings resolveSettings() {
        try {
            return SettingsResolver.resolve(tree.withObjectProperty("spec"));
        } catch (InvalidSpecException e) {
            throw createException(e.getErrors());
        }
    }

    /** Returns the output path, with parameters substituted. The manifest need not be valid. */
    public Optional<String> findOutputPath() {
        try {
            return Optional.ofNullable(validate().resolveSettings().output().path());
        } catch (CliException _) {
            return Optional.ofNullable(substituteParameters().at("/output/path").textValue());
        }
    }

    /** Returns the tables' paths, with parameters substituted. The manifest need not be valid. */
    public List<String> getTablePaths() {
        return substituteParameters()
                .path("tables")
                .valueStream()
                .flatMap(table -> Stream.ofNullable(table.path("path").textValue()))
                .toList();
    }

    private JsonNode substituteParameters() {
        JsonNode spec = tree.path("spec").deepCopy();
        List<FieldError> _ = ParameterSubstitution.substituteParameters(spec);
        return spec;
    }

    /** Returns a copy of a validated manifest with {@code overrides} merged into its spec. */
    public Manifest withSpecOverrides(ObjectNode overrides) {
        return withTree(SpecJson.merge(tree, tree.objectNode().set("spec", overrides)));
    }

    public Manifest withTree(ObjectNode newTree) {
        return new Manifest(file, baseDirectory, newTree, lineNumbers);
    }

    private CliException createException(List<FieldError> errors) {
        return new CliException(errors.stream()
                .sorted(Comparator.comparingInt(error -> findLineNumber(error.field())))
                .map(error -> (file.isEmpty() ? "" : file + ":" + findLineNumber(error.field()) + ": ") + error)
                .collect(Collectors.joining("\n")));
    }

    /** Returns the line of the nearest ancestor if the field is absent. */
    private int findLineNumber(String field) {
        for (int end = field.length(); end > 0; end--) {
            Integer lineNumber = lineNumbers.get(field.substring(0, end));
            if (lineNumber != null && (end == field.length() || ".[,".indexOf(field.charAt(end)) >= 0)) {
                return lineNumber;
            }
        }
        return lineNumbers.getOrDefault("", 1);
    }
}
