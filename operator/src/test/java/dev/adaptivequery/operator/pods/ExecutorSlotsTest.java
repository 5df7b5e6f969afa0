package dev.adaptivequery.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.operator.pods.ExecutorSlots.Requester;
import org.junit.jupiter.api.Test;

class ExecutorSlotsTest {
    private static final Requester OLDEST = new Requester("a", "2026-01-01T00:00:01Z", 3);
    private static final Requester OLDER = new Requester("b", "2026-01-01T00:00:02Z", 1);
    private static final Requester NEWEST = new Requester("c", "2026-01-01T00:00:02Z", 2);

    @Test
    void aReleasedSlotIsReservedForTheOldestRequester() {
        ExecutorSlots slots = new ExecutorSlots(1, _ -> 0);
        assertThat(slots.tryAcquireSlot(OLDEST, 0, 1)).isTrue();
        assertThat(slots.tryAcquireSlot(NEWEST, 0, 1)).isFalse();
        assertThat(slots.tryAcquireSlot(OLDER, 0, 1)).isFalse();

        slots.releaseSlots(OLDEST);

        assertThat(slots.tryAcquireSlot(NEWEST, 0, 1)).isFalse();
        assertThat(slots.tryAcquireSlot(OLDER, 0, 1)).isTrue();
    }

    @Test
    void newerQueriesGetSlotsThatOlderOnesDoNotRequest() {
        ExecutorSlots slots = new ExecutorSlots(3, _ -> 0);
        assertThat(slots.tryAcquireSlot(OLDEST, 0, 2)).isTrue();

        assertThat(slots.tryAcquireSlot(NEWEST, 0, 5)).isTrue();
        assertThat(slots.tryAcquireSlot(NEWEST, 1, 4)).isFalse();
    }

    @Test
    void podsOfQueriesThatAreNotResumedYetCount() {
        ExecutorSlots slots = new ExecutorSlots(2, known -> known.contains("c") ? 0 : 2);

        assertThat(slots.tryAcquireSlot(OLDEST, 0, 1)).isFalse();
        slots.tryAcquireSlot(NEWEST, 1, 0);
        assertThat(slots.tryAcquireSlot(OLDEST, 0, 1)).isTrue();
    }

    @Test
    void zeroIsNoLimit() {
        assertThat(new ExecutorSlots(0, _ -> 0).tryAcquireSlot(NEWEST, 5_000, 1))
                .isTrue();
    }
}
