package dev.adaptivequery.cli.embedded;

import static dev.adaptivequery.cli.embedded.StoredQueryFixture.QUERY_ID;
import static dev.adaptivequery.cli.embedded.StoredQueryFixture.RESOURCES;
import static dev.adaptivequery.cli.embedded.StoredQueryFixture.listKeys;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.types.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Recovers the queries that release 0.1.0 stored, as an operator does after an upgrade. */
@Timeout(120)
class Release010CompatibilityTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"mid-stage", "mid-result-stage", "suspended", "out-of-memory"})
    void unfinishedQuerySucceeds(String name) throws IOException, SQLException {
        StoredQueryFixture fixture = StoredQueryFixture.copy(name, directory);

        assertSucceeded(fixture, fixture.runQuery(QUERY_ID));

        assertThat(fixture.getScratchDirectory()).exists();
        assertThat(fixture.readHistory().phase()).isEqualTo(Phase.Succeeded);
    }

    @ParameterizedTest
    @ValueSource(strings = {"result-staged", "mid-commit"})
    void stagedResultIsCommittedWithoutExecutors(String name) throws IOException, SQLException {
        StoredQueryFixture fixture = StoredQueryFixture.copy(name, directory);

        assertSucceeded(fixture, fixture.runQuery(QUERY_ID));

        assertThat(fixture.getScratchDirectory()).doesNotExist();
        // The same run of release 0.1.0 went on to write the "committed" fixture.
        Path expectedDirectory = RESOURCES.resolve("committed/warehouse/out");
        List<String> expectedKeys = listKeys(expectedDirectory);
        assertThat(listKeys(fixture.getOutputDirectory())).isEqualTo(expectedKeys);
        for (String key : expectedKeys) {
            assertThat(fixture.getOutputDirectory().resolve(key))
                    .hasSameBinaryContentAs(expectedDirectory.resolve(key));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"committed", "local-shuffle-read", "rebalanced-lateral", "runtime-filter", "set-operations"})
    void succeededQueryReportsItsResultAndHistory(String name) throws IOException, SQLException {
        StoredQueryFixture fixture = StoredQueryFixture.copy(name, directory);
        QueryHistory history = fixture.readHistory();

        AdaptiveQueryStatus status = fixture.runQuery(QUERY_ID);

        assertSucceeded(fixture, status);
        assertThat(fixture.getScratchDirectory()).doesNotExist();
        assertThat(history.message()).isEqualTo(status.message());
        assertThat(history.stages()).hasSameSizeAs(status.stages());
        assertThat(history.getTableBytesRead()).isPositive();
        assertThat(status.finalPlan()).isEqualTo(history.plan());
    }

    @Test
    void failedQueryReportsItsError() throws IOException {
        StoredQueryFixture fixture = StoredQueryFixture.copy("failed", directory);
        assertThat(fixture.readHistory().tasks())
                .anyMatch(task -> String.valueOf(task.error()).contains("invalid order"));

        AdaptiveQueryStatus status = fixture.runQuery(QUERY_ID);

        assertThat(status.phase()).isEqualTo(Phase.Failed);
        assertThat(status.reason()).isEqualTo("QueryError");
        assertThat(status.message()).contains("invalid order");
    }

    @ParameterizedTest
    @ValueSource(strings = {"committed", "mid-commit"})
    void newQueryWithStoredIdempotencyKeyCommitsNothing(String name) throws IOException, SQLException {
        StoredQueryFixture fixture = StoredQueryFixture.copy(name, directory);

        AdaptiveQueryStatus status = fixture.runQuery("new-query");

        assertThat(status.phase()).isEqualTo(Phase.Succeeded);
        assertThat(status.message()).contains("Nothing was committed", "monday", "36 rows", QUERY_ID);
        assertThat(fixture.readOutputRows()).containsExactlyInAnyOrderElementsOf(fixture.computeExpectedRows());
    }

    @Test
    void logsContainEverySubtypeOfTheRelease() throws IOException {
        Set<String> planNodes = new TreeSet<>();
        Set<String> entriesAndPartitionSpecs = new TreeSet<>();
        for (String key : listKeys(RESOURCES)) {
            if (key.contains("/" + QUERY_ID + "/log/")) {
                JsonNode entry =
                        Json.getMapper().readTree(RESOURCES.resolve(key).toFile());
                planNodes.addAll(entry.findValuesAsText("node"));
                entriesAndPartitionSpecs.addAll(entry.findValuesAsText("@type"));
            }
        }

        assertThat(String.join(" ", planNodes))
                .isEqualTo("Aggregate DistinctOn Empty Exchange Filter Join KeyFiltered Lateral Limit OneTask Project"
                        + " Rebalance Sampled Scan SetOperation SharedRead Sort StageRead Union Unnest Values Window");
        assertThat(String.join(" ", entriesAndPartitionSpecs))
                .isEqualTo("Blocks Ended Enlarged Maps Planned Replanned ResultStaged Resumed Splits StageFinished"
                        + " Started Suspended");
    }

    private void assertSucceeded(StoredQueryFixture fixture, AdaptiveQueryStatus status)
            throws IOException, SQLException {
        List<String> expectedRows = fixture.computeExpectedRows();
        assertThat(status.phase()).as(status.message()).isEqualTo(Phase.Succeeded);
        assertThat(status.result().rows()).isEqualTo(expectedRows.size()).isPositive();
        assertThat(fixture.readOutputRows()).containsExactlyInAnyOrderElementsOf(expectedRows);
        assertThat(listKeys(fixture.getOutputDirectory()))
                .contains("_SUCCESS")
                .noneMatch(key -> key.startsWith("_aq/staging/"));
        assertThat(listKeys(directory.resolve("shuffle"))).noneMatch(key -> key.contains("/work/"));
    }
}
