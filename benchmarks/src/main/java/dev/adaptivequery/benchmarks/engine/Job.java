package dev.adaptivequery.benchmarks.engine;

import dev.adaptivequery.benchmarks.suite.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A workload in the form that an engine receives, with the paths at which that engine reads its files. */
record Job(
        String name,
        String sql,
        List<Input> tables,
        String output,
        List<String> partitionBy,
        Map<String, Object> executors) {

    record Input(String name, String path, String format) {}

    static Job of(Workload workload, Engine engine, Function<Path, String> address, String output) {
        return new Job(
                workload.name(),
                engine.isSpark() ? workload.sparkSql() : workload.sql(),
                workload.tables().stream()
                        .map(table -> new Input(table.name(), address.apply(table.directory()), table.format()))
                        .toList(),
                output,
                workload.partitionBy(),
                workload.executors());
    }

    Map<String, Object> buildManifest(String resourceName, Engine engine) {
        return Map.of(
                "apiVersion",
                "adaptivequery.dev/v1alpha1",
                "kind",
                "AdaptiveQuery",
                "metadata",
                Map.of("name", resourceName),
                "spec",
                Map.of(
                        "sql", sql,
                        "tables", tables,
                        "output", Map.of("path", output, "partitionBy", partitionBy),
                        "executors", executors,
                        "adaptive", Map.of("enabled", engine == Engine.AQ)));
    }
}
