package dev.adaptivequery.benchmarks.engine;

import dev.adaptivequery.types.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Spark or Comet in local mode on two cores, which favours them: they start no pod and shuffle to the local disk. */
record SparkLauncher(Engine engine, Path project) implements Launcher {
    private static final List<String> COMMON = List.of(
            "spark.master=local[2]",
            "spark.app.name=benchmark",
            "spark.ui.enabled=false",
            "spark.driver.host=127.0.0.1",
            "spark.driver.bindAddress=127.0.0.1",
            "spark.sql.session.timeZone=UTC",
            "spark.sql.ansi.enabled=false",
            // Spark copies the endpoint and keys from the environment. This provider asks no metadata service.
            "spark.hadoop.fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "spark.hadoop.fs.s3a.endpoint.region=us-east-1",
            "spark.hadoop.fs.s3a.path.style.access=true",
            "spark.hadoop.mapreduce.fileoutputcommitter.algorithm.version=2");
    private static final List<String> COMET = List.of(
            "spark.plugins=org.apache.spark.CometPlugin",
            "spark.shuffle.manager=org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
            "spark.memory.offHeap.enabled=true",
            "spark.memory.offHeap.size=10g");
    private static final List<String> TUNED =
            List.of("spark.sql.shuffle.partitions=16", "spark.sql.autoBroadcastJoinThreshold=64m");
    private static final List<String> SPARK_HASH_JOINS = List.of("spark.sql.join.preferSortMergeJoin=false");
    private static final List<String> COMET_HASH_JOINS =
            List.of("spark.comet.exec.replaceSortMergeJoin=true", "spark.comet.exec.forceShuffledHashJoin=true");
    private static final List<String> OPENED_PACKAGES = List.of(
            "java.lang",
            "java.lang.invoke",
            "java.lang.reflect",
            "java.io",
            "java.net",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.nio.cs",
            "sun.util.calendar");

    @Override
    public List<String> buildCommand(List<Job> jobs, Path directory) throws IOException {
        boolean comet = engine == Engine.COMET || engine == Engine.COMET_TUNED;
        Path build = project.resolve("benchmarks/peers/target").resolve(comet ? "comet" : "spark");
        List<String> command = new ArrayList<>(List.of(
                TimedCommand.JAVA,
                comet ? "-Xmx6g" : "-Xmx12g",
                "--add-modules=jdk.incubator.vector",
                "-Dio.netty.tryReflectionSetAccessible=true",
                "-Dspark.local.dir=" + directory.resolve("scratch"),
                "-Dspark.sql.warehouse.dir=" + directory.resolve("warehouse")));
        OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        getSettings().flatMap(List::stream).forEach(setting -> command.add("-D" + setting));
        if (engine == Engine.SPARK && !jobs.getFirst().output().startsWith("s3a:")) {
            // Spark does not count the bytes of vectored reads from a local disk.
            command.add("-Dspark.hadoop.parquet.hadoop.vectored.io.enabled=false");
        }
        command.addAll(List.of(
                "-cp",
                build.resolve("classes") + File.pathSeparator + Files.readString(build.resolve("classpath")),
                "dev.adaptivequery.benchmarks.spark.SparkBatch",
                Files.write(directory.resolve("batch"), Json.write(jobs)).toString()));
        return command;
    }

    private Stream<List<String>> getSettings() {
        return switch (engine) {
            case SPARK -> Stream.of(COMMON);
            case SPARK_TUNED -> Stream.of(COMMON, TUNED, SPARK_HASH_JOINS);
            case COMET -> Stream.of(COMMON, COMET);
            case COMET_TUNED -> Stream.of(COMMON, COMET, TUNED, COMET_HASH_JOINS);
            case AQ, AQ_OFF, DUCKDB -> throw new IllegalStateException(engine + " is not Spark");
        };
    }

    @Override
    public Trace readTrace(Job job, Path directory) throws IOException {
        byte[] tasks = Files.readAllBytes(directory.resolve(job.name() + ".json"));
        return new Trace(List.of(Json.read(tasks, BenchmarkTaskMetrics[].class)), List.of(), 0);
    }
}
