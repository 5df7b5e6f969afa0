package dev.adaptivequery.benchmarks.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** A program that is timed, with its output appended to a log. */
record TimedCommand(List<String> arguments, Path log) {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Duration TIMEOUT = Duration.ofHours(1);
    private static final int SAMPLE_MILLIS = 200;

    record Result(boolean succeeded, double seconds, long peakBytes) {}

    Result run() throws IOException, InterruptedException {
        return run(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()));
    }

    /** @param workers the processes whose memory counts */
    Result run(Function<Process, Stream<ProcessHandle>> workers) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(arguments)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        PeakMemory memory = new PeakMemory();
        long start = System.nanoTime();
        Process process = builder.start();
        try {
            while (!process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
                if (System.nanoTime() - start > TIMEOUT.toNanos()) {
                    return new Result(false, TIMEOUT.toSeconds(), memory.getPeakBytes());
                }
                memory.sampleProcesses(workers.apply(process));
            }
            return new Result(process.exitValue() == 0, (System.nanoTime() - start) / 1e9, memory.getPeakBytes());
        } finally {
            process.destroyForcibly();
        }
    }
}
