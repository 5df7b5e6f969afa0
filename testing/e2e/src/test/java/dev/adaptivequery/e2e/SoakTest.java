package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Containers;
import dev.adaptivequery.e2e.harness.Installation;
import dev.adaptivequery.e2e.harness.SalesDataset;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Runs ten queries at a time while executors and the operator are killed. Each query triggers one kill, based on its
 * progress rather than on time, so that a slow machine does not have to start pods faster than it can.
 */
class SoakTest {
    private static final int QUERY_COUNT = Integer.getInteger("e2e.soak.queries", 15);
    private static final int CONCURRENCY = 10;
    private static final int QUERIES_PER_OPERATOR_KILL = 15;

    private final AtomicInteger executorKills = new AtomicInteger();
    private final AtomicInteger operatorKills = new AtomicInteger();

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @Test
    void everyAnswerIsExactAndNothingRemains() {
        Installation installation = extension.getInstallation();
        installation.configureChart(installation.getProxyBypassSetting());
        ExecutorService users = Executors.newFixedThreadPool(CONCURRENCY);
        List<CompletableFuture<AppliedQuery>> queries = IntStream.range(0, QUERY_COUNT)
                .mapToObj(index -> CompletableFuture.supplyAsync(() -> runQuery(index), users))
                .toList();
        users.shutdown();

        CompletableFuture.allOf(queries.toArray(CompletableFuture<?>[]::new)).join();

        System.out.printf(
                "%d queries, %s executors and %s operators killed%n", QUERY_COUNT, executorKills, operatorKills);
        assertThat(executorKills).hasPositiveValue();
        assertThat(operatorKills).hasPositiveValue();
        installation.runKubectl("delete", "aq", "--all", "--timeout=5m").assertSuccess();
        assertThat(listExecutorPods()).isEmpty();
        assertThat(queries)
                .allSatisfy(query -> assertThat(installation
                                .getShuffleBucket()
                                .listKeys(query.join().getShufflePrefix()))
                        .isEmpty());
    }

    /** Each query has a different result, so that swapped results fail the test. */
    private AppliedQuery runQuery(int index) {
        AppliedQuery query = extension.applyQuery(
                "sql: " + SalesDataset.SQL.replace("GROUP BY", "WHERE id > " + index * 100 + " GROUP BY"),
                "adaptive: {autoBroadcastJoinThreshold: %s, coalescePartitions: {enabled: %s}}"
                        .formatted(index % 2 == 0 ? "-1" : "auto", index % 3 == 0),
                "executors: {memory: 768Mi}",
                "maxTaskAttempts: 10");
        query.awaitStatus(
                status -> status.completionTime() != null || status.stages().size() > index / 2 % 3);
        if (index % QUERIES_PER_OPERATOR_KILL == 2) {
            extension.getInstallation().killOperator();
            operatorKills.incrementAndGet();
        } else if (query.listPods().stream()
                .filter(Containers::isRunning)
                .anyMatch(extension.getContainers()::killIfRunning)) {
            executorKills.incrementAndGet();
        }
        query.awaitCorrectResult();
        return query;
    }

    private List<Pod> listExecutorPods() {
        return extension
                .getInstallation()
                .getClient()
                .pods()
                .inNamespace(Installation.NAMESPACE)
                .list()
                .getItems();
    }
}
