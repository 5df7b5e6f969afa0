package dev.adaptivequery.cli.embedded;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.connector.committer.FileCommitterFactory;
import dev.adaptivequery.coordinator.Coordinator;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.submission.QuerySubmission;
import dev.adaptivequery.coordinator.submission.RuntimeSettings;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** A writable copy, in {@code directory}, of one query's state as release 0.1.0 stored it. */
record StoredQueryFixture(Path directory, QuerySettings settings) {
    static final Path RESOURCES = Path.of("src/test/resources/release-0.1.0");
    static final String QUERY_ID = "stored-query";

    static StoredQueryFixture copy(String name, Path directory) throws IOException {
        copyFiles(RESOURCES.resolve(name), directory);
        copyFiles(RESOURCES.resolve("tables"), directory.resolve("warehouse/tables"));
        AdaptiveQuerySpec spec = AdaptiveQuerySpec.parse(Files.readString(directory.resolve("spec.yaml")));
        return new StoredQueryFixture(directory, SettingsResolver.resolve(spec));
    }

    private static void copyFiles(Path source, Path target) throws IOException {
        for (String key : listKeys(source)) {
            Files.createDirectories(target.resolve(key).getParent());
            Files.copy(source.resolve(key), target.resolve(key));
        }
    }

    /** Returns the sorted relative paths of the files below {@code root}. */
    static List<String> listKeys(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> root.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }

    /** Runs a coordinator until the query is cleaned up. {@link #QUERY_ID} recovers the stored query. */
    AdaptiveQueryStatus runQuery(String queryId) {
        QuerySubmission submission = createSubmission(queryId);
        CompletableFuture<Coordinator> coordinator = new CompletableFuture<>();
        ThreadExecutorPool pool = new ThreadExecutorPool(coordinator, submission.stores(), getScratchDirectory(), 1);
        AtomicReference<AdaptiveQueryStatus> lastStatus = new AtomicReference<>();
        coordinator.complete(Coordinator.start(
                submission, RuntimeSettings.of(settings), new FileCommitterFactory(), pool, lastStatus::set));
        coordinator.join().getCompletion().join();
        return lastStatus.get();
    }

    private QuerySubmission createSubmission(String queryId) {
        String store = QuerySettings.DEFAULT_STORE;
        return new QuerySubmission(
                queryId,
                settings,
                StoreRegistry.of(Map.of(store, new BucketDirectoryStore(directory))),
                Location.s3(store, "s3://warehouse/"),
                Location.s3(store, "s3://shuffle/"),
                queryId,
                "embedded");
    }

    /** Exists only if an executor was started. */
    Path getScratchDirectory() {
        return directory.resolve("scratch");
    }

    Path getOutputDirectory() {
        return directory.resolve("warehouse/out");
    }

    QueryHistory readHistory() {
        QuerySubmission submission = createSubmission(QUERY_ID);
        return QueryHistory.read(submission.stores(), submission.getLayout()).orElseThrow();
    }

    /** Runs the spec's SQL on a single DuckDB. */
    List<String> computeExpectedRows() throws SQLException {
        String sql = settings.sql();
        for (Map.Entry<String, ?> parameter : settings.parameters().entrySet()) {
            sql = sql.replace("$" + parameter.getKey(), parameter.getValue().toString());
        }
        return queryRows(sql);
    }

    List<String> readOutputRows() throws SQLException {
        return queryRows(
                "FROM read_%s('%s/**/part-*')".formatted(settings.output().format(), getOutputDirectory()));
    }

    /** Returns each row as text, with its columns sorted by name, because partition columns are read last. */
    private List<String> queryRows(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE VIEW orders AS FROM '%1$s/orders/*.parquet';
                    CREATE VIEW customers AS FROM '%1$s/customers.csv'""".formatted(directory.resolve("warehouse/tables")));
            try (ResultSet result = statement.executeQuery(sql)) {
                List<String> rows = new ArrayList<>();
                while (result.next()) {
                    List<String> values = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        values.add(result.getMetaData().getColumnLabel(column) + "=" + result.getString(column));
                    }
                    rows.add(values.stream().sorted().toList().toString());
                }
                return rows;
            }
        }
    }
}
