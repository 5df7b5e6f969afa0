package dev.adaptivequery.benchmarks.engine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.benchmarks.suite.Workload;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Runs each query as a separate job on files in S3: Adaptive Query on the cluster, Spark as a new application. */
public record ClusterJobRunner(Engine engine, Path project, Path directory, Warehouse warehouse) {
    private static final String APPLY_AND_WAIT =
            "kubectl apply -f \"$0\" && kubectl wait -f \"$0\" --for=jsonpath={.status.completionTime} --timeout=$1";

    /** Fails early if no operator is running, because each job would otherwise wait for its timeout. */
    public void checkOperator(Workload small) throws IOException, InterruptedException {
        if (runWorkload(small.withName("warm-up"), "2m").error() != null) {
            throw new IOException("A small query did not succeed in the namespace default within two minutes."
                    + " Run scripts/deploy-local, or see " + directory + ".");
        }
    }

    public Measurement runWorkload(Workload workload) throws IOException, InterruptedException {
        return runWorkload(workload, "1h");
    }

    private Measurement runWorkload(Workload workload, String timeout) throws IOException, InterruptedException {
        String name = "benchmark-" + workload.name() + "-"
                + UUID.randomUUID().toString().substring(0, 8);
        Location output = Warehouse.getResultLocation(name);
        Job job = Job.of(workload, engine, table -> formatUrl(Warehouse.getTableLocation(table)), formatUrl(output));
        TimedCommand.Result commandResult;
        Trace trace;
        if (engine.isAdaptiveQuery()) {
            Path manifest =
                    Files.write(directory.resolve(job.name() + ".json"), Json.write(job.buildManifest(name, engine)));
            try {
                commandResult = createCommand("sh", "-c", APPLY_AND_WAIT, manifest.toString(), timeout)
                        .run(_ -> listExecutorProcesses());
                trace = commandResult.succeeded() ? readTrace(job, manifest) : Trace.NONE;
            } finally {
                // Waits for the pods' deletion, so that they do not compete with the next job.
                createCommand("kubectl", "delete", "--cascade=foreground", "-f", manifest.toString())
                        .run();
            }
        } else {
            SparkLauncher spark = new SparkLauncher(engine, project);
            commandResult = new TimedCommand(spark.buildCommand(List.of(job), directory), getLogFile()).run();
            trace = Files.exists(directory.resolve(job.name() + ".json"))
                    ? spark.readTrace(job, directory)
                    : Trace.NONE;
        }
        Path result = directory.resolve("results").resolve(job.name());
        warehouse.moveResult(output, result);
        String error = commandResult.succeeded() && Files.exists(result.resolve("_SUCCESS"))
                ? null
                : "failed; see " + directory;
        return new Measurement(
                engine, job.name(), commandResult.seconds(), commandResult.peakBytes(), trace, result, error);
    }

    private Trace readTrace(Job job, Path manifest) throws IOException, InterruptedException {
        Path resource = directory.resolve(job.name() + "-status.json");
        new TimedCommand(List.of("kubectl", "get", "-o", "json", "-f", manifest.toString()), resource).run();
        JsonNode root = Json.getMapper().readTree(resource.toFile()).at("/status/history");
        if (root.isMissingNode()) {
            return Trace.NONE;
        }
        return QueryHistory.read(warehouse.getStores(), new QueryLayout(Location.s3(Warehouse.STORE, root.asText())))
                .map(Trace::of)
                .orElse(Trace.NONE);
    }

    /** The local cluster's pods are processes of this machine. */
    private static Stream<ProcessHandle> listExecutorProcesses() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").endsWith(".ExecutorMain"));
    }

    private String formatUrl(Location location) {
        return (engine.isAdaptiveQuery() ? "s3://" : "s3a://") + location.bucket() + "/" + location.key();
    }

    private TimedCommand createCommand(String... arguments) {
        return new TimedCommand(List.of(arguments), getLogFile());
    }

    private Path getLogFile() {
        return directory.resolve("log");
    }
}
