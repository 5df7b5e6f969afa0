package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import dev.adaptivequery.e2e.harness.RequestPatterns;
import dev.adaptivequery.e2e.harness.StoreProxy.FaultRule;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecurityTest {
    private static final String OPERATOR = "system:serviceaccount:adaptive-query:adaptive-query";

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    /** The suite's namespaces enforce the restricted level, so a pod that runs has passed it. */
    @Test
    void podsHaveNoKubernetesTokenAndNoCredentialShows() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery(
                "executors: {max: 1, pod: {labels: {team: sales, app.kubernetes.io/component: operator}}}");
        join.awaitHits(1);
        Pod pod = query.awaitOnlyPod();
        Installation installation = extension.getInstallation();
        String podName = "pod/" + pod.getMetadata().getName();
        String shown = installation.runKubectl("get", podName, "--output=yaml").assertSuccess()
                + installation.runKubectl("logs", podName).assertSuccess();
        Secret secret = installation
                .getClient()
                .secrets()
                .inNamespace(Installation.NAMESPACE)
                .withLabel("adaptivequery.dev/query-uid", query.getUid())
                .list()
                .getItems()
                .getFirst();
        String token = new String(Base64.getDecoder().decode(secret.getData().get("token")), StandardCharsets.UTF_8);
        join.close();
        query.awaitCorrectResult();

        assertThat(pod.getSpec().getVolumes()).extracting("name").containsExactly("scratch", "credentials");
        assertThat(pod.getMetadata().getLabels())
                .containsEntry("team", "sales")
                .containsEntry("app.kubernetes.io/component", "executor");
        assertThat(shown + query.describeResource() + installation.readOperatorLog())
                .doesNotContain(
                        token,
                        installation.getCluster().getStoreConfig().credentials().secretKey());
    }

    @Test
    void aManifestCannotOverrideThePodsSecurityProfile() {
        AppliedQuery query = extension.applyQuery(
                "executors: {pod: {annotations: {container.apparmor.security.beta.kubernetes.io/executor: unconfined}}}");

        assertThat(query.awaitFailure("InvalidSpec")).contains("security profile");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT content FROM read_text('/app/java.options')",
                "SELECT * FROM glob('/scratch/**')",
                "SELECT * FROM 's3://warehouse/e2e/sales/0.parquet'",
                "SELECT getenv('AQ_QUERY')"
            })
    void sqlReadsOnlyItsDeclaredTables(String sql) {
        AppliedQuery query = extension.applyQuery("sql: " + sql, "tables: [{name: shops, path: e2e/shops/}]");

        query.awaitFailure("InvalidSql");
        assertThat(extension.getProxy().listRequests("/e2e/sales/")).isEmpty();
    }

    @Test
    void aManifestReachesNeitherLocalFilesNorShuffleStorage() {
        assertThat(extension
                        .applyQuery("tables: [{name: sales, path: /app/java.options, format: csv}]")
                        .awaitFailure("InvalidSpec"))
                .contains("/app/java.options");
        assertThat(extension
                        .applyQuery("output: {path: 's3://shuffle/', mode: Overwrite}")
                        .awaitFailure("OutputRefused"))
                .contains("shuffle");
    }

    @Test
    void sqlThatNeverFinishesPlanningBlocksNoOtherQuery() {
        AppliedQuery endless = extension.applyQuery(
                "sql: SELECT levenshtein(repeat('a', 2000000), repeat('b', 2000000))", "activeDeadlineSeconds: 600");
        endless.awaitOnlyPod();

        extension.applyQuery().awaitCorrectResult();

        assertThat(endless.getStatus().phase()).isEqualTo(Phase.Planning);
        endless.patchSpec("activeDeadlineSeconds: 1").assertSuccess();
        endless.awaitFailure("DeadlineExceeded");
    }

    @Test
    void aStoreWithAPrivateAuthorityIsTrustedOnlyIfTheChartNamesIt() {
        String tables =
                "tables: [{name: sales, path: 's3://warehouse/e2e/sales/', store: %s}, {name: shops, path: e2e/shops/}]";

        extension.applyQuery(tables.formatted("private")).awaitCorrectResult();

        assertThat(extension.applyQuery(tables.formatted("untrusted")).awaitFailure("AccessDenied"))
                .containsIgnoringCase("certificate");
    }

    @ParameterizedTest
    @CsvSource({
        "get, secrets/adaptive-query-s3, e2e, yes",
        "get, secrets/another, e2e, no",
        "list, secrets, e2e, no",
        "patch, pods, e2e, no",
        "create, pods, kube-system, no",
        "list, adaptivequeries, kube-system, no",
        "get, secrets/adaptive-query-tls, adaptive-query, no"
    })
    void theOperatorHasLeastPrivilege(String verb, String resource, String namespace, String allowed) {
        assertThat(checkAccess(OPERATOR, verb, resource, "--namespace=" + namespace))
                .isEqualTo(allowed);
    }

    @Test
    void viewersAreReadOnlyAndAuthorsCannotWriteAStatus() {
        for (String role : List.of("viewer", "author")) {
            extension
                    .getInstallation()
                    .applyManifest(AppliedQuery.parseYaml("""
                            apiVersion: rbac.authorization.k8s.io/v1
                            kind: RoleBinding
                            metadata: {name: ROLE}
                            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: adaptive-query-ROLE}
                            subjects: [{kind: User, name: ROLE}]
                            """.replace("ROLE", role)))
                    .assertSuccess();
            assertThat(checkAccess(role, "list", "adaptivequeries")).isEqualTo("yes");
            assertThat(checkAccess(role, "get", "secrets")).isEqualTo("no");
            assertThat(checkAccess(role, "patch", "adaptivequeries", "--subresource=status"))
                    .isEqualTo("no");
        }
        assertThat(checkAccess("viewer", "create", "adaptivequeries")).isEqualTo("no");
        assertThat(checkAccess("author", "create", "adaptivequeries")).isEqualTo("yes");
    }

    private String checkAccess(String user, String... arguments) {
        return extension
                .getInstallation()
                .runKubectl(Stream.concat(Stream.of("auth", "can-i", "--as=" + user), Stream.of(arguments))
                        .toArray(String[]::new))
                .output()
                .strip();
    }
}
