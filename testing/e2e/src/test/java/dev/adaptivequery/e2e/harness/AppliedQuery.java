package dev.adaptivequery.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.conformance.oracle.Oracle;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A query that has been applied with {@code kubectl}. */
public final class AppliedQuery {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private final Installation installation;
    private final AdaptiveQuery applied;

    private AppliedQuery(Installation installation, AdaptiveQuery applied) {
        this.installation = installation;
        this.applied = applied;
    }

    /** Builds the manifest of the {@link SalesDataset} query, and merges each YAML override into its spec. */
    public static ObjectNode buildManifest(String namespace, String name, String... overrides) {
        ObjectNode spec = parseYaml(SalesDataset.SPEC + "output: {path: e2e/output/" + UUID.randomUUID() + "/}");
        for (String override : overrides) {
            spec = SpecJson.merge(spec, parseYaml(override));
        }
        ObjectNode manifest =
                parseYaml("{apiVersion: " + AdaptiveQuery.API_VERSION + ", kind: " + AdaptiveQuery.KIND + "}");
        manifest.putObject("metadata").put("name", name).put("namespace", namespace);
        return manifest.set("spec", spec);
    }

    public static ObjectNode parseYaml(String yaml) {
        return YAML.unmarshal("---\n" + yaml, ObjectNode.class);
    }

    public static AppliedQuery applyManifest(Installation installation, ObjectNode manifest) {
        String stored = installation.applyManifest(manifest, "--output=json").assertSuccess();
        return new AppliedQuery(installation, YAML.unmarshal(stored, AdaptiveQuery.class));
    }

    public String getName() {
        return applied.getMetadata().getName();
    }

    public String getUid() {
        return applied.getMetadata().getUid();
    }

    /** Returns the query's prefix in the shuffle bucket. */
    public String getShufflePrefix() {
        return getNamespace() + "/" + getUid() + "/";
    }

    public AdaptiveQueryStatus getStatus() {
        return getResource().require().getStatus();
    }

    public AdaptiveQueryStatus awaitStatus(Predicate<AdaptiveQueryStatus> predicate) {
        try {
            return getResource()
                    .waitUntilCondition(
                            query -> query.getStatus() != null && predicate.test(query.getStatus()),
                            Installation.WAIT_TIMEOUT.toSeconds(),
                            TimeUnit.SECONDS)
                    .getStatus();
        } catch (KubernetesClientTimeoutException e) {
            throw new AssertionError("Timed out waiting for the status:\n" + describeResource(), e);
        }
    }

    public QueryCondition awaitCondition(String type) {
        return findCondition(awaitStatus(status -> findCondition(status, type).isPresent()), type)
                .orElseThrow();
    }

    public AdaptiveQueryStatus awaitSuccess() {
        AdaptiveQueryStatus status = awaitStatus(current -> current.phase().isFinished());
        assertThat(status.phase()).as(this::describeResource).isEqualTo(Phase.Succeeded);
        assertThat(findCondition(status, QueryCondition.COMPLETE).map(QueryCondition::status))
                .contains("True");
        return status;
    }

    /** Returns the status message, after asserting that no output, shuffle data or pod remains. */
    public String awaitFailure(String reason) {
        AdaptiveQueryStatus status = awaitStatus(current -> current.phase().isFinished());
        assertThat(status.reason()).as(this::describeResource).isEqualTo(reason);
        assertThat(status.phase()).isEqualTo(Phase.Failed);
        assertThat(status.completionTime()).isNotNull();
        assertThat(findCondition(status, QueryCondition.FAILED).map(QueryCondition::status))
                .contains("True");
        awaitCleanup();
        assertThat(listOutputKeys()).isEmpty();
        return status.message();
    }

    /** For queries over the tables of {@link SalesDataset}. */
    public AdaptiveQueryStatus awaitCorrectResult() {
        return awaitCorrectResult(installation.getSalesDataset().getOracle());
    }

    public AdaptiveQueryStatus awaitCorrectResult(Oracle oracle) {
        AdaptiveQueryStatus status = awaitSuccess();
        awaitCleanup();
        assertCorrectOutput(oracle);
        return status;
    }

    public void assertCorrectOutput() {
        assertCorrectOutput(installation.getSalesDataset().getOracle());
    }

    public void awaitCleanup() {
        awaitCondition("CleanedUp");
        assertThat(installation.getShuffleBucket().listKeys(getShufflePrefix() + "work/"))
                .isEmpty();
        assertThat(listOutputKeys()).noneMatch(key -> key.startsWith("_aq/staging/"));
        await("the end of " + getName() + "'s pods").until(() -> listPods().isEmpty());
    }

    public List<String> listOutputKeys() {
        String path = applied.getSpec().output().path();
        return path == null || path.contains("://")
                ? List.of()
                : installation.getWarehouseBucket().listKeys(path);
    }

    public List<Pod> listPods() {
        return installation
                .getClient()
                .pods()
                .inNamespace(getNamespace())
                .withLabel(AdaptiveQuery.GROUP + "/query-uid", getUid())
                .list()
                .getItems();
    }

    public Pod awaitOnlyPod() {
        return await("the one pod of " + getName())
                .until(() -> listPods().stream().filter(Containers::isRunning).toList(), pods -> pods.size() == 1)
                .getFirst();
    }

    public List<Event> listEvents() {
        return installation
                .getClient()
                .v1()
                .events()
                .inNamespace(getNamespace())
                .withField("involvedObject.uid", getUid())
                .list()
                .getItems();
    }

    /** Returns the event's message. */
    public String awaitEvent(String reason) {
        return await("the event " + reason)
                .until(
                        () -> listEvents().stream()
                                .filter(event -> event.getReason().equals(reason))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow()
                .getMessage();
    }

    public String describeResource() {
        return runKubectl("describe").output();
    }

    public CommandResult patchSpec(String specYaml) {
        return runKubectl("patch", "--type=merge", "--patch={\"spec\": " + parseYaml(specYaml) + "}");
    }

    public void delete() {
        getResource().delete();
    }

    public boolean exists() {
        return getResource().get() != null;
    }

    public void awaitDeletion() {
        await("the deletion of " + getName())
                .until(() -> !exists() && listPods().isEmpty());
    }

    public static int countRetries(AdaptiveQueryStatus status) {
        return status.stages().stream().mapToInt(StageStatus::retries).sum();
    }

    public static Optional<QueryCondition> findCondition(AdaptiveQueryStatus status, String type) {
        return status.conditions().stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }

    private void assertCorrectOutput(Oracle oracle) {
        Path copy = installation
                .getWarehouseBucket()
                .downloadDirectory(
                        applied.getSpec().output().path(),
                        Path.of("testing/e2e/target/results", UUID.randomUUID().toString())
                                .toAbsolutePath());
        assertThat(copy.resolve("_SUCCESS")).exists();
        synchronized (oracle) {
            assertThat(oracle.findDifference(applied.getSpec().sql(), copy)).isEmpty();
        }
    }

    private String getNamespace() {
        return applied.getMetadata().getNamespace();
    }

    private CommandResult runKubectl(String verb, String... arguments) {
        return installation.runKubectl(
                Stream.concat(Stream.of(verb, "--namespace=" + getNamespace(), "aq", getName()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    private Resource<AdaptiveQuery> getResource() {
        return installation.getClient().resource(applied);
    }
}
