package dev.adaptivequery.cli.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.status.QueryListener;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class EmbeddedRunnerTest {
    private static final String REVENUE_SQL =
            "SELECT country, sum(total) AS revenue FROM orders JOIN customers USING (customer) GROUP BY ALL ORDER BY ALL";

    private final EmbeddedRunner runner = new EmbeddedRunner(Map.of());

    @TempDir
    Path directory;

    private SalesFixture fixture;

    @BeforeEach
    void createTables() throws SQLException {
        fixture = SalesFixture.create(directory);
    }

    private EmbeddedResult runQuery(String sql, String specOverrides, QueryListener listener) {
        AdaptiveQuery query = new AdaptiveQuery();
        query.setSpec(SalesFixture.createSpec(sql, specOverrides));
        return runner.run(query, directory, listener);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void resultMatchesDuckDbAndHasHistory(boolean reuse) throws SQLException {
        EmbeddedResult result = runQuery(REVENUE_SQL, "executors: {reuse: " + reuse + "}", QueryListener.NONE);

        assertThat(result.status().phase()).as(result.status().message()).isEqualTo(Phase.Succeeded);
        assertThat(result.status().result().preview()).isEqualTo(fixture.computeExpectedRows(REVENUE_SQL));
        assertThat(directory.resolve("out/_SUCCESS")).exists();
        assertThat(result.history().stages()).hasSizeGreaterThan(2).anyMatch(stage -> stage.taskCount() > 1);
        assertThat(result.history().getShuffleBytesWritten()).isPositive();
        assertThat(result.history().tasks().stream()
                                .map(TaskRecord::executorId)
                                .distinct()
                                .count()
                        > 2)
                .isEqualTo(!reuse);
    }

    @Test
    void invalidQueryReturnsFailedStatus() {
        assertThat(runQuery("SELECT nope FROM orders", "{}", QueryListener.NONE)
                        .status()
                        .reason())
                .isEqualTo("InvalidSql");
        assertThat(runQuery("SET no.such.key = 1; SELECT 1", "{}", QueryListener.NONE)
                        .status()
                        .reason())
                .isEqualTo("InvalidSpec");
        assertThat(runQuery("SELECT 1", "suspend: true", QueryListener.NONE)
                        .status()
                        .reason())
                .isEqualTo("InvalidSpec");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void cancellingStopsARunningTaskAndLeavesNoOutput() {
        CompletableFuture<Void> running = new CompletableFuture<>();
        CompletableFuture<Void> cancelled =
                running.thenRunAsync(runner::cancel, CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));

        EmbeddedResult result = runQuery(
                "SELECT max(md5(a.id || '' || b.id || c.id)) FROM orders a, orders b, orders c", "{}", status -> {
                    if (status.phase() == Phase.Running) {
                        running.complete(null);
                    }
                });

        cancelled.join();
        assertThat(result.status().reason()).isEqualTo("Cancelled");
        assertThat(directory.resolve("out")).doesNotExist();
    }
}
