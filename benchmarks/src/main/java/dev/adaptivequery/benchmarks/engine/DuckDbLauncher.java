package dev.adaptivequery.benchmarks.engine;

import dev.adaptivequery.conformance.oracle.Database;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One DuckDB process with two threads and as much memory as two executors have. */
public final class DuckDbLauncher implements Launcher {
    @Override
    public List<String> buildCommand(List<Job> jobs, Path directory) throws IOException {
        return List.of(
                TimedCommand.JAVA,
                "-cp",
                System.getProperty("java.class.path"),
                DuckDbLauncher.class.getName(),
                Files.write(directory.resolve("batch"), Json.write(jobs)).toString());
    }

    @Override
    public Trace readTrace(Job job, Path directory) {
        return Trace.NONE;
    }

    public static void defineView(Database database, String name, String directory, String format) {
        database.execute("CREATE OR REPLACE VIEW %s AS FROM read_%s(%s)"
                .formatted(Sql.quoteIdentifier(name), format, Sql.quoteLiteral(directory + "/**/*." + format)));
    }

    public static void main(String[] arguments) throws IOException {
        try (Database database = new Database()) {
            database.execute("SET threads = 2");
            for (Job job : Json.read(Files.readAllBytes(Path.of(arguments[0])), Job[].class)) {
                try {
                    runJob(database, job);
                } catch (Database.Failure e) {
                    System.err.println(job.name() + " failed: " + e.getMessage());
                }
            }
        }
    }

    private static void runJob(Database database, Job job) throws IOException {
        job.tables().forEach(table -> defineView(database, table.name(), table.path(), table.format()));
        Path output = Files.createDirectories(Path.of(job.output()));
        String target = job.partitionBy().isEmpty()
                ? Sql.quoteLiteral(output.resolve("part.parquet").toString())
                : "%s (FORMAT parquet, PARTITION_BY (%s))"
                        .formatted(Sql.quoteLiteral(job.output()), String.join(", ", job.partitionBy()));
        database.execute("COPY (" + job.sql() + "\n) TO " + target);
        Files.createFile(output.resolve("_SUCCESS"));
    }
}
