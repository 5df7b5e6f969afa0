package dev.adaptivequery.benchmarks.engine;

import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.types.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code aq run}, as users start it. */
record AqLauncher(Engine engine, Path project) implements Launcher {
    @Override
    public List<String> buildCommand(List<Job> jobs, Path directory) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                project.resolve("aq").toString(),
                "run",
                "-o",
                "json",
                "--history",
                directory.resolve("history").toString()));
        for (Job job : jobs) {
            Path manifest = directory.resolve(job.name() + ".json");
            Files.write(manifest, Json.write(job.buildManifest(job.name(), engine)));
            command.add(manifest.toString());
        }
        return command;
    }

    @Override
    public Trace readTrace(Job job, Path directory) throws IOException {
        return Trace.of(Json.read(
                Files.readAllBytes(directory.resolve("history").resolve(job.name() + ".json")), QueryHistory.class));
    }
}
