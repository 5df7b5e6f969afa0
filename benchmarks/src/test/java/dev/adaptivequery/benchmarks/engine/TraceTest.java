package dev.adaptivequery.benchmarks.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Test;

class TraceTest {
    private final Trace trace = new Trace(
            List.of(
                    new BenchmarkTaskMetrics(1, 0, 100, 9_000, 50, 0, 7),
                    new BenchmarkTaskMetrics(2, 60, 200, 9_000, 50, 0, 3),
                    new BenchmarkTaskMetrics(3, 230, 300, 900, 0, 9, 1),
                    new BenchmarkTaskMetrics(3, 310, 400, 100, 0, 1, 1),
                    new BenchmarkTaskMetrics(4, 405, 410, 2, 0, 2, 0)),
            List.of(),
            0);

    @Test
    void aGapEndsWhenAStageStartsOnIdleExecutors() {
        assertThat(trace.getStageGaps()).containsExactly(30L, 5L);
    }

    @Test
    void skewIsMeasuredAfterAShuffle() {
        LongSummaryStatistics rows = trace.findLargestStage().orElseThrow();
        assertThat(rows.getMax()).isEqualTo(900);
        assertThat(rows.getAverage()).isEqualTo(500);
    }
}
