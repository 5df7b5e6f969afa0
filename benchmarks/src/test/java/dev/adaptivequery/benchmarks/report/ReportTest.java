package dev.adaptivequery.benchmarks.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.benchmarks.engine.Engine;
import dev.adaptivequery.benchmarks.engine.Measurement;
import dev.adaptivequery.benchmarks.engine.Trace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void aWrongAnswerGetsNoTimeAndLeavesTheTotals() {
        Results results = new Results(
                "title",
                List.of(
                        createMeasurement(Engine.AQ, "q1", 1),
                        createMeasurement(Engine.SPARK, "q1", 2),
                        createMeasurement(Engine.AQ, "q2", 4),
                        createMeasurement(Engine.SPARK, "q2", 32),
                        createMeasurement(Engine.AQ, "q3", 0.1).withError("wrong answer"),
                        createMeasurement(Engine.SPARK, "q3", 100)));

        assertThat(results.isAllCorrect()).isFalse();
        assertThat(Report.formatTimes(results).replaceAll(" +", " "))
                .contains(
                        "| q2 | 4.00 | 32.00 | 8.00x |",
                        "| q3 | - | 100.00 | - |",
                        "| **Total of 2** | 5.00 | 34.00 | 6.80x |",
                        "| Geometric mean of 2 | 2.00 | 8.00 | 4.00x |",
                        "- q3, aq: wrong answer")
                .doesNotContain("Every answer was right");
    }

    private static Measurement createMeasurement(Engine engine, String workload, double seconds) {
        return new Measurement(engine, workload, seconds, 0, Trace.NONE, Path.of(workload), null);
    }
}
