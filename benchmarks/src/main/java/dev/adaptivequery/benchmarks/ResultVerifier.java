package dev.adaptivequery.benchmarks;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.adaptivequery.benchmarks.engine.DuckDbLauncher;
import dev.adaptivequery.benchmarks.engine.Measurement;
import dev.adaptivequery.benchmarks.suite.Workload;
import dev.adaptivequery.conformance.oracle.Database;
import dev.adaptivequery.conformance.oracle.ExpectedResult;
import dev.adaptivequery.conformance.oracle.Oracle;
import dev.adaptivequery.conformance.oracle.Strictness;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares results with DuckDB's after the timing has ended. Only incorrect results are kept on disk. */
final class ResultVerifier implements AutoCloseable {
    private final Oracle oracle = new Oracle(Map.of());

    List<Measurement> verifyResults(Workload workload, List<Measurement> measurements) throws IOException {
        workload.tables()
                .forEach(table -> DuckDbLauncher.defineView(
                        oracle.getDatabase(), table.name(), table.directory().toString(), table.format()));
        List<Measurement> checked = new ArrayList<>();
        try (ExpectedResult answer = oracle.computeExpectedResult(workload.sql())) {
            for (Measurement measurement : measurements) {
                checked.add(measurement.error() == null ? verifyResults(workload, answer, measurement) : measurement);
            }
        } catch (Database.Failure e) {
            return measurements.stream()
                    .map(measurement -> measurement.withError("DuckDB has no answer: " + e.getMessage()))
                    .toList();
        }
        return checked;
    }

    private Measurement verifyResults(Workload workload, ExpectedResult answer, Measurement measurement)
            throws IOException {
        Optional<String> difference = answer.findDifference(
                measurement.result(),
                measurement.engine().isAdaptiveQuery() ? Strictness.EXACT : Strictness.OTHER_ENGINE);
        if (difference.isPresent() && measurement.engine().isSpark()) {
            difference = findDifferenceInSparkDialect(workload, measurement);
        }
        if (difference.isPresent()) {
            return measurement.withError("wrong answer in " + measurement.result() + ": " + difference.get());
        }
        MoreFiles.deleteRecursively(measurement.result(), RecursiveDeleteOption.ALLOW_INSECURE);
        return measurement;
    }

    /** Spark sorts NULL as the smallest value, and gives NULL for a division by zero and a concat of NULL. */
    private Optional<String> findDifferenceInSparkDialect(Workload workload, Measurement measurement) {
        oracle.getDatabase().execute("SET default_null_order = 'nulls_first_on_asc_last_on_desc'");
        oracle.getDatabase().execute("SET ieee_floating_point_ops = false");
        oracle.getDatabase().execute("SET error_on_division_by_zero = false");
        oracle.getDatabase().execute("CREATE TEMP MACRO concat(a, b) AS a || b, (a, b, c) AS a || b || c");
        try {
            return oracle.findDifference(workload.sql(), measurement.result(), Strictness.OTHER_ENGINE);
        } finally {
            oracle.getDatabase().execute("DROP MACRO temp.main.concat");
            oracle.getDatabase().execute("RESET default_null_order");
            oracle.getDatabase().execute("RESET ieee_floating_point_ops");
            oracle.getDatabase().execute("RESET error_on_division_by_zero");
        }
    }

    @Override
    public void close() {
        oracle.close();
    }
}
