package dev.adaptivequery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.settings.RuleNames;
import dev.adaptivequery.planner.AdaptiveRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;

/** Enforces the dependency rules of {@code docs/architecture.md}. It reads sources, so no other module must be built. */
class ModuleRulesTest {
    private static final Path PROJECT_DIRECTORY = Path.of("..");

    private static final Pattern MODULE_REFERENCE =
            Pattern.compile("\\bdev[.]adaptivequery[.](?:connector[.])?+([a-z0-9]+)");

    private static final Map<String, Pattern> LIBRARY_REFERENCES = Map.of(
            "Kubernetes", Pattern.compile("\\bio[.](fabric8|javaoperatorsdk)[.]"),
            "JDBC", Pattern.compile("\\b(org[.]duckdb|java[.]sql)[.]"),
            "Parquet", Pattern.compile("\\borg[.]apache[.]parquet[.]"),
            "S3", Pattern.compile("\\bio[.]minio[.]"),
            "gRPC", Pattern.compile("\\bio[.]grpc[.]"),
            "I/O", Pattern.compile("\\bjava[.](io|net|nio[.](file|channels))[.]"));

    /** For each module, the modules (by the last part of their Java package) and libraries that its sources may use. */
    private static final Map<String, String> ALLOWED_REFERENCES = new TreeMap<>(Map.ofEntries(
            Map.entry("api", "api Kubernetes I/O"),
            Map.entry("engine/types", "types I/O"),
            Map.entry("engine/storage", "storage S3 I/O"),
            Map.entry("engine/duckdb", "duckdb types JDBC I/O"),
            Map.entry("engine/planner", "planner types"),
            Map.entry("engine/shuffle", "shuffle types storage planner I/O"),
            Map.entry("engine/analyzer", "analyzer types duckdb storage planner spi parquet I/O"),
            Map.entry("engine/protocol", "protocol types storage planner shuffle spi gRPC I/O"),
            Map.entry("engine/coordinator", "coordinator api types storage planner shuffle spi protocol I/O"),
            Map.entry("connectors/spi", "spi types storage duckdb I/O"),
            Map.entry("connectors/parquet", "parquet types storage duckdb spi Parquet I/O"),
            Map.entry("connectors/file-committer", "committer types storage spi I/O"),
            Map.entry("connectors/files", "files types storage duckdb spi parquet committer Parquet JDBC I/O"),
            Map.entry(
                    "executor-image",
                    "executor types storage duckdb planner shuffle analyzer spi protocol JDBC gRPC I/O"),
            Map.entry(
                    "operator",
                    "operator api types storage planner spi committer protocol coordinator Kubernetes gRPC I/O"),
            Map.entry(
                    "cli",
                    "cli api types storage duckdb planner shuffle spi committer files protocol coordinator executor"
                            + " Kubernetes I/O")));

    @Test
    void everyProductModuleHasARule() throws Exception {
        assertThat(readModules())
                .filteredOn(module -> !module.startsWith("testing/") && !module.equals("benchmarks"))
                .containsExactlyInAnyOrderElementsOf(ALLOWED_REFERENCES.keySet());
    }

    static Set<String> listModules() {
        return ALLOWED_REFERENCES.keySet();
    }

    @ParameterizedTest
    @MethodSource("listModules")
    void sourcesReferenceOnlyAllowedDependencies(String module) throws IOException {
        Map<String, Path> firstReferences = new TreeMap<>();
        try (Stream<Path> files = Files.walk(PROJECT_DIRECTORY.resolve(module).resolve("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String source = Files.readString(file);
                MODULE_REFERENCE
                        .matcher(source)
                        .results()
                        .forEach(reference -> firstReferences.putIfAbsent(reference.group(1), file));
                LIBRARY_REFERENCES.forEach((library, pattern) -> {
                    if (pattern.matcher(source).find()) {
                        firstReferences.putIfAbsent(library, file);
                    }
                });
            }
        }
        assertThat(firstReferences).isNotEmpty();
        firstReferences
                .keySet()
                .removeAll(List.of(ALLOWED_REFERENCES.get(module).split(" ")));
        assertThat(firstReferences)
                .as("forbidden dependencies of %s, each with a file that references it", module)
                .isEmpty();
    }

    /** A library that no source references still enlarges an image if a POM brings it in. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        operator                  | duckdb_jdbc connector-files connector-parquet
        engine/coordinator        | duckdb_jdbc connector-files connector-parquet file-committer
        engine/protocol           | duckdb_jdbc connector-files connector-parquet file-committer kubernetes-client-api
        engine/analyzer           | connector-files file-committer
        connectors/file-committer | duckdb_jdbc
        connectors/files          | planner
        executor-image            | kubernetes-client-api
        """)
    void runtimeClassPathExcludesForbiddenArtifacts(String module, String forbiddenArtifacts) throws Exception {
        Map<String, String> modulesByArtifact = new TreeMap<>();
        for (String other : readModules()) {
            modulesByArtifact.put(readPom(other, "/project/artifactId").getFirst(), other);
        }
        Set<String> artifacts = new TreeSet<>();
        collectRuntimeArtifacts(module, modulesByArtifact, artifacts);

        assertThat(artifacts).contains("types").doesNotContain(forbiddenArtifacts.split(" "));
    }

    @Test
    void resourceAndPlannerHaveTheSameRuleNames() {
        assertThat(AdaptiveRule.values())
                .extracting(AdaptiveRule::name)
                .containsExactlyInAnyOrderElementsOf(RuleNames.ALL);
    }

    private static void collectRuntimeArtifacts(
            String module, Map<String, String> modulesByArtifact, Set<String> artifacts) throws Exception {
        for (String artifact :
                readPom(module, "/project/dependencies/dependency[not(scope='test' or optional='true')]/artifactId")) {
            if (artifacts.add(artifact) && modulesByArtifact.containsKey(artifact)) {
                collectRuntimeArtifacts(modulesByArtifact.get(artifact), modulesByArtifact, artifacts);
            }
        }
    }

    private static List<String> readModules() throws Exception {
        return readPom(".", "/project/modules/module");
    }

    private static List<String> readPom(String module, String xpath) throws Exception {
        Document pom = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(PROJECT_DIRECTORY.resolve(module).resolve("pom.xml").toFile());
        List<String> values = new ArrayList<>();
        XPathFactory.newInstance()
                .newXPath()
                .evaluateExpression(xpath, pom, XPathNodes.class)
                .forEach(node -> values.add(node.getTextContent()));
        return values;
    }
}
