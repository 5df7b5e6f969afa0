package dev.adaptivequery.benchmarks.engine;

import dev.adaptivequery.benchmarks.suite.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Runs an engine on local files. Its inputs, log and results are written to {@code directory}. */
public record LocalJobRunner(Engine engine, Path project, Path directory) {

    /**
     * One process for all. A query's time runs from the previous query's {@code _SUCCESS} to its own, so every engine
     * is timed from outside, by one clock, and nothing between two queries goes uncounted.
     */
    public List<Measurement> measureWarm(Workload warmUp, List<Workload> workloads)
            throws IOException, InterruptedException {
        List<Job> jobs = new ArrayList<>(List.of(createJob(warmUp.withName("warm-up"))));
        workloads.forEach(workload -> jobs.add(createJob(workload)));
        Instant previous = Instant.now();
        TimedCommand.Result commandResult = runJobs(jobs);
        List<Measurement> measurements = new ArrayList<>();
        for (Job job : jobs) {
            Instant finished = Files.exists(getSuccessFile(job))
                    ? Files.getLastModifiedTime(getSuccessFile(job)).toInstant()
                    : previous;
            measurements.add(
                    createMeasurement(job, Duration.between(previous, finished).toNanos() / 1e9, commandResult));
            previous = finished;
        }
        return measurements.subList(1, measurements.size());
    }

    public Measurement measureFresh(Workload workload) throws IOException, InterruptedException {
        Job job = createJob(workload);
        TimedCommand.Result commandResult = runJobs(List.of(job));
        return createMeasurement(job, commandResult.seconds(), commandResult);
    }

    private Job createJob(Workload workload) {
        return Job.of(
                workload,
                engine,
                Path::toString,
                directory.resolve("results").resolve(workload.name()).toString());
    }

    private TimedCommand.Result runJobs(List<Job> jobs) throws IOException, InterruptedException {
        return new TimedCommand(createLauncher().buildCommand(jobs, directory), getLogFile()).run();
    }

    private Measurement createMeasurement(Job job, double seconds, TimedCommand.Result commandResult)
            throws IOException {
        boolean finished = Files.exists(getSuccessFile(job));
        return new Measurement(
                engine,
                job.name(),
                seconds,
                commandResult.peakBytes(),
                finished ? createLauncher().readTrace(job, directory) : Trace.NONE,
                Path.of(job.output()),
                finished ? null : "failed; see " + getLogFile());
    }

    private Launcher createLauncher() {
        return switch (engine) {
            case AQ, AQ_OFF -> new AqLauncher(engine, project);
            case SPARK, SPARK_TUNED, COMET, COMET_TUNED -> new SparkLauncher(engine, project);
            case DUCKDB -> new DuckDbLauncher();
        };
    }

    private Path getLogFile() {
        return directory.resolve("log");
    }

    private static Path getSuccessFile(Job job) {
        return Path.of(job.output(), "_SUCCESS");
    }
}
