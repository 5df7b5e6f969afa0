package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.Cluster;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.RequestPatterns;
import dev.adaptivequery.e2e.harness.StoreProxy.FaultRule;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecutorFaultTest {
    private static final String ONE_EXECUTOR = "executors: {max: 1}";

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    @ParameterizedTest
    @CsvSource({"killed, code 137", "deleted, was deleted", "evicted, was evicted", "paused, no heartbeat"})
    void onlyTheRunningTasksRunAgain(String fault, String cause) {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery(ONE_EXECUTOR);
        join.awaitHits(1);
        Pod pod = query.awaitOnlyPod();
        List<String> scans = extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD);

        KubernetesClient client = extension.getInstallation().getClient();
        switch (fault) {
            case "killed" -> extension.getContainers().killContainer(pod);
            case "deleted" -> client.resource(pod).delete();
            case "evicted" -> assertThat(client.pods().resource(pod).evict()).isTrue();
            default -> extension.getContainers().pauseContainer(pod);
        }

        assertThat(query.awaitEvent("ExecutorLost")).contains(pod.getMetadata().getName(), cause);
        join.close();
        StageStatus joinStage = query.awaitCorrectResult().stages().get(2);
        assertThat(joinStage.retries()).isBetween(1, 2);
        assertThat(joinStage.lastError()).contains(cause);
        assertThat(extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD))
                .isEqualTo(scans);
    }

    @Test
    @Tag("waits")
    void aLostNodeIsNoticedBeforeKubernetesDoes() {
        Cluster cluster = extension.getInstallation().getCluster();
        assumeTrue(cluster.canAddNodes());
        String home = extension.getInstallation().awaitOperatorPod().getSpec().getNodeName();
        String node = cluster.startNode();
        try {
            extension.getInstallation().runKubectl("cordon", home).assertSuccess();
            FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
            AppliedQuery query = extension.applyQuery(ONE_EXECUTOR);
            join.awaitHits(1);
            extension.getInstallation().runKubectl("uncordon", home).assertSuccess();

            cluster.killNode(node);
            join.close();

            assertThat(query.awaitEvent("ExecutorLost")).contains("no heartbeat");
            assertThat(AppliedQuery.countRetries(query.awaitCorrectResult())).isBetween(1, 2);
            assertThat(query.listEvents()).filteredOn("reason", "ExecutorLost").hasSize(1);
        } finally {
            extension.getInstallation().runKubectl("uncordon", home).assertSuccess();
            cluster.killNode(node);
            extension.getInstallation().runKubectl("delete", "node", node).assertSuccess();
        }
    }

    @Test
    void aStragglerGetsASpeculativeAttemptThatSucceeds() {
        FaultRule straggler = extension.getProxy().holdFirst(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery();

        AdaptiveQueryStatus status = query.awaitCorrectResult();

        assertThat(straggler.getHitCount()).isOne();
        assertThat(status.stages().get(2).retries()).isOne();
    }

    @Test
    void attemptsAreBounded() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery(ONE_EXECUTOR, "maxTaskAttempts: 1");
        join.awaitHits(1);

        extension.getContainers().killContainer(query.awaitOnlyPod());

        assertThat(query.awaitFailure("ExecutorLost")).contains("code 137");
    }

    /** DuckDB builds this string without regard to its memory limit, so it is the kernel that ends the pod. */
    @Test
    void aPodThatIsOomKilledIsFollowedByALargerOne() {
        AppliedQuery query = extension.applyQuery(
                "sql: SELECT length(repeat(region, 70000000)) AS size FROM shops WHERE shop = 1",
                "executors: {max: 1, memory: 512Mi, maxMemory: 4Gi}");

        AdaptiveQueryStatus status = query.awaitCorrectResult();

        assertThat(status.decisions()).anyMatch(decision -> decision.message().contains("ran out of memory"));
        assertThat(query.awaitEvent("OutOfMemory")).contains("OOMKilled");
    }

    @Test
    void memoryStopsGrowingAtMaxMemory() {
        AppliedQuery query = extension.applyQuery(
                "sql: SELECT length(repeat(region, 70000000)) AS size FROM shops WHERE shop = 1",
                "executors: {max: 1, memory: 512Mi, maxMemory: 512Mi}");

        assertThat(query.awaitFailure("OutOfMemory")).contains("executors.maxMemory");
    }

    @Test
    void aPodThatFillsItsScratchIsFollowedByOneWithMore() {
        FaultRule upload = extension.getProxy().holdAll(RequestPatterns.RESULT_UPLOAD);
        AppliedQuery query = extension.applyQuery(
                "sql: SELECT id, md5(id::VARCHAR) AS digest FROM sales",
                "maxPartitionBytes: 128Mi",
                "output: {format: csv}",
                "executors: {max: 1, scratchSize: 2Mi, maxMemory: 8Gi}");

        assertThat(query.awaitEvent("OutOfScratch")).contains("Evicted");
        upload.close();

        assertThat(query.awaitCorrectResult().decisions())
                .anyMatch(decision -> decision.message().contains("ran out of scratch space"));
    }

    @Test
    void aBroadcastThatExhaustsScratchSpaceBecomesAShuffle() {
        FaultRule upload = extension.getProxy().holdAll(RequestPatterns.RESULT_UPLOAD);
        AppliedQuery query = extension.applyQuery(
                "sql: SELECT /*+ BROADCAST(shops) */ id, md5(id || region) AS digest FROM sales JOIN shops USING (shop)",
                "maxPartitionBytes: 128Mi",
                "shufflePartitions: 1",
                "output: {format: csv}",
                "executors: {max: 1, scratchSize: 2Mi, maxMemory: 8Gi}");

        query.awaitEvent("OutOfScratch");
        upload.close();

        AdaptiveQueryStatus status = query.awaitCorrectResult();
        assertThat(status.decisions()).anyMatch(decision -> decision.message().contains("instead of broadcasting"));
        assertThat(status.stages()).hasSizeGreaterThan(1);
    }
}
