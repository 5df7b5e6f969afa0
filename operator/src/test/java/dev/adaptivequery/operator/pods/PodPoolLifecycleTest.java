package dev.adaptivequery.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.operator.rpc.ExecutorStream;
import dev.adaptivequery.protocol.ProtocolVersion;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodPoolLifecycleTest {
    private static final String OOM_KILLED =
            "containerStatuses: [{name: executor, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]";
    private static final String EXITED = "containerStatuses: [{name: executor, state: {terminated: {exitCode: 1}}}]";

    private final PodPoolFixture fixture = new PodPoolFixture();
    private final FakePodApi api = fixture.api;

    @Test
    void aRunningPodHasSixtySecondsToConnect() {
        fixture.startExecutors("1");
        api.setStatus("1", PodPoolFixture.RUNNING);
        fixture.advanceSeconds(60);
        assertThat(fixture.events).isEmpty();

        fixture.advanceSeconds(1);

        assertThat(fixture.events)
                .containsExactly("lost 1: It is running, but did not connect to the operator within 60 s.");
    }

    @Test
    void aNodeThatDoesNotAcknowledgeAPodInThirtySecondsIsAvoided() {
        fixture.startExecutors("1");
        fixture.advanceSeconds(1);
        api.setStatus("1", "phase: Pending");
        fixture.advanceSeconds(30);
        assertThat(fixture.events).noneMatch(event -> event.startsWith("lost"));

        fixture.advanceSeconds(1);
        fixture.startExecutors("2");

        assertThat(fixture.events).contains("lost 1: Its node node-1 did not acknowledge the pod within 30 s.");
        assertThat(api.getPod("2").getSpec().getAffinity().toString()).contains("NotIn", "node-1");
    }

    @Test
    void anExecutorHasTenSecondsToReconnect() {
        fixture.getPool().onStreamClosed(fixture.startConnectedExecutor("1"));
        fixture.advanceSeconds(10);
        fixture.getPool().onStreamClosed(fixture.connectExecutor("1"));
        fixture.advanceSeconds(10);
        assertThat(fixture.events).containsExactly("connected 1");

        fixture.advanceSeconds(1);

        assertThat(fixture.events).endsWith("lost 1: Its connection to the operator was lost.");
    }

    @Test
    void eventsOfAReplacedStreamAreIgnored() {
        ExecutorStream oldStream = fixture.startConnectedExecutor("1");
        fixture.connectExecutor("1");

        fixture.getPool().onStreamClosed(oldStream);
        fixture.getPool().onStreamFailed(oldStream, "No heartbeat.");
        fixture.advanceSeconds(11);

        assertThat(fixture.events).containsExactly("reconnect 1", "connected 1");
    }

    @Test
    void aFailedStreamLosesItsExecutorImmediately() {
        fixture.getPool().onStreamFailed(fixture.startConnectedExecutor("1"), "No heartbeat.");
        fixture.runEventLoop();

        assertThat(fixture.events).containsExactly("exit 1", "lost 1: No heartbeat.");
        assertThat(api.requests).containsExactly("delete 1");
    }

    @Test
    void aTerminatedPodIsReportedOnceAndItsNodeIsNotAvoided() {
        fixture.getPool().onStreamClosed(fixture.startConnectedExecutor("1"));
        api.setStatus("1", OOM_KILLED);
        fixture.advanceSeconds(11);
        assertThat(fixture.events).containsExactly("lost 1: Its pod ran out of memory (OOMKilled).");

        fixture.startExecutors("2");

        assertThat(api.requests).containsExactly("force-delete 1", "create 2");
        assertThat(api.getPod("2").getSpec().getAffinity()).isNull();
    }

    @Test
    void aDeletedPodIsLostWithoutADeleteRequest() {
        fixture.startConnectedExecutor("1");
        api.removePod("1");
        fixture.runEventLoop();

        assertThat(fixture.events).containsExactly("exit 1", "lost 1: Its pod was deleted.");
        assertThat(api.requests).isEmpty();
    }

    @Test
    void drainingWaitsForEachPodAndForcesDeletionAfterFifteenSeconds() {
        fixture.startConnectedExecutor("1");
        fixture.startConnectedExecutor("2");

        CompletableFuture<?> drained = fixture.getPool().stopAllExecutors();
        fixture.runEventLoop();
        api.removePod("1");
        fixture.advanceSeconds(15);
        assertThat(api.requests).containsExactly("delete 1", "delete 2");
        assertThat(drained).isNotDone();

        fixture.advanceSeconds(1);

        assertThat(api.requests).endsWith("force-delete 2");
        assertThat(drained).isDone();
        assertThat(fixture.events).containsExactly("exit 1", "exit 2");
    }

    @Test
    void drainingDeletesThePodsOfAReplacedOperatorAndRetriesAFailedRequest() {
        fixture.getPool();
        addExistingPod("1", PodPoolFixture.RUNNING);
        api.injectError(500, "internal error");

        CompletableFuture<?> drained = fixture.getPool().stopAllExecutors();
        fixture.runEventLoop();
        api.clearError();
        fixture.advanceSeconds(3);

        assertThat(api.requests).containsExactly("delete 1", "delete 1");
        assertThat(drained).isNotDone();
    }

    @Test
    void anUnknownOrStoppedExecutorIsToldToExit() {
        fixture.startExecutors("1");
        fixture.getPool().stopExecutor("1");

        fixture.connectExecutor("1");
        fixture.connectExecutor("9");

        assertThat(fixture.events).containsExactly("exit 1", "exit 9");
    }

    @Test
    void adoptsRunningPodsAndDeletesFailedOnesWithoutAReport() {
        addExistingPod("1", PodPoolFixture.RUNNING);
        addExistingPod("2", OOM_KILLED);

        fixture.connectExecutor("1");

        assertThat(fixture.getPool().listExistingExecutors()).containsExactly(PodPoolFixture.createSpec("1"));
        assertThat(fixture.events).containsExactly("connected 1");
        assertThat(api.requests).containsExactly("force-delete 2");
    }

    @Test
    void adoptsAPodWithTheAnnotationOfRelease010() {
        addExistingPod("1", PodPoolFixture.RUNNING);
        api.getPod("1").getMetadata().getAnnotations().put("adaptivequery.dev/executor", """
                {"id":"1","stage":3,"memoryBytes":1024,"scratchFactor":2,"image":"executor:1"}""");

        assertThat(fixture.getPool().listExistingExecutors())
                .containsExactly(new ExecutorSpec("1", 3, 1024, 2, "executor:1"));
    }

    @Test
    void closingReleasesTheSlotsAndLeavesThePodsToTheNextOperator() {
        fixture.startConnectedExecutor("1");

        fixture.getPool().close();
        fixture.connectExecutor("1");
        fixture.startExecutors("2");
        fixture.advanceSeconds(1);

        assertThat(fixture.events).containsExactly("reconnect 1", "reconnect 1");
        assertThat(api.requests).isEmpty();
        assertThat(fixture.slots.tryAcquireSlot(new ExecutorSlots.Requester("other", "2026-01-01T00:00:01Z", 9), 1, 1))
                .isTrue();
    }

    @Test
    void anAdoptedPodOfAnotherVersionIsDiscardedAndItsExitIsNotALoss() {
        addExistingPod("1", PodPoolFixture.RUNNING);

        fixture.getPool().onVersionMismatch("1", 1);
        api.setStatus("1", EXITED);
        fixture.advanceSeconds(1);

        assertThat(fixture.events).containsExactly("discarded 1");
        assertThat(fixture.failures).isEmpty();
        assertThat(api.requests).containsExactly("force-delete 1");
    }

    @ParameterizedTest
    @CsvSource({"executor:2, Set the chart's executors.image", "executor:latest, Run it again to use executor:2"})
    void aNewPodOfAnotherVersionFailsTheQuery(String image, String expectedFix) {
        fixture.getPool().startExecutor(new ExecutorSpec("1", null, 1 << 30, 1, image));
        fixture.runEventLoop();

        fixture.getPool().onVersionMismatch("1", 1);
        api.setStatus("1", EXITED);
        fixture.advanceSeconds(1);

        assertThat(fixture.events).isEmpty();
        assertThat(fixture.failures).hasSize(1);
        assertThat(fixture.failures.getFirst())
                .hasMessageContainingAll(
                        "image " + image + " has protocol version 1",
                        "operator has version " + ProtocolVersion.CURRENT,
                        expectedFix);
    }

    private void addExistingPod(String executorId, String statusYaml) {
        api.putPod(fixture.podFactory.buildPod(PodPoolFixture.createSpec(executorId), Set.of()));
        api.setStatus(executorId, statusYaml);
    }
}
