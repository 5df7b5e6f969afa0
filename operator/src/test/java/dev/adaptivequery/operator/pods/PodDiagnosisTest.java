package dev.adaptivequery.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodDiagnosisTest {
    private static final String RUNNING = "{name: executor, state: {running: {}}}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exitCode: 137, reason: OOMKilled           | OutOfMemory  | out of memory
            exitCode: 3, reason: Error                 | OutOfMemory  | out of memory
            exitCode: 137, reason: Error               | ExecutorLost | code 137
            exitCode: 1, message: Unrecognized option  | ExecutorLost | Unrecognized option
            """)
    void executorTerminationIsAFailureWhileASidecarRuns(String terminatedState, FailureReason reason, String message) {
        Pod pod = createPod("phase: Running, containerStatuses: [{name: mesh, state: {running: {}}}, "
                + "{name: executor, state: {terminated: {" + terminatedState + "}}}]");

        QueryFailure failure = PodDiagnosis.findFailure(pod).orElseThrow();

        assertThat(failure.getReason()).isEqualTo(reason);
        assertThat(failure).hasMessageContaining(message);
        assertThat(PodDiagnosis.isTerminated(pod)).isTrue();
    }

    @Test
    void sidecarTerminationIsNotAFailure() {
        Pod pod = createPod("containerStatuses: [{name: mesh, state: {terminated: {exitCode: 1}}}, " + RUNNING + "]");

        assertThat(PodDiagnosis.findFailure(pod)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Usage of EmptyDir volume "scratch" exceeds the limit "1Gi".                | OutOfScratch
            Pod ephemeral local storage usage exceeds the total limit of containers    | OutOfScratch
            The node was low on resource: memory.                                      | ExecutorLost
            """)
    void onlyAnEvictionForItsOwnScratchIsOutOfScratch(String message, FailureReason reason) {
        Pod pod = createPod("phase: Failed, reason: Evicted, message: '" + message + "'");

        assertThat(PodDiagnosis.findFailure(pod).map(QueryFailure::getReason)).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0/3 nodes are available: 3 Insufficient cpu.          | true
            0/3 nodes are available: 3 had untolerated taints.    | false
            """)
    void onlyInsufficientResourcesAwaitCapacity(String message, boolean awaitsCapacity) {
        Pod pod = createPod("conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: '"
                + message + "'}]");

        assertThat(PodDiagnosis.findPendingReason(pod, Duration.ZERO))
                .contains(new PendingReason("Unschedulable", message, awaitsCapacity));
    }

    @Test
    void containerCreationIsReportedOnlyWhenSlow() {
        Pod pod = createPod("containerStatuses: [{name: executor, state: {waiting: {reason: ContainerCreating}}}]");

        assertThat(PodDiagnosis.findPendingReason(pod, Duration.ofSeconds(2))).isEmpty();
        assertThat(PodDiagnosis.findPendingReason(pod, Duration.ofSeconds(20)).map(PendingReason::reason))
                .contains("ContainerCreating");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exceeded quota: pods, requested: pods=1                | QuotaExceeded | true
            violates PodSecurity "restricted:latest": privileged   | PodSecurity   | false
            no PriorityClass with name urgent was found            | PodRefused    | false
            """)
    void classifiesRejections(String cause, String reason, boolean awaitsCapacity) {
        assertThat(PodDiagnosis.parseRejection("pods \"q-1\" is forbidden: " + cause))
                .isEqualTo(new PendingReason(reason, cause, awaitsCapacity));
    }

    private static Pod createPod(String status) {
        return new KubernetesSerialization()
                .unmarshal("metadata: {name: q-1}\nspec: {nodeName: one}\nstatus: {" + status + "}", Pod.class);
    }
}
