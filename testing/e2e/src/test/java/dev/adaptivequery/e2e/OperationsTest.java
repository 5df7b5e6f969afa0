package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationsTest {
    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    @Test
    void helmTestPassesOnlyWhenQueriesRun() {
        assertThat(extension
                        .getInstallation()
                        .runHelm("test", Installation.RELEASE)
                        .assertSuccess())
                .contains("Succeeded");

        extension
                .getInstallation()
                .runKubectl("delete", "secret", Installation.STORE_SECRET)
                .assertSuccess();

        extension.getInstallation().runHelm("test", Installation.RELEASE).assertFailure();
        assertThat(extension
                        .getInstallation()
                        .runKubectl("logs", "--namespace=" + Installation.RELEASE, Installation.RELEASE + "-test")
                        .assertSuccess())
                .contains("has no Secret");
    }

    @Test
    void kubectlWaitsForAQueryAndShowsIt() {
        AppliedQuery query = extension.applyQuery();

        extension
                .getInstallation()
                .runKubectl("wait", "aq/" + query.getName(), "--for=condition=Complete", "--timeout=3m")
                .assertSuccess();

        assertThat(extension.getInstallation().runKubectl("get", "aq").assertSuccess())
                .contains("PHASE", "Succeeded");
        assertThat(query.describeResource()).contains("AdaptiveQueryPlan isFinalPlan=true", "ShuffledHashJoin");
    }

    @Test
    void metricsCountQueriesAndLogsNameQueryStageAndTask() {
        AppliedQuery query = extension.applyQuery("sql: SELECT region::INT FROM shops");
        query.awaitFailure("QueryError");

        String metrics = extension
                .getInstallation()
                .runKubectl(
                        "get", "--raw=/api/v1/namespaces/adaptive-query/services/adaptive-query:metrics/proxy/metrics")
                .assertSuccess();
        List<ObjectNode> lines = extension
                .getInstallation()
                .readOperatorLog()
                .lines()
                .map(AppliedQuery::parseYaml)
                .toList();

        assertThat(metrics)
                .containsPattern(
                        "adaptive_query_queries_finished_total\\{namespace=\"e2e\",phase=\"Failed\",reason=\"QueryError\"} [1-9]")
                .containsPattern("adaptive_query_executor_start_seconds_count [1-9]");
        assertThat(lines)
                .anyMatch(line -> line.path("query").asText().equals(query.getName())
                        && line.has("stage")
                        && line.has("task")
                        && line.path("message").asText().contains("source column region"));
    }

    @Test
    void theApiServerAcceptsTheNetworkPolicies() {
        String policies = extension
                .getInstallation()
                .runHelm(
                        "template",
                        "policies",
                        "helm",
                        "--values=scripts/local-values.yaml",
                        "--set=networkPolicy.enabled=true,networkPolicy.storeEgress[0].ports[0].port=9000",
                        "--set=watchedNamespaces={" + Installation.RELEASE + "}",
                        "--show-only=templates/network-policy.yaml")
                .assertSuccess();
        KubernetesClient client = extension.getInstallation().getClient();

        assertThat(client.resourceList(policies).dryRun().create()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "shufle.path=s3://a, shufle",
        "shuffle.store=archive, not one of stores",
        "image.registry=, set image.registry",
        "stores.default.endpoint=minio:9000, /stores/default/endpoint",
        "networkPolicy.enabled=true, storeEgress"
    })
    void invalidChartValuesAreRejected(String setting, String cause) {
        assertThat(extension
                        .getInstallation()
                        .runHelm("template", "helm", "--values=scripts/local-values.yaml", "--set=" + setting)
                        .assertFailure())
                .contains(cause);
    }
}
