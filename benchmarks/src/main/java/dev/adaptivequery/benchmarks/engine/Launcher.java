package dev.adaptivequery.benchmarks.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Starts an engine as one process that runs jobs in turn and leaves {@code _SUCCESS} in each finished output. */
interface Launcher {
    /** Writes the process's input files to {@code directory}, and returns its command line. */
    List<String> buildCommand(List<Job> jobs, Path directory) throws IOException;

    /** Reads the metrics of a finished job from {@code directory}. */
    Trace readTrace(Job job, Path directory) throws IOException;
}
