package dev.adaptivequery.operator.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class StatusWriterTest {
    private final BlockingQueue<Runnable> backgroundTasks = new LinkedBlockingQueue<>();
    private final List<Phase> written = new ArrayList<>();

    @Test
    void anUnchangedStatusIsNotWritten() {
        StatusWriter writer = new StatusWriter(
                createStatus(Phase.Running), (_, status) -> recordWrite(status), Duration.ZERO, backgroundTasks::add);

        writer.submitStatus(createStatus(Phase.Running));

        assertThat(backgroundTasks).isEmpty();
        assertThat(writer.flush()).isDone();
    }

    @Test
    void aFinalStatusReplacesPendingOnesAndIsNotThrottled() throws InterruptedException {
        StatusWriter writer =
                new StatusWriter(null, (_, status) -> recordWrite(status), Duration.ofDays(1), backgroundTasks::add);
        writer.submitStatus(createStatus(Phase.Planning));
        backgroundTasks.take().run();
        writer.submitStatus(createStatus(Phase.Running));
        assertThat(backgroundTasks).isEmpty();

        writer.submitStatus(createStatus(Phase.Succeeded));
        assertThat(writer.flush()).isNotDone();
        backgroundTasks.take().run();

        assertThat(written).containsExactly(Phase.Planning, Phase.Succeeded);
        assertThat(writer.flush()).isDone();
    }

    @Test
    void aFailedWriteIsRetried() throws InterruptedException {
        AtomicInteger remainingFailures = new AtomicInteger(2);
        StatusWriter writer = new StatusWriter(
                null,
                (_, status) -> {
                    if (remainingFailures.getAndDecrement() > 0) {
                        throw new IllegalStateException("the API server is unavailable");
                    }
                    recordWrite(status);
                },
                Duration.ZERO,
                backgroundTasks::add);

        writer.submitStatus(createStatus(Phase.Failed));
        while (!writer.flush().isDone()) {
            backgroundTasks.take().run();
        }

        assertThat(written).containsExactly(Phase.Failed);
    }

    private void recordWrite(AdaptiveQueryStatus status) {
        written.add(status.phase());
    }

    private static AdaptiveQueryStatus createStatus(Phase phase) {
        return AdaptiveQueryStatus.builder().phase(phase).build();
    }
}
