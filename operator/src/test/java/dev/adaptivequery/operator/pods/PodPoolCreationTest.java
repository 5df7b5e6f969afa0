package dev.adaptivequery.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodPoolCreationTest {
    private static final String IMAGE_PULL_ERROR =
            "startTime: '2026-01-01T00:00:00Z', containerStatuses: [{name: executor, state: {waiting: {reason: ErrImagePull, message: not found}}}]";

    private final PodPoolFixture fixture = new PodPoolFixture();
    private final FakePodApi api = fixture.api;

    @Test
    void createsOneSecretAndThenThePodsInRequestOrder() {
        fixture.startExecutors("1", "2");
        fixture.advanceSeconds(3);
        fixture.connectExecutor("2");

        assertThat(api.requests).containsExactly("create secret", "create 1", "create 2");
        assertThat(fixture.events).containsExactly("started in 3 s", "connected 2");
    }

    @Test
    void createsNoPodForAnExecutorThatIsStoppedFirst() {
        fixture.getPool().startExecutor(PodPoolFixture.createSpec("1"));
        fixture.getPool().stopExecutor("1");
        fixture.advanceSeconds(1);

        assertThat(api.requests).isEmpty();
    }

    @Test
    void aThirdPodWaitsUntilOneOfTheTwoSlotsIsReleased() {
        fixture.startExecutors("1", "2", "3");
        fixture.getPool().stopExecutor("1");
        fixture.advanceSeconds(6);
        assertThat(api.requests).containsExactly("create secret", "create 1", "create 2", "delete 1");
        assertThat(fixture.events).containsExactly("pending: ExecutorLimit");

        api.removePod("1");
        fixture.advanceSeconds(1);

        assertThat(api.requests).endsWith("create 3");
        assertThat(fixture.events).endsWith("not pending");
        assertThat(fixture.failures).isEmpty();
    }

    @Test
    void aQuotaRejectionIsRetriedOncePerSecondBeyondTheStartDeadline() {
        api.injectError(403, "exceeded quota: pods");
        fixture.startExecutors("1", "2");
        fixture.advanceSeconds(7);
        assertThat(api.requests).filteredOn("create 1"::equals).hasSize(8);
        assertThat(api.requests).doesNotContain("create 2");

        api.clearError();
        fixture.advanceSeconds(1);

        assertThat(api.requests).endsWith("create 1", "create 2");
        assertThat(fixture.events).containsExactly("pending: QuotaExceeded", "not pending");
        assertThat(fixture.failures).isEmpty();
    }

    @Test
    void aQueryHoldsNoSlotDuringItsBackoff() {
        api.injectError(403, "exceeded quota: pods");
        fixture.startExecutors("1", "2");

        ExecutorSlots.Requester newerQuery = new ExecutorSlots.Requester("other", "2026-01-01T00:00:01Z", 9);
        assertThat(fixture.slots.tryAcquireSlot(newerQuery, 1, 1)).isTrue();
    }

    @Test
    void anInvalidPodFailsTheQueryImmediately() {
        api.injectError(422, "invalid label");
        fixture.startExecutors("1");

        assertThat(fixture.failures).singleElement().satisfies(failure -> {
            assertThat(failure.getReason()).isEqualTo(FailureReason.InvalidSpec);
            assertThat(failure).hasMessage("spec.executors: invalid label");
        });
    }

    @Test
    void aPodThatIsBlockedForMoreThanFiveSecondsFailsTheQuery() {
        fixture.startExecutors("1");
        api.setStatus("1", IMAGE_PULL_ERROR);
        fixture.advanceSeconds(5);
        assertThat(fixture.events).containsExactly("pending: ErrImagePull");
        assertThat(fixture.failures).isEmpty();

        fixture.advanceSeconds(1);

        assertThat(fixture.failures)
                .extracting(QueryFailure::getMessage)
                .containsExactly("No executor could start in 5 s (ErrImagePull): not found");
    }

    @ParameterizedTest
    @CsvSource({"1, false", "2, true"})
    void aBlockedPodFailsTheQueryOnlyIfItIsLargerThanTheConnectedExecutor(
            long memoryGibibytes, boolean failureExpected) {
        fixture.startConnectedExecutor("1");
        fixture.getPool().startExecutor(new ExecutorSpec("2", null, memoryGibibytes << 30, 1, PodPoolFixture.IMAGE));
        fixture.runEventLoop();
        api.setStatus("2", IMAGE_PULL_ERROR);
        fixture.advanceSeconds(6);

        assertThat(fixture.failures).hasSize(failureExpected ? 1 : 0);
    }

    @Test
    void aPodWhoseCreateRequestFailedButTookEffectIsStillDeleted() {
        api.injectError(504, "timeout");
        fixture.startExecutors("1");
        api.clearError();

        fixture.getPool().stopExecutor("1");
        api.putPod(fixture.podFactory.buildPod(PodPoolFixture.createSpec("1"), Set.of()));
        fixture.runEventLoop();

        assertThat(api.requests).containsExactly("create secret", "create 1", "delete 1");
    }
}
