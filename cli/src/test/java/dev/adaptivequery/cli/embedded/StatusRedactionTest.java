package dev.adaptivequery.cli.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.cli.remote.AwsEnvironment;
import dev.adaptivequery.cli.remote.HistoryReader;
import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.coordinator.Coordinator;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Receives what the operator receives for its statuses, events and log. */
class StatusRedactionTest implements QueryListener {
    private static final String STORE = QuerySettings.DEFAULT_STORE;
    private static final String VALUE = "confidential";

    @TempDir
    Path directory;

    private final List<Object> published = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private AdaptiveQueryStatus status;

    @BeforeEach
    void writeTables() throws IOException {
        Path warehouse = Files.createDirectory(directory.resolve("warehouse"));
        Files.createDirectory(directory.resolve("shuffle"));
        Files.writeString(warehouse.resolve("t.csv"), "id,note\n1,2\n2," + VALUE + "\n");
        Files.writeString(warehouse.resolve("t.json"), "{\"note\": 1}\n{\"note\": \"" + VALUE + "\"}\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT note::INT FROM t   | t.csv                                                                  | Conversion Error: [redacted] to INT32 when casting from source column note
            SELECT error(note) FROM t WHERE id = 2 | t.csv                                                     | Invalid Input Error: [redacted]
            SELECT sum(note) FROM t   | t.csv, columns: [{name: id, type: INT}, {name: note, type: INT}]       | t.csv
            SELECT sum(note) FROM t   | t.json, columns: [{name: note, type: INT}]                             | t.json
            """)
    void onlyTheHistoryHoldsTheValueInAnError(String sql, String table, String expectedText) {
        runQuery(sql, table);

        assertThat(status.message()).contains(expectedText, "aq report");
        assertThat(toJson(published)).doesNotContain(VALUE);
        assertThat(restoreStatus().message()).contains(VALUE);
    }

    @Test
    void onlyTheHistoryHoldsTheColumnNamesOfAPivot() {
        runQuery("PIVOT t ON note USING sum(id)", "t.csv");

        assertThat(status.phase()).as(status.message()).isEqualTo(Phase.Succeeded);
        assertThat(toJson(published)).doesNotContain(VALUE);
        assertThat(restoreStatus().finalPlan()).anyMatch(line -> line.contains(VALUE));
    }

    @Test
    void onlyTheHistoryHoldsAPivotColumnNameInACastError() {
        runQuery("SELECT COLUMNS('^c')::INT FROM (PIVOT t ON note USING max(note) GROUP BY id)", "t.csv");

        assertThat(toJson(published)).doesNotContain(VALUE);
        assertThat(restoreStatus().message()).contains("Conversion Error", VALUE);
    }

    @Test
    void aUserWithoutCredentialsKeepsTheRedactedStatus() {
        runQuery("SELECT note::INT FROM t", "t.csv");
        HistoryReader reader = new HistoryReader(
                STORE,
                () -> StoreRegistry.s3(Map.of(STORE, new AwsEnvironment(Map.of()).getStoreConfig(STORE))),
                notes::add);

        assertThat(reader.restoreRedactedText(status)).isEqualTo(status);
        assertThat(notes).singleElement().asString().contains("s3://shuffle/query/", "AWS_ACCESS_KEY_ID");
    }

    private void runQuery(String sql, String table) {
        QuerySettings settings = SettingsResolver.resolve(AdaptiveQuerySpec.parse(
                "{sql: \"%s\", tables: [{name: t, path: %s}], output: {path: out}}".formatted(sql, table)));
        QuerySubmission submission = new QuerySubmission(
                "query",
                settings,
                openStores(),
                Location.s3(STORE, "s3://warehouse/"),
                Location.s3(STORE, "s3://shuffle/"),
                "query",
                "embedded");
        CompletableFuture<Coordinator> coordinator = new CompletableFuture<>();
        ThreadExecutorPool pool =
                new ThreadExecutorPool(coordinator, submission.stores(), directory.resolve("scratch"), 1);
        coordinator.complete(
                Coordinator.start(submission, RuntimeSettings.of(settings), new FileCommitterFactory(), pool, this));
        coordinator.join().getCompletion().join();
    }

    private StoreRegistry openStores() {
        return StoreRegistry.of(Map.of(STORE, new BucketDirectoryStore(directory)));
    }

    private AdaptiveQueryStatus restoreStatus() {
        return new HistoryReader(STORE, this::openStores, notes::add).restoreRedactedText(status);
    }

    private static String toJson(Object value) {
        return new String(Json.write(value), UTF_8);
    }

    @Override
    public void onStatusChanged(AdaptiveQueryStatus newStatus) {
        status = newStatus;
        published.add(newStatus);
    }

    @Override
    public void onDecision(Decision decision) {
        published.add(decision);
    }

    @Override
    public void onAttemptEnded(TaskRecord attempt) {
        published.add(attempt);
    }
}
