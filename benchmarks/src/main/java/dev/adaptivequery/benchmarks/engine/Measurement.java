package dev.adaptivequery.benchmarks.engine;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The measurement of one query on one engine.
 *
 * @param peakBytes resident memory of the process that ran it, or of all its executor pods together
 * @param result a local directory
 * @param error why the time is invalid: the query failed or its result is incorrect
 */
public record Measurement(
        Engine engine,
        String workload,
        double seconds,
        long peakBytes,
        Trace trace,
        Path result,
        @Nullable String error) {

    public Measurement withError(String newError) {
        return new Measurement(engine, workload, seconds, peakBytes, trace, result, newError);
    }
}
