package dev.adaptivequery.benchmarks;

import dev.adaptivequery.benchmarks.engine.ClusterJobRunner;
import dev.adaptivequery.benchmarks.engine.Engine;
import dev.adaptivequery.benchmarks.engine.LocalJobRunner;
import dev.adaptivequery.benchmarks.engine.Measurement;
import dev.adaptivequery.benchmarks.engine.Mode;
import dev.adaptivequery.benchmarks.engine.PageCache;
import dev.adaptivequery.benchmarks.engine.Warehouse;
import dev.adaptivequery.benchmarks.report.Results;
import dev.adaptivequery.benchmarks.suite.Section;
import dev.adaptivequery.benchmarks.suite.Table;
import dev.adaptivequery.benchmarks.suite.Workload;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs one section on each engine in turn, so that they never compete for a core, and then checks the answers. */
record SectionRunner(Section section, Mode mode, Workload warmUp, Path project, Path directory) {

    Results runSection(List<Engine> engines) throws IOException, InterruptedException {
        List<Measurement> measurements = new ArrayList<>();
        for (Engine engine : engines) {
            System.err.println(section.title() + ": running " + engine.getLabel() + " in " + directory);
            measurements.addAll(measureEngine(engine, Files.createDirectories(directory.resolve(engine.getLabel()))));
        }
        System.err.println(section.title() + ": checking the answers");
        List<Measurement> checked = new ArrayList<>();
        try (ResultVerifier verifier = new ResultVerifier()) {
            for (Workload workload : section.workloads()) {
                checked.addAll(verifier.verifyResults(
                        workload,
                        measurements.stream()
                                .filter(measurement -> measurement.workload().equals(workload.name()))
                                .toList()));
            }
        }
        return new Results(section.title() + ", " + mode.getDescription(), checked);
    }

    private List<Measurement> measureEngine(Engine engine, Path engineDirectory)
            throws IOException, InterruptedException {
        LocalJobRunner local = new LocalJobRunner(engine, project, engineDirectory);
        List<Path> tables = Stream.concat(Stream.of(warmUp), section.workloads().stream())
                .flatMap(workload -> workload.tables().stream())
                .map(Table::directory)
                .distinct()
                .toList();
        // DuckDB's library cannot read S3 without an extension, so it always reads the local files.
        boolean onS3 = mode == Mode.JOB && engine != Engine.DUCKDB;
        if (!onS3) {
            tables.forEach(table -> PageCache.preloadTable(new LocalFileStore(), Location.local(table)));
        }
        if (mode == Mode.WARM) {
            return local.measureWarm(warmUp, section.workloads());
        }
        List<Measurement> measurements = new ArrayList<>();
        if (!onS3) {
            for (Workload workload : section.workloads()) {
                measurements.add(local.measureFresh(workload));
            }
            return measurements;
        }
        try (Warehouse warehouse = new Warehouse()) {
            for (Path table : tables) {
                warehouse.prepareTable(table);
            }
            ClusterJobRunner cluster = new ClusterJobRunner(engine, project, engineDirectory, warehouse);
            if (engine.isAdaptiveQuery()) {
                cluster.checkOperator(warmUp);
            }
            for (Workload workload : section.workloads()) {
                measurements.add(cluster.runWorkload(workload));
            }
        }
        return measurements;
    }
}
