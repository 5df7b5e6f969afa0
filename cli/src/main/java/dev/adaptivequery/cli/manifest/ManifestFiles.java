package dev.adaptivequery.cli.manifest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.cli.exit.CliException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the AdaptiveQuery manifests in a file. */
public final class ManifestFiles {
    private static final String STANDARD_INPUT = "-";

    private ManifestFiles() {}

    /** @param warnings receives a message for each resource of another kind, which is skipped */
    public static List<Manifest> readManifests(String file, InputStream standardInput, Consumer<String> warnings) {
        if (file.equals(STANDARD_INPUT)) {
            return readManifests("(standard input)", Path.of("").toAbsolutePath(), standardInput, warnings);
        }
        Path path = Path.of(file).toAbsolutePath();
        if (Files.isDirectory(path)) {
            throw new CliException(file + " is a directory; specify its manifests, as in " + Path.of(file, "*.yaml"));
        }
        try (InputStream content = Files.newInputStream(path)) {
            return readManifests(file, Objects.requireNonNull(path.getParent()).normalize(), content, warnings);
        } catch (IOException e) {
            throw CliException.ofFileError("read", file, e);
        }
    }

    private static List<Manifest> readManifests(
            String file, Path baseDirectory, InputStream content, Consumer<String> warnings) {
        List<Manifest> manifests = new ArrayList<>();
        for (YamlDocuments.Document document : YamlDocuments.readDocuments(file, content).stream()
                .flatMap(ManifestFiles::expandList)
                .toList()) {
            String messagePrefix = file + ":" + document.lineNumbers().get("") + ": ";
            if (document.tree().isNull()) {
                continue;
            }
            if (!(document.tree() instanceof ObjectNode resource)) {
                throw new CliException(messagePrefix + "expected a manifest, with apiVersion, kind, metadata and spec");
            }
            if (isOfAnotherKind(resource)) {
                warnings.accept(
                        messagePrefix + "skipped a " + resource.path("kind").asText() + "; use kubectl for it");
            } else {
                manifests.add(new Manifest(file, baseDirectory, resource, document.lineNumbers()));
            }
        }
        if (manifests.isEmpty()) {
            throw new CliException(file + " contains no " + AdaptiveQuery.KIND);
        }
        return manifests;
    }

    /** {@code kubectl get -o yaml} wraps several resources in a List. */
    private static Stream<YamlDocuments.Document> expandList(YamlDocuments.Document document) {
        if (!document.tree().path("kind").asText().equals("List")
                || !document.tree().path("items").isArray()) {
            return Stream.of(document);
        }
        List<Map<String, Integer>> lineNumbers = document.tree()
                .get("items")
                .valueStream()
                .<Map<String, Integer>>map(_ -> new HashMap<>())
                .toList();
        Pattern itemPath = Pattern.compile("(?s)items\\[([0-9]+)][.]?(.*)");
        document.lineNumbers().forEach((path, lineNumber) -> {
            Matcher matcher = itemPath.matcher(path);
            if (matcher.matches() && Integer.parseInt(matcher.group(1)) < lineNumbers.size()) {
                lineNumbers.get(Integer.parseInt(matcher.group(1))).put(matcher.group(2), lineNumber);
            }
        });
        return IntStream.range(0, lineNumbers.size())
                .mapToObj(index ->
                        new YamlDocuments.Document(document.tree().get("items").get(index), lineNumbers.get(index)));
    }

    /** A resource that matches in only its kind or its API group is an invalid query, and must not be skipped. */
    private static boolean isOfAnotherKind(ObjectNode resource) {
        return resource.hasNonNull("kind")
                && resource.hasNonNull("apiVersion")
                && !resource.get("kind").asText().equalsIgnoreCase(AdaptiveQuery.KIND)
                && !resource.get("apiVersion").asText().startsWith(AdaptiveQuery.GROUP);
    }
}
