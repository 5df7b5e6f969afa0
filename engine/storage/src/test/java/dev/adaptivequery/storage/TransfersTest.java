package dev.adaptivequery.storage;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TransfersTest {
    private static final List<Integer> ITEMS = IntStream.range(0, 1000).boxed().toList();

    @Test
    void returnsResultsInInputOrder() {
        CountDownLatch lastStarted = new CountDownLatch(1);

        List<Integer> results = Transfers.mapInParallel(ITEMS, item -> {
            if (item == 0) {
                awaitUninterruptibly(lastStarted);
            } else if (item == ITEMS.size() - 1) {
                lastStarted.countDown();
            }
            return item;
        });

        assertThat(results).isEqualTo(ITEMS);
    }

    @Test
    void waitsForRunningCallsBeforeThrowing() {
        CountDownLatch otherStarted = new CountDownLatch(1);
        AtomicInteger startedCount = new AtomicInteger();
        AtomicInteger finishedCount = new AtomicInteger();

        assertThatIllegalStateException()
                .isThrownBy(() -> Transfers.runInParallel(ITEMS, item -> {
                    if (item == 0) {
                        awaitUninterruptibly(otherStarted);
                        throw new IllegalStateException("failed");
                    }
                    startedCount.incrementAndGet();
                    otherStarted.countDown();
                    sleepUninterruptibly(Duration.ofMillis(100));
                    finishedCount.incrementAndGet();
                }));

        assertThat(finishedCount).hasValue(startedCount.get());
        assertThat(startedCount).hasValueBetween(1, ITEMS.size() / 2);
    }
}
