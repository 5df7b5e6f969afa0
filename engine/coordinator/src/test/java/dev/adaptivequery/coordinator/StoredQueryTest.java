package dev.adaptivequery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.log.QueryLog;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Json;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What release 0.1.0 stored for one query. Every later release must open these files as they are. */
class StoredQueryTest {
    private static final Path FIXTURE_DIRECTORY =
            Path.of("src/test/resources/format-1").toAbsolutePath();
    private static final QueryLayout LAYOUT =
            new QueryLayout(Location.local(FIXTURE_DIRECTORY).asDirectory());

    @Test
    void logReplaysToFinalState() {
        QueryLog log = new QueryLog(StoreRegistry.local(), LAYOUT, "reader");

        log.load();

        assertThat(log.getState().getTimeline().entryCount()).isEqualTo(7);
        assertThat(log.getState().getStages()).hasSize(4);
        assertThat(log.getState().getDecisions()).hasSize(2);
        assertThat(log.getState().getEnded().orElseThrow().message().full()).contains("44 rows");
    }

    @Test
    void historyContainsStagesAndAttempts() {
        QueryHistory history = QueryHistory.read(StoreRegistry.local(), LAYOUT).orElseThrow();

        assertThat(history.phase()).isEqualTo(Phase.Succeeded);
        assertThat(history.stages()).hasSize(4);
        assertThat(history.tasks()).hasSize(6);
        assertThat(history.getTableBytesRead()).isPositive();
    }

    @Test
    void resourceParsesWithoutUnknownFields() throws IOException {
        JsonNode resource = Json.getMapper()
                .readTree(FIXTURE_DIRECTORY.resolve("resource.json").toFile());

        AdaptiveQuerySpec spec = AdaptiveQuerySpec.parse(resource.get("spec").toString());
        AdaptiveQueryStatus status = Json.readStrictly(Json.write(resource.get("status")), AdaptiveQueryStatus.class);

        assertThat(spec.tables()).hasSize(2);
        assertThat(status.result().rows()).isEqualTo(44);
    }
}
