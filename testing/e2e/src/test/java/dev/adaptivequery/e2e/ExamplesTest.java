package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.conformance.oracle.Oracle;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import dev.adaptivequery.types.Sql;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
    private static final Path EXAMPLES = Path.of("examples").toAbsolutePath();
    private static final String STAGE_LABEL = "adaptivequery.dev/stage";

    /** An example of a rule begins with a comment that names it. */
    private static final Pattern RULE = Pattern.compile("# (\\w+):");

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    static List<String> examples() throws IOException {
        try (Stream<Path> files = Files.list(EXAMPLES)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
        extension.getInstallation().getWarehouseBucket().uploadDirectory(EXAMPLES.resolve("data"), "data");
    }

    @ParameterizedTest
    @MethodSource("examples")
    void returnsTheCorrectResultAndShowsItsRule(String example) throws IOException {
        String text = Files.readString(EXAMPLES.resolve(example));
        AppliedQuery query = runExample(AppliedQuery.parseYaml(text));

        String description = query.describeResource();
        assertThat(query.getName() + ".yaml").isEqualTo(example);
        assertThat(query.getStatus().result().preview()).isNotEmpty();
        assertThat(description).contains("Initial Plan:", "Final Plan:", "Preview:");
        Matcher rule = RULE.matcher(text);
        if (rule.lookingAt()) {
            assertThat(description).containsPattern("Rule: +" + rule.group(1));
            assertThat(query.getStatus().decisions())
                    .extracting(DecisionStatus::message)
                    .contains(query.awaitEvent(rule.group(1)));
        }
    }

    @Test
    void withoutReuseEveryStageHasPodsOfItsOwn() throws IOException {
        ObjectNode manifest = AppliedQuery.parseYaml(Files.readString(EXAMPLES.resolve("skewed-join.yaml")));
        manifest.withObject("/spec/executors").put("reuse", false);
        Map<String, String> stagesByPod = new ConcurrentHashMap<>();
        SharedIndexInformer<Pod> pods = extension
                .getInstallation()
                .getClient()
                .pods()
                .inNamespace(Installation.NAMESPACE)
                .withLabel(STAGE_LABEL)
                .runnableInformer(0)
                .addIndexers(Map.of("seen", pod -> {
                    stagesByPod.put(
                            pod.getMetadata().getName(),
                            pod.getMetadata().getLabels().get(STAGE_LABEL));
                    return List.of();
                }));

        try (pods) {
            pods.run();
            assertThat(runExample(manifest).getStatus().stages())
                    .hasSizeGreaterThan(2)
                    .allSatisfy(stage -> assertThat(stagesByPod).containsValue(Integer.toString(stage.id())));
        }
    }

    private AppliedQuery runExample(ObjectNode manifest) {
        try (Oracle oracle = new Oracle(Map.of())) {
            for (JsonNode table : manifest.at("/spec/tables")) {
                String path = table.get("path").asText();
                oracle.getDatabase()
                        .execute("CREATE VIEW %s AS FROM %s"
                                .formatted(
                                        Sql.quoteIdentifier(table.get("name").asText()),
                                        Sql.quoteLiteral(
                                                EXAMPLES + "/" + path + (path.endsWith("/") ? "**/*.parquet" : ""))));
            }
            AppliedQuery query = AppliedQuery.applyManifest(extension.getInstallation(), manifest);
            query.awaitCorrectResult(oracle);
            return query;
        }
    }
}
