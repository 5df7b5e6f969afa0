package dev.adaptivequery.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.SettingOverrides;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.manifest.Manifest;
import dev.adaptivequery.cli.manifest.ManifestFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that select queries (manifest files or SQL) and override their fields. */
final class QueryOptions {
    private static final int DEFAULT_PREVIEW_ROW_COUNT = 100;
    private static final Pattern QUOTED = Pattern.compile("(?s)([\"'])(.*)\\1");

    @Parameters(
            paramLabel = "FILE",
            description = "The manifest files, which are processed in order. Use - to read standard input.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--sql", paramLabel = "SQL", description = "The SQL of a query to use instead of a manifest.")
    private @Nullable String sql;

    @Option(names = "--name", paramLabel = "NAME", description = "Set the query's name.")
    private @Nullable String name;

    @Option(
            names = "--table",
            paramLabel = "NAME=PATH",
            description = "Declare a table, or override the path of a table in the manifest.")
    private Map<String, String> tables = new LinkedHashMap<>();

    @Option(
            names = "--param",
            paramLabel = "NAME=VALUE",
            description =
                    "Set the parameter $NAME for the SQL, the paths and the idempotency key. Values such as 7, 1.5 and true are numbers or booleans. Any other value, or a quoted one such as \"7\", is a string.")
    private Map<String, String> parameters = new LinkedHashMap<>();

    @Option(names = "--to", paramLabel = "PATH", description = "Set the output directory.")
    private @Nullable String outputPath;

    @Option(
            names = "--preview",
            paramLabel = "ROWS",
            description =
                    "Put the result's first rows in the status. On a cluster, everyone who may view the query can read them.")
    private @Nullable Integer previewRowCount;

    @Option(
            names = "--conf",
            paramLabel = "KEY=VALUE",
            description = "Set a field of the spec, such as executors.max=2, or a Spark configuration key.")
    private Map<String, String> conf = new LinkedHashMap<>();

    @Option(
            names = "--fail-fast",
            description = "After a query fails, skip all remaining queries, not only those that read its output.")
    private boolean failFast;

    /** Where the queries run, which determines the base of relative paths and the default query name. */
    enum ExecutionMode {
        LOCAL,
        /** Like {@link #LOCAL}, but no output is written. */
        EXPLAIN,
        CLUSTER
    }

    /**
     * Validates each manifest and passes it to {@code action}. After a failure, continues with those that do not depend on it.
     *
     * @param action returns the query's exit code
     * @return the first nonzero exit code, or zero
     */
    int forEachManifest(Terminal terminal, ExecutionMode mode, ToIntFunction<Manifest> action) {
        if (files.isEmpty() == (sql == null)) {
            throw new CliException(
                    sql == null
                            ? "specify a manifest, or a query with --sql"
                            : "specify either manifests or --sql, not both");
        }
        SettingOverrides overrides = new SettingOverrides();
        conf.forEach((key, value) -> overrides.set("--conf", key, value));
        overrides.getWarnings().forEach(terminal::printNote);
        ManifestSequence sequence = new ManifestSequence(terminal, mode, failFast, action);
        if (sql != null) {
            Manifest manifest = applyOptions(createManifest(sql, mode), overrides, mode);
            sequence.processManifests(() -> List.of(applyDefaultPreview(manifest, mode)));
        }
        for (String file : files) {
            sequence.processManifests(
                    () -> ManifestFiles.readManifests(file, terminal.in(), terminal::printNote).stream()
                            .map(manifest -> applyOptions(manifest, overrides, mode))
                            .toList());
        }
        return sequence.getFirstFailureCode();
    }

    /** A preview is part of the status, so on a cluster the user must request it. */
    private static Manifest applyDefaultPreview(Manifest manifest, ExecutionMode mode) {
        JsonNode spec = manifest.tree().path("spec");
        if (spec.path("output").has("path") || spec.path("output").has("previewRows")) {
            return manifest;
        }
        if (mode == ExecutionMode.CLUSTER && !spec.path("explainOnly").asBoolean()) {
            throw new CliException(
                    "specify --to PATH to write the result, or --preview ROWS to put its first rows in the status, where everyone who may view the query can read them");
        }
        ObjectNode overrides = JsonNodeFactory.instance.objectNode();
        overrides.putObject("output").put("previewRows", DEFAULT_PREVIEW_ROW_COUNT);
        return manifest.withSpecOverrides(overrides);
    }

    private Manifest createManifest(String text, ExecutionMode mode) {
        ObjectNode tree = JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", AdaptiveQuery.API_VERSION)
                .put("kind", AdaptiveQuery.KIND);
        tree.putObject("metadata")
                .put(
                        mode != ExecutionMode.CLUSTER ? "name" : "generateName",
                        mode != ExecutionMode.CLUSTER ? "query" : "query-");
        tree.putObject("spec").put("sql", text).putObject("output");
        return new Manifest("", Path.of("").toAbsolutePath(), tree, Map.of());
    }

    private Manifest applyOptions(Manifest manifest, SettingOverrides overrides, ExecutionMode mode) {
        ObjectNode changes = JsonNodeFactory.instance.objectNode();
        UnaryOperator<String> path = declaredValue -> mode != ExecutionMode.CLUSTER && sql == null
                ? resolveAgainstWorkingDirectory(declaredValue)
                : declaredValue;
        parameters.forEach(
                (key, value) -> changes.withObjectProperty("parameters").set(key, parseParameter(value)));
        if (outputPath != null) {
            changes.withObjectProperty("output").put("path", path.apply(outputPath));
        }
        if (previewRowCount != null) {
            changes.withObjectProperty("output").put("previewRows", previewRowCount);
        }
        ObjectNode tree = manifest.tree().deepCopy();
        if (name != null) {
            ObjectNode metadata = tree.get("metadata") instanceof ObjectNode declaredValue
                    ? declaredValue
                    : tree.putObject("metadata");
            metadata.put("name", name).remove("generateName");
        }
        if (tree.get("spec") instanceof ObjectNode spec) {
            tables.forEach(
                    (table, declaredValue) -> findOrAddTable(spec, table).put("path", path.apply(declaredValue)));
            tree.set("spec", overrides.applyTo(SpecJson.merge(spec, changes)));
        }
        return manifest.withTree(tree);
    }

    private static ObjectNode findOrAddTable(ObjectNode spec, String name) {
        ArrayNode declared = spec.get("tables") instanceof ArrayNode list ? list : spec.putArray("tables");
        for (JsonNode table : declared) {
            if (table instanceof ObjectNode object
                    && table.path("name").asText().equalsIgnoreCase(name)) {
                return object;
            }
        }
        return declared.addObject().put("name", name);
    }

    /**
     * A path in an option is relative to the working directory, not to the manifest. An empty path is left for
     * validation to reject.
     */
    private static String resolveAgainstWorkingDirectory(String path) {
        return path.isEmpty() || path.contains("://") || path.startsWith("/")
                ? path
                : Path.of("").toAbsolutePath() + "/" + path;
    }

    /** A value is a number only if the conversion is lossless: {@code 007} and {@code 1.10} stay strings. */
    private static JsonNode parseParameter(String text) {
        Matcher quoted = QUOTED.matcher(text);
        if (quoted.matches()) {
            return TextNode.valueOf(quoted.group(2));
        }
        if (text.equals("true") || text.equals("false")) {
            return BooleanNode.valueOf(text.equals("true"));
        }
        if (text.matches("0|-?[1-9][0-9]{0,17}")) {
            return LongNode.valueOf(Long.parseLong(text));
        }
        boolean isDecimal = text.length() <= 16 && text.matches("-?(0|[1-9][0-9]*)[.][0-9]*[1-9]");
        return isDecimal ? DoubleNode.valueOf(Double.parseDouble(text)) : TextNode.valueOf(text);
    }
}
