package dev.adaptivequery.executor.worker;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The environment variables of an executor's pod. None of them is secret.
 *
 * @param operatorAddress a host and port
 * @param operatorName the name in the operator's certificate, if it differs from that host
 * @param credentialsDirectory contains the files {@code token} and {@code ca.crt}
 */
record ExecutorEnvironment(
        String operatorAddress,
        @Nullable String operatorName,
        String queryUid,
        String executorId,
        Path credentialsDirectory,
        Path scratchDirectory,
        int threadCount,
        long memoryBytes) {
    static ExecutorEnvironment of(Map<String, String> variables) {
        UnaryOperator<String> required = name -> requireNonNull(variables.get(name), () -> name + " is not set");
        return new ExecutorEnvironment(
                required.apply("AQ_OPERATOR"),
                variables.get("AQ_OPERATOR_NAME"),
                required.apply("AQ_QUERY"),
                required.apply("AQ_EXECUTOR"),
                Path.of(required.apply("AQ_CREDENTIALS")),
                Path.of(required.apply("AQ_SCRATCH")),
                Integer.parseInt(required.apply("AQ_THREADS")),
                Long.parseLong(required.apply("AQ_MEMORY_BYTES")));
    }
}
