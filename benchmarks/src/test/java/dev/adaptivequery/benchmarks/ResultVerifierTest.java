package dev.adaptivequery.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.benchmarks.engine.Engine;
import dev.adaptivequery.benchmarks.engine.LocalJobRunner;
import dev.adaptivequery.benchmarks.engine.Measurement;
import dev.adaptivequery.benchmarks.suite.Workload;
import dev.adaptivequery.benchmarks.suite.WorkloadFactory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultVerifierTest {
    @Test
    void distinguishesCorrectWrongAndFailedResults(@TempDir Path directory) throws Exception {
        Workload correct = new WorkloadFactory(directory.resolve("data")).createSmallQuery();
        List<Workload> workloads = List.of(
                correct, createVariant(correct, "wrong", "max(total)"), createVariant(correct, "broken", "nothing"));

        List<Measurement> measured =
                new LocalJobRunner(Engine.DUCKDB, directory, directory).measureWarm(correct, workloads);

        try (ResultVerifier verifier = new ResultVerifier()) {
            List<Measurement> checked = verifier.verifyResults(correct, measured);
            assertThat(checked.get(0).error()).isNull();
            assertThat(checked.get(1).error()).startsWith("wrong answer");
            assertThat(checked.get(2).error()).startsWith("failed");
        }
    }

    private static Workload createVariant(Workload workload, String name, String revenue) {
        String sql = workload.sql().replace("sum(total)", revenue);
        return new Workload(name, sql, sql, workload.tables(), List.of(), workload.executors());
    }
}
