package dev.adaptivequery.benchmarks.roundtrip;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * For each seed, Spark writes a random partitioned table with varying settings, {@code aq} copies it, and Spark must
 * read the same rows from both. The arguments are the {@code aq} command, an empty directory and the seeds.
 */
public final class SparkRoundTrip {
    private static final int FILE_COUNT = 4;
    private static final int ROWS_PER_FILE = 50;
    private static final String VECTORIZED_READER_KEY = "spark.sql.parquet.enableVectorizedReader";

    private final SparkSession spark = SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.sql.datetime.java8API.enabled", true)
            .config("spark.sql.timeType.enabled", true)
            // Compiling the code for a wide schema takes longer than interpreting it for a few rows.
            .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
            .config("spark.sql.codegen.wholeStage", false)
            .getOrCreate();

    private SparkRoundTrip() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        SparkRoundTrip roundTrip = new SparkRoundTrip();
        List<String> command = new ArrayList<>(List.of(arguments[0], "run"));
        List<Path> directories = new ArrayList<>();
        for (String seed : Arrays.asList(arguments).subList(2, arguments.length)) {
            Path directory = Path.of(arguments[1], "seed-" + seed).toAbsolutePath();
            command.add(roundTrip.writeInput(Long.parseLong(seed), directory).toString());
            directories.add(directory);
        }
        boolean passed = new ProcessBuilder(command)
                        .inheritIO()
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                == 0;
        for (Path directory : directories) {
            List<String> differences = roundTrip.findDifferences(directory);
            System.out.println(directory.getFileName() + (differences.isEmpty() ? " passed" : " failed"));
            differences.forEach(System.out::println);
            passed &= differences.isEmpty();
        }
        roundTrip.spark.stop();
        System.exit(passed ? 0 : 1);
    }

    /** Returns the manifest of the query that copies the table. */
    private Path writeInput(long seed, Path directory) throws IOException {
        RandomTables tables = new RandomTables(seed);
        StructType schema = tables.generateSchema();
        for (int file = 0; file < FILE_COUNT; file++) {
            tables.generateWriterSettings().forEach(spark.conf()::set);
            spark.createDataFrame(tables.generateRows(schema, (long) file * ROWS_PER_FILE, ROWS_PER_FILE), schema)
                    .write()
                    .mode("append")
                    .partitionBy(RandomTables.PARTITION_COLUMN)
                    .parquet(directory.resolve("input").toString());
        }
        return Files.writeString(directory.resolve("copy.yaml"), """
                apiVersion: adaptivequery.dev/v1alpha1
                kind: AdaptiveQuery
                metadata: {name: seed-%s}
                spec:
                  timeZone: %s
                  sql: SELECT * FROM input
                  tables: [{name: input, path: input/}]
                  output: {path: output/, partitionBy: [%s]}
                """.formatted(
                        seed, tables.chooseTimeZone(), RandomTables.PARTITION_COLUMN));
    }

    /** Returns the first difference in each column. */
    private List<String> findDifferences(Path directory) {
        if (!Files.exists(directory.resolve("output/_SUCCESS"))) {
            return List.of("  The query wrote no output.");
        }
        // Spark's vectorized reader corrupts some binary values that Spark wrote as DELTA_BYTE_ARRAY.
        spark.conf().set(VECTORIZED_READER_KEY, false);
        List<Row> expected = readRows(directory.resolve("input"));
        spark.conf().set(VECTORIZED_READER_KEY, true);
        List<Row> actual = readRows(directory.resolve("output"));
        if (expected.size() != actual.size()) {
            return List.of("  Expected " + expected.size() + " rows, but found " + actual.size());
        }
        List<String> differences = new ArrayList<>();
        for (String column : expected.getFirst().schema().fieldNames()) {
            for (int index = 0; index < expected.size(); index++) {
                String expectedText = ValueText.formatValue(expected.get(index).getAs(column));
                String actualText = ValueText.formatValue(actual.get(index).getAs(column));
                if (!expectedText.equals(actualText)) {
                    differences.add("  Row %d, column %s: expected %s, but found %s"
                            .formatted(index, column, expectedText, actualText));
                    break;
                }
            }
        }
        return differences;
    }

    private List<Row> readRows(Path table) {
        return spark.read().parquet(table.toString()).collectAsList().stream()
                .sorted(Comparator.comparingLong(row -> row.getLong(0)))
                .toList();
    }
}
