package dev.adaptivequery.operator.monitoring;

import com.google.common.base.Strings;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.types.FailureReason;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The operator's Prometheus metrics. No label identifies a query, so their cardinality is bounded. */
public final class OperatorMetrics {
    private static final String PREFIX = "adaptive_query_";

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter finishedQueries =
            registerCounter("queries_finished", "Queries that ended.", "namespace", "phase", "reason");
    private final Counter decisions = registerCounter("decisions", "Changes made to running plans.", "rule");
    private final Counter attempts =
            registerCounter("task_attempts", "Task attempts that ended.", "namespace", "ending");
    private final Counter tableBytes =
            registerCounter("table_read_bytes", "Bytes that tasks read from tables.", "namespace");
    private final Counter writtenBytes =
            registerCounter("written_bytes", "Bytes of shuffle data and results that tasks wrote.", "namespace");
    private final Counter executorsLost = registerCounter(
            "executors_lost", "Executors that terminated or whose heartbeat timed out.", "namespace", "reason");
    private final Histogram querySeconds = registerHistogram(
            "query_duration_seconds", "Time from the start to the end of a query.", 3, 10, 30, 100, 300, 1e3, 3e3, 1e4);
    private final Histogram startSeconds = registerHistogram(
            "executor_start_seconds",
            "Time from a pod's creation to its executor's first connection.",
            1,
            2,
            3,
            5,
            10,
            30,
            100);

    public void registerGauges(Supplier<List<Phase>> phases, LongSupplier executorPodCount) {
        JvmMetrics.builder().register(registry);
        GaugeWithCallback.builder()
                .name(PREFIX + "queries")
                .help("Queries that have not ended.")
                .labelNames("phase")
                .callback(gauge -> {
                    List<Phase> currentPhases = phases.get();
                    Arrays.stream(Phase.values())
                            .filter(phase -> !phase.isFinished())
                            .forEach(phase -> gauge.call(Collections.frequency(currentPhases, phase), phase.name()));
                })
                .register(registry);
        GaugeWithCallback.builder()
                .name(PREFIX + "executors")
                .help("Executor pods that are starting or running.")
                .callback(gauge -> gauge.call((double) executorPodCount.getAsLong()))
                .register(registry);
    }

    public void recordQueryFinished(String namespace, AdaptiveQueryStatus status) {
        finishedQueries
                .labelValues(namespace, status.phase().name(), Strings.nullToEmpty(status.reason()))
                .inc();
        if (status.startTime() != null) {
            querySeconds.observe(toSeconds(Duration.between(Instant.parse(status.startTime()), Instant.now())));
        }
    }

    public void recordDecision(String rule) {
        decisions.labelValues(rule).inc();
    }

    public void recordAttempt(String namespace, TaskRecord task) {
        attempts.labelValues(namespace, task.endState().name()).inc();
        // The values come from an executor, and a counter throws for a negative increment.
        tableBytes.labelValues(namespace).inc(Math.max(0, task.tableBytesRead()));
        writtenBytes.labelValues(namespace).inc(Math.max(0, task.bytesWritten()));
    }

    public void recordExecutorStarted(Duration startupTime) {
        startSeconds.observe(toSeconds(startupTime));
    }

    public void recordExecutorLost(String namespace, FailureReason reason) {
        executorsLost.labelValues(namespace, reason.name()).inc();
    }

    PrometheusRegistry getRegistry() {
        return registry;
    }

    private Counter registerCounter(String name, String help, String... labels) {
        return Counter.builder()
                .name(PREFIX + name + "_total")
                .help(help)
                .labelNames(labels)
                .register(registry);
    }

    private Histogram registerHistogram(String name, String help, double... bounds) {
        return Histogram.builder()
                .name(PREFIX + name)
                .help(help)
                .classicOnly()
                .classicUpperBounds(bounds)
                .register(registry);
    }

    private static double toSeconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }
}
