package dev.adaptivequery.benchmarks.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The peak resident memory of a changing set of processes, from Linux's high-water marks. */
final class PeakMemory {
    private long bytes;

    void sampleProcesses(Stream<ProcessHandle> processes) {
        bytes = Math.max(
                bytes, processes.mapToLong(PeakMemory::readHighWaterMark).sum());
    }

    long getPeakBytes() {
        return bytes;
    }

    private static long readHighWaterMark(ProcessHandle process) {
        try {
            return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException _) {
            // The process has exited.
            return 0;
        }
    }
}
