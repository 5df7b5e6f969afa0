package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.Bucket;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import dev.adaptivequery.e2e.harness.RequestPatterns;
import dev.adaptivequery.e2e.harness.StoreProxy.FaultRule;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.Serialization;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OperatorFaultTest {
    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    @Test
    void executorsReconnectAndNoCommittedStageRunsAgain() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery("executors: {max: 1}");
        join.awaitHits(1);
        String pod = query.awaitOnlyPod().getMetadata().getName();
        List<String> scans = extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD);
        FaultRule lastStage = extension.getProxy().holdAll(RequestPatterns.RESULT_UPLOAD);

        extension.getInstallation().killOperator();
        join.close();

        lastStage.awaitHits(1);
        assertThat(query.listPods()).extracting("metadata.name").containsExactly(pod);
        lastStage.close();
        query.awaitCorrectResult();
        assertThat(extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD))
                .isEqualTo(scans);
    }

    @Test
    void aRestartedOperatorIsScheduledOnAFullCluster() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery("executors: {max: 1}");
        join.awaitHits(1);
        String image = query.awaitOnlyPod().getSpec().getContainers().getFirst().getImage();
        KubernetesClient client = extension.getInstallation().getClient();
        try {
            client.resource(createFillerPod(
                            "filling", image, getAvailableCpu(client).toPlainString()))
                    .create();
            client.resource(createFillerPod("waiting", image, "250m")).create();

            extension.getInstallation().killOperator();
            join.close();

            query.awaitCorrectResult();
            assertThat(client.v1().events().inNamespace("default").list().getItems())
                    .anyMatch(event -> "FailedScheduling".equals(event.getReason()));
        } finally {
            client.pods().inNamespace("default").withLabel("ballast").delete();
        }
    }

    private static BigDecimal getAvailableCpu(KubernetesClient client) {
        NodeStatus node = client.nodes().list().getItems().getFirst().getStatus();
        return client.pods().inAnyNamespace().withField("status.phase", "Running").list().getItems().stream()
                .map(pod ->
                        pod.getSpec().getContainers().getFirst().getResources().getRequests())
                .map(requests -> requests.getOrDefault("cpu", new Quantity("0")).getNumericalAmount())
                .reduce(node.getAllocatable().get("cpu").getNumericalAmount(), BigDecimal::subtract);
    }

    private static Pod createFillerPod(String name, String image, String cpu) {
        return Serialization.unmarshal("""
                metadata: {name: %s, namespace: default, labels: {ballast: "true"}}
                spec:
                  terminationGracePeriodSeconds: 0
                  containers:
                    - {name: idle, image: "%s", imagePullPolicy: Never, command: [sleep, "600"], resources: {requests: {cpu: "%s"}}}
                """.formatted(name, image, cpu), Pod.class);
    }

    @Test
    void queriesResumeFromPlanningCommitAndCleanup() {
        List<AppliedQuery> queries = new ArrayList<>();
        List<FaultRule> rules = new ArrayList<>();
        for (String point : List.of(RequestPatterns.CLEANUP, RequestPatterns.PUBLISH, RequestPatterns.PLANNING)) {
            FaultRule rule = extension.getProxy().holdAll(point);
            queries.add(extension.applyQuery("executors: {max: 1}"));
            rule.awaitHits(1);
            rules.add(rule);
        }
        assertThat(queries.get(1).listOutputKeys()).doesNotContain("_SUCCESS");

        extension.getInstallation().killOperator();
        rules.forEach(FaultRule::dropRequests);

        queries.forEach(AppliedQuery::awaitCorrectResult);
    }

    @Test
    void anUpgradeLeavesAQueryOnTheImageThatItBeganWith() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery("executors: {max: 1}");
        join.awaitHits(1);

        extension.getInstallation().configureChart("executors.image=localhost/a-later-release:2");
        extension.getContainers().killContainer(query.awaitOnlyPod());
        join.close();

        query.awaitCorrectResult();
    }

    @Test
    void aFinishedQueryIsNotRunAgainEvenWithoutItsLog() {
        AppliedQuery finished = extension.applyQuery();
        AdaptiveQueryStatus status = finished.awaitCorrectResult();
        Bucket shuffle = extension.getInstallation().getShuffleBucket();
        shuffle.store().deletePrefix(shuffle.getLocation(finished.getShufflePrefix()));

        extension.getInstallation().killOperator();
        extension.applyQuery().awaitCorrectResult();

        assertThat(shuffle.listKeys(finished.getShufflePrefix())).isEmpty();
        assertThat(finished.getStatus().completionTime()).isEqualTo(status.completionTime());
    }

    @Test
    void aResumedOldOperatorIsFencedByTheLog() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery("executors: {max: 1}");
        join.awaitHits(1);
        Pod old = extension.getInstallation().awaitOperatorPod();
        extension.getContainers().pauseContainer(old);
        try {
            // Without this label the pod leaves the Deployment and the Service, and the Deployment replaces it.
            extension
                    .getInstallation()
                    .runKubectl(
                            "label",
                            "--namespace=" + Installation.RELEASE,
                            "pod/" + old.getMetadata().getName(),
                            "app.kubernetes.io/component-")
                    .assertSuccess();
            FaultRule lastStage = extension.getProxy().holdAll(RequestPatterns.RESULT_UPLOAD);
            join.close();
            lastStage.awaitHits(1);

            extension.getContainers().resumeContainer(old);
            lastStage.close();

            query.awaitCorrectResult();
        } finally {
            extension
                    .getInstallation()
                    .getClient()
                    .resource(old)
                    .withGracePeriod(1)
                    .delete();
            await().until(() ->
                    extension.getInstallation().getClient().resource(old).get() == null);
        }
        assertThat(query.getStatus().phase()).isEqualTo(Phase.Succeeded);
        query.assertCorrectOutput();
    }
}
