package dev.adaptivequery.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.coordinator.Coordinator;
import dev.adaptivequery.coordinator.executor.ExecutorPool;
import dev.adaptivequery.coordinator.executor.ExecutorSpec;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.executor.worker.Worker;
import dev.adaptivequery.protocol.rpc.Wire;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The embedded runner passes plans as objects and never reads the log. This test serializes real plans as executor
 * messages, and recovers a new coordinator from the log after every step.
 */
@Timeout(120)
class SerializationRoundTripTest {
    @TempDir
    Path directory;

    private final Map<String, Worker> workers = new ConcurrentHashMap<>();
    private final Map<String, ExecutorSpec> specs = new ConcurrentHashMap<>();
    private volatile CompletableFuture<Coordinator> coordinator;

    @AfterEach
    void closeWorkers() {
        workers.values().forEach(Worker::close);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT country, avg(total), count(DISTINCT id) FROM orders LEFT JOIN customers USING (customer) GROUP BY ROLLUP (country) ORDER BY ALL",
                "WITH big AS MATERIALIZED (SELECT customer, sum(total) AS spent FROM orders GROUP BY ALL) SELECT customer, rank() OVER (PARTITION BY customer % 5 ORDER BY spent) FROM big WHERE spent > (SELECT median(spent) FROM big) ORDER BY ALL",
                "SELECT customer FROM orders WHERE customer NOT IN (SELECT customer FROM customers WHERE country = $country) EXCEPT SELECT unnest([1, 2]) ORDER BY ALL DESC LIMIT 50 OFFSET 3"
            })
    void aQuerySurvivesARestartAfterEveryStep(String sql) throws SQLException {
        SalesFixture fixture = SalesFixture.create(directory);
        QuerySettings settings = SettingsResolver.resolve(
                SalesFixture.createSpec(sql, sql.contains("$") ? "parameters: {country: country 3}" : "{}"));
        StoreRegistry stores = StoreRegistry.local();
        QuerySubmission submission = new QuerySubmission(
                "query",
                settings,
                stores,
                Location.local(directory),
                Location.local(directory.resolve("shuffle")),
                "query",
                "image");
        AtomicReference<AdaptiveQueryStatus> lastStatus =
                new AtomicReference<>(AdaptiveQueryStatus.builder().build());
        int startCount = 0;

        while (!lastStatus.get().phase().isFinished()) {
            CompletableFuture<Coordinator> current = new CompletableFuture<>();
            coordinator = current;
            current.complete(Coordinator.start(
                    submission,
                    RuntimeSettings.of(settings),
                    new FileCommitterFactory(),
                    new SerializingExecutorPool(stores),
                    status -> {
                        if (status.stages().size()
                                > lastStatus.getAndSet(status).stages().size()) {
                            current.join().abandon();
                        }
                    }));
            current.join().getCompletion().join();
            startCount++;
        }

        assertThat(lastStatus.get().phase()).as(lastStatus.get().message()).isEqualTo(Phase.Succeeded);
        assertThat(lastStatus.get().result().preview())
                .isEqualTo(fixture.computeExpectedRows(sql.replace("$country", "'country 3'")));
        assertThat(lastStatus.get().decisions())
                .noneMatch(decision -> decision.message().startsWith("Failed"));
        assertThat(startCount).isGreaterThan(2);
    }

    private final class SerializingExecutorPool implements ExecutorPool {
        private final StoreRegistry stores;

        SerializingExecutorPool(StoreRegistry stores) {
            this.stores = stores;
        }

        @Override
        public List<ExecutorSpec> listExistingExecutors() {
            specs.keySet().forEach(this::connect);
            return List.copyOf(specs.values());
        }

        @Override
        public void startExecutor(ExecutorSpec executor) {
            Path scratch = directory.resolve(executor.id());
            assertThat(scratch.toFile().mkdir()).isTrue();
            specs.put(executor.id(), executor);
            workers.put(
                    executor.id(),
                    new Worker(
                            query -> Worker.createTaskHandler(query, stores, scratch, 1, executor.memoryBytes()),
                            outcome -> coordinator
                                    .join()
                                    .onTaskFinished(
                                            executor.id(),
                                            Wire.decodeOutcome(Wire.encodeOutcome(outcome))
                                                    .orElseThrow())));
            connect(executor.id());
        }

        private void connect(String id) {
            coordinator
                    .join()
                    .onExecutorConnected(
                            id,
                            instruction -> workers.get(id)
                                    .handleInstruction(Wire.decodeInstruction(Wire.encodeInstruction(instruction))
                                            .orElseThrow()));
        }

        @Override
        public void stopExecutor(String id) {
            specs.remove(id);
        }

        @Override
        public CompletableFuture<?> stopAllExecutors() {
            specs.clear();
            return CompletableFuture.completedFuture(null);
        }
    }
}
