package dev.adaptivequery.benchmarks.engine;

/**
 * The metrics of one successful task of Adaptive Query or Spark.
 *
 * @param rowsRead from tables and shuffles together
 */
public record BenchmarkTaskMetrics(
        int stage,
        long startMillis,
        long endMillis,
        long rowsRead,
        long tableBytes,
        long shuffleBytesRead,
        long shuffleBytesWritten) {}
