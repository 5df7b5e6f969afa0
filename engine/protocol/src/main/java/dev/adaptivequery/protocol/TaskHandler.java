package dev.adaptivequery.protocol;

import dev.adaptivequery.types.Cancellation;

/**
 * Runs the tasks of one query on one executor. Up to {@link #SLOT_COUNT} threads call it concurrently, so that one task
 * downloads or uploads while another computes. {@link FailureClassifier#classify} classifies its exceptions.
 */
public interface TaskHandler extends AutoCloseable {
    int SLOT_COUNT = 2;

    /** Returns DuckDB's version. Different versions may hash differently, so a query rejects a mix of them. */
    String getEngineVersion();

    PlanResult planQuery(Instruction.Plan plan, Cancellation cancellation);

    /** When this returns, a shuffle task has already written its output to storage. */
    TaskResult runTask(Instruction.Run run, Cancellation cancellation);

    @Override
    void close();
}
