package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.QueryCondition;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import dev.adaptivequery.e2e.harness.RequestPatterns;
import dev.adaptivequery.e2e.harness.StoreProxy.FaultRule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodStartTest {
    private static final String BLOCKED = "ExecutorsBlocked";
    private static final String SHORT_DEADLINE = "executors.startDeadlineSeconds=5";
    private static final String MAX_TOTAL_TWO = "executors.maxTotal=2";

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @Test
    void aMissingImageShowsAndThenFailsTheQuery() {
        extension.getInstallation().configureChart(SHORT_DEADLINE, "executors.image=localhost/no-such-image:1");
        AppliedQuery query = extension.applyQuery();

        assertThat(query.awaitCondition(BLOCKED).message()).contains("localhost/no-such-image:1");
        assertThat(query.awaitFailure("ExecutorLost")).contains("localhost/no-such-image:1");
    }

    @Test
    void anExecutorThatCannotRunIsNotRestartedForEver() {
        // Without its argument, the operator's own image exits at once.
        extension
                .getInstallation()
                .configureChart(
                        "executors.image=localhost/adaptive-query-operator:" + System.getProperty("e2e.version"));
        AppliedQuery query = extension.applyQuery("maxTaskAttempts: 2");

        assertThat(query.awaitFailure("ExecutorLost")).contains("exited with code 1");
        assertThat(query.listEvents()).filteredOn("reason", "ExecutorLost").hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeSelector: {disk: tape}   | Unschedulable | selector
            priorityClassName: urgent    | PodRefused    | urgent
            """)
    void aPodThatCannotStartReportsItsReasonAndThenFailsTheQuery(String option, String reason, String cause) {
        extension.getInstallation().configureChart(SHORT_DEADLINE, MAX_TOTAL_TWO);
        AppliedQuery query = extension.applyQuery("executors: {pod: {" + option + "}}");

        QueryCondition blocked = query.awaitCondition(BLOCKED);

        assertThat(blocked.reason()).isEqualTo(reason);
        assertThat(blocked.message()).contains(cause);
        assertThat(query.awaitFailure("ExecutorLost")).contains(cause);
    }

    @Test
    @Tag("waits")
    void quotaWaitsPastTheDeadlineAndTheQueryRunsOnThePodThatItGets() {
        extension.getInstallation().configureChart(SHORT_DEADLINE, MAX_TOTAL_TWO);
        setQuota(0);
        AppliedQuery query = extension.applyQuery("executors: {reuse: false}", "maxTaskAttempts: 1");

        assertThat(query.awaitCondition(BLOCKED).reason()).isEqualTo("QuotaExceeded");
        await().during(Duration.ofSeconds(7))
                .until(() -> query.getStatus().message().contains("exceeded quota"));
        setQuota(1);

        AdaptiveQueryStatus status = query.awaitCorrectResult();
        assertThat(AppliedQuery.countRetries(status)).isZero();
        assertThat(AppliedQuery.findCondition(status, BLOCKED)).isEmpty();
    }

    @Test
    void theLimitAcrossQueriesServesTheOldestFirst() {
        extension.getInstallation().configureChart(SHORT_DEADLINE, MAX_TOTAL_TWO);
        FaultRule planning = extension.getProxy().holdAll(RequestPatterns.PLANNING);
        List<AppliedQuery> queries = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            AppliedQuery query = extension.applyQueryIn(
                    i % 2 == 0 ? Installation.NAMESPACE : Installation.OTHER_NAMESPACE, "executors: {max: 1}");
            queries.add(query);
            if (i < 2) {
                query.awaitOnlyPod();
            } else {
                assertThat(query.awaitCondition(BLOCKED).reason()).isEqualTo("ExecutorLimit");
            }
        }

        queries.remove(0).delete();

        queries.get(1).awaitOnlyPod();
        assertThat(queries.get(2).listPods()).isEmpty();
        planning.close();
        queries.forEach(AppliedQuery::awaitCorrectResult);
    }

    private void setQuota(int pods) {
        extension
                .getInstallation()
                .applyManifest(AppliedQuery.parseYaml(
                        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: pods}, spec: {hard: {pods: %d}}}"
                                .formatted(pods)))
                .assertSuccess();
        extension
                .getInstallation()
                .runKubectl("wait", "resourcequota/pods", "--for=jsonpath={.status.hard.pods}=" + pods)
                .assertSuccess();
    }
}
