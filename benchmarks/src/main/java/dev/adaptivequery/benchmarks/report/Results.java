package dev.adaptivequery.benchmarks.report;

import dev.adaptivequery.benchmarks.engine.Engine;
import dev.adaptivequery.benchmarks.engine.Measurement;
import java.util.List;
import java.util.OptionalDouble;

/** The checked measurements of one section in one mode: every workload on every engine. */
public record Results(String title, List<Measurement> measurements) {
    public boolean isAllCorrect() {
        return measurements.stream().allMatch(measurement -> measurement.error() == null);
    }

    List<Engine> listEngines() {
        return measurements.stream().map(Measurement::engine).distinct().toList();
    }

    List<String> listWorkloads() {
        return measurements.stream().map(Measurement::workload).distinct().toList();
    }

    List<Measurement> listMeasurements(Engine engine) {
        return measurements.stream()
                .filter(measurement -> measurement.engine() == engine)
                .toList();
    }

    Measurement getMeasurement(Engine engine, String workload) {
        return listMeasurements(engine).stream()
                .filter(measurement -> measurement.workload().equals(workload))
                .findFirst()
                .orElseThrow();
    }

    /**
     * Returns the workloads for which every engine's result is correct. Totals include only these, so that a failure
     * cannot reduce an engine's time.
     */
    List<String> listComparableWorkloads() {
        return listWorkloads().stream()
                .filter(workload -> listEngines().stream()
                        .allMatch(engine -> getMeasurement(engine, workload).error() == null))
                .toList();
    }

    OptionalDouble getTotalSeconds(Engine engine) {
        return listComparableWorkloads().stream()
                .mapToDouble(workload -> getMeasurement(engine, workload).seconds())
                .reduce(Double::sum);
    }

    OptionalDouble getGeometricMean(Engine engine) {
        return listComparableWorkloads().stream()
                .mapToDouble(
                        workload -> Math.log(getMeasurement(engine, workload).seconds()))
                .average()
                .stream()
                .map(Math::exp)
                .findFirst();
    }
}
