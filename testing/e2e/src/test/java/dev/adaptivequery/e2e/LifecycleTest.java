package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import dev.adaptivequery.e2e.harness.RequestPatterns;
import dev.adaptivequery.e2e.harness.StoreProxy.Fault;
import dev.adaptivequery.e2e.harness.StoreProxy.FaultRule;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest {
    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    @Test
    void suspensionFreesThePodsAndKeepsFinishedStages() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery();
        join.awaitHits(1);
        List<String> scans = extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD);

        query.patchSpec("suspend: true").assertSuccess();
        assertThat(query.awaitStatus(status -> status.phase() == Phase.Suspended)
                        .observedGeneration())
                .isEqualTo(2);
        await().until(() -> query.listPods().isEmpty());
        join.dropRequests();
        query.patchSpec("suspend: false").assertSuccess();

        query.awaitCorrectResult();
        assertThat(extension.getProxy().listRequests(RequestPatterns.SCAN_UPLOAD))
                .isEqualTo(scans);
    }

    @Test
    void onlyRuntimeSettingsAreMutable() {
        AppliedQuery query = extension.applyQuery("suspend: true");
        query.awaitStatus(status -> status.phase() == Phase.Suspended);

        Stream.of("sql: SELECT 1", "output: {path: elsewhere/}", "executors: {memory: 2Gi}", "timeZone: Europe/Paris")
                .forEach(change ->
                        assertThat(query.patchSpec(change).assertFailure()).contains("cannot"));
        query.patchSpec("{executors: {max: 1}, activeDeadlineSeconds: 900, ttlSecondsAfterFinished: 900}")
                .assertSuccess();

        assertThat(query.listPods()).isEmpty();
        query.patchSpec("suspend: false").assertSuccess();
        query.awaitCorrectResult();
    }

    @Test
    void aDeadlineSetWhileRunningFailsTheQueryWhichThenExpires() {
        FaultRule join = extension.getProxy().holdAll(RequestPatterns.JOIN_UPLOAD);
        AppliedQuery query = extension.applyQuery();
        join.awaitHits(1);

        query.patchSpec("activeDeadlineSeconds: 1").assertSuccess();
        assertThat(query.awaitFailure("DeadlineExceeded")).contains("activeDeadlineSeconds");

        query.patchSpec("ttlSecondsAfterFinished: 0").assertSuccess();
        query.awaitDeletion();
    }

    @Test
    void expiryDeletesTheHistoryButNotTheResult() {
        AppliedQuery query = extension.applyQuery("ttlSecondsAfterFinished: 3");
        query.awaitSuccess();

        query.awaitDeletion();

        assertThat(extension.getInstallation().getShuffleBucket().listKeys(query.getShufflePrefix()))
                .isEmpty();
        query.assertCorrectOutput();
    }

    @Test
    void deletionInMidQueryLeavesNothingEvenOnceTheSecretIsGone() {
        FaultRule lastStage =
                extension.getProxy().injectFault(Fault.HOLD, RequestPatterns.RESULT_UPLOAD, number -> number > 0);
        AppliedQuery query = extension.applyQuery();
        lastStage.awaitHits(1);
        extension
                .getInstallation()
                .runKubectl("delete", "secret", Installation.STORE_SECRET)
                .assertSuccess();

        query.delete();
        query.awaitDeletion();

        assertThat(extension.getInstallation().getShuffleBucket().listKeys(query.getShufflePrefix()))
                .isEmpty();
        assertThat(query.listOutputKeys()).isEmpty();
        await().until(() -> extension
                .getInstallation()
                .runKubectl(
                        "get", "secrets", "--output=name", "--selector=adaptivequery.dev/query-uid=" + query.getUid())
                .assertSuccess()
                .isEmpty());
    }

    @Test
    void deletionWithoutCredentialsReportsTheRemainingPrefix() {
        AppliedQuery query = extension.applyQuery();
        query.awaitCorrectResult();
        extension
                .getInstallation()
                .runKubectl("delete", "secret", Installation.STORE_SECRET)
                .assertSuccess();

        query.delete();
        query.awaitDeletion();

        assertThat(query.awaitEvent("CleanUpFailed")).contains(query.getShufflePrefix());
    }

    @ParameterizedTest
    @ValueSource(strings = {"suspend: true", "activeDeadlineSeconds: 1", "delete"})
    void aCommitThatHasBegunFinishes(String interruption) {
        FaultRule publish = extension.getProxy().injectFault(Fault.HOLD, RequestPatterns.PUBLISH, number -> number > 0);
        AppliedQuery query = extension.applyQuery();
        publish.awaitHits(1);

        if (interruption.equals("delete")) {
            query.delete();
            await().during(Duration.ofSeconds(1)).until(query::exists);
            publish.close();
            query.awaitDeletion();
            query.assertCorrectOutput();
        } else {
            query.patchSpec(interruption).assertSuccess();
            query.awaitStatus(status -> status.observedGeneration() == 2);
            publish.close();
            query.awaitCorrectResult();
        }
    }

    @Test
    void concurrentDeletionsAllComplete() {
        List<AppliedQuery> queries = IntStream.range(0, 12)
                .mapToObj(i -> extension.applyQuery("suspend: " + (i % 4 > 0)))
                .toList();

        extension
                .getInstallation()
                .runKubectl("delete", "aq", "--all", "--timeout=2m")
                .assertSuccess();

        for (AppliedQuery query : queries) {
            query.awaitDeletion();
            assertThat(extension.getInstallation().getShuffleBucket().listKeys(query.getShufflePrefix()))
                    .isEmpty();
        }
    }

    @Test
    void theLongestNameRuns() {
        String name = ("a".repeat(35) + ".").repeat(7) + "z";

        AppliedQuery.applyManifest(
                        extension.getInstallation(), AppliedQuery.buildManifest(Installation.NAMESPACE, name))
                .awaitCorrectResult();
    }

    @Test
    void theStatusOfAHugePlanAndPreviewStaysSmall() {
        String sql = IntStream.range(0, 20)
                .mapToObj(i -> "SELECT shop, repeat('<', 900) || '%s' AS note FROM shops WHERE shop %% 20 = %d"
                        .formatted("x".repeat(9_000), i))
                .collect(Collectors.joining(" UNION ALL "));
        AppliedQuery query = extension.applyQuery("sql: " + sql, "output: {previewRows: 100}");

        AdaptiveQueryStatus status = query.awaitCorrectResult();

        assertThat(status.result().preview()).isNotEmpty();
        assertThat(extension
                        .getInstallation()
                        .runKubectl("get", "aq", query.getName(), "--output=jsonpath={.status}")
                        .assertSuccess())
                .hasSizeLessThan(256 << 10);
    }
}
