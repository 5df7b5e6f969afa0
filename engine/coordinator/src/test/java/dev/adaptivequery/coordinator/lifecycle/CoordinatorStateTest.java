package dev.adaptivequery.coordinator.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.coordinator.log.LogEntries;
import dev.adaptivequery.coordinator.log.LogEntry;
import dev.adaptivequery.types.RedactableText;
import org.junit.jupiter.api.Test;

class CoordinatorStateTest {
    private static final CoordinatorState IDLE = new CoordinatorState.Idle(null);
    private static final LogEntry.Ended FIRST = LogEntries.createFailure("first");
    private static final LogEntry.Ended SECOND = LogEntries.createFailure("second");

    @Test
    void theFirstFailureIsKept() {
        assertThat(IDLE.withFailure(FIRST).withFailure(SECOND)).isEqualTo(new CoordinatorState.Idle(FIRST));
    }

    @Test
    void aPendingEndSurvivesAnOutage() {
        CoordinatorState waiting = IDLE.withFailure(FIRST).withOutage(10, RedactableText.ofSafe("timeout"));

        assertThat(waiting.findPendingEnd()).contains(FIRST);
        assertThat(waiting.withoutOutage()).isEqualTo(new CoordinatorState.Idle(FIRST));
    }

    @Test
    void aRepeatedErrorKeepsTheStartOfTheOutage() {
        CoordinatorState state = IDLE.withOutage(10, RedactableText.ofSafe("timeout"))
                .withFailure(FIRST)
                .withOutage(20, RedactableText.ofSafe("throttled"));

        assertThat(state)
                .isEqualTo(new CoordinatorState.WaitingForStorage(
                        new StorageOutage(10, RedactableText.ofSafe("throttled")), FIRST));
    }

    @Test
    void clearingThePendingEndKeepsTheOutage() {
        CoordinatorState waiting = IDLE.withOutage(10, RedactableText.ofSafe("timeout"));

        assertThat(waiting.withFailure(FIRST).withPendingEnd(null)).isEqualTo(waiting);
    }

    @Test
    void terminatingIsFinal() {
        CoordinatorState terminating = new CoordinatorState.Terminating();

        assertThat(terminating
                        .withFailure(FIRST)
                        .withOutage(10, RedactableText.ofSafe("timeout"))
                        .withoutOutage())
                .isEqualTo(terminating);
    }
}
