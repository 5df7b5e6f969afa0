package dev.adaptivequery.conformance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.cli.embedded.EmbeddedResult;
import dev.adaptivequery.cli.embedded.EmbeddedRunner;
import dev.adaptivequery.conformance.oracle.ExpectedResult;
import dev.adaptivequery.conformance.oracle.Oracle;
import dev.adaptivequery.conformance.oracle.Strictness;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.history.StageRecord;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs queries through the embedded coordinator and executors, and compares their results with the oracle's. */
final class QueryHarness implements AutoCloseable {
    /** Several tasks for every stage, even on tiny tables. */
    static final String SEVERAL_TASKS = """
            maxPartitionBytes: 1
            shufflePartitions: 3
            adaptive: {autoBroadcastJoinThreshold: -1, coalescePartitions: {enabled: false}}
            """;

    private final Map<String, Path> tables;
    private final Path directory;
    private final Oracle oracle;
    private int runCount;

    QueryHarness(Map<String, Path> tables, Path directory) {
        this.tables = new TreeMap<>(tables);
        this.directory = directory;
        this.oracle = new Oracle(tables);
    }

    record QueryRun(AdaptiveQueryStatus status, QueryHistory history, Path output) {
        String getPlanText() {
            return String.join("\n", history.plan());
        }

        List<String> getDecisionMessages(String rule) {
            return history.decisions().stream()
                    .filter(decision -> decision.rule().equals(rule))
                    .map(Decision::message)
                    .toList();
        }

        int getMaxTaskCount() {
            return history.stages().stream()
                    .mapToInt(StageRecord::taskCount)
                    .max()
                    .orElse(0);
        }

        QueryRun assertDistributed() {
            assertThat(getPlanText()).doesNotContain("OneTask");
            assertThat(getMaxTaskCount()).as(getPlanText()).isGreaterThan(1);
            return this;
        }
    }

    Oracle getOracle() {
        return oracle;
    }

    /** Creates a table from the rows of {@code query}, distributed round-robin over {@code fileCount} files. */
    void createTable(String name, int fileCount, String query) {
        Path path = directory.resolve("tables").resolve(name);
        path.toFile().mkdirs();
        oracle.getDatabase().execute("CREATE OR REPLACE TABLE source_rows AS FROM (" + query + ")");
        for (int file = 0; file < fileCount; file++) {
            oracle.getDatabase()
                    .execute("COPY (FROM source_rows WHERE rowid %% %d = %d) TO %s"
                            .formatted(fileCount, file, Sql.quoteLiteral(path + "/" + file + ".parquet")));
        }
        registerTable(name, path);
    }

    void registerTable(String name, Path path) {
        oracle.getDatabase()
                .execute("CREATE VIEW %s AS FROM read_parquet(%s)"
                        .formatted(Sql.quoteIdentifier(name), Sql.quoteLiteral(path + "/**/*.parquet")));
        tables.put(name, path);
    }

    /** @param settings YAML, as under {@code spec} */
    QueryRun runQuery(String sql, String settings) {
        Path output = directory.resolve("output-" + runCount++);
        Pattern identifierPattern = Pattern.compile("\\w+");
        Set<String> identifiers = identifierPattern
                .matcher(sql.toLowerCase(Locale.ROOT))
                .results()
                .map(match -> match.group())
                .collect(Collectors.toSet());
        Map<String, Object> job = Map.of(
                "sql",
                sql,
                "tables",
                tables.entrySet().stream()
                        .filter(table -> identifiers.contains(table.getKey()))
                        .map(table -> Map.of(
                                "name", table.getKey(), "path", table.getValue().toString()))
                        .toList(),
                "output",
                Map.of("path", output.toString(), "previewRows", 10),
                "executors",
                Map.of("max", 2),
                "activeDeadlineSeconds",
                60);
        AdaptiveQuerySpec spec = AdaptiveQuerySpec.parse(settings.isEmpty() ? "{}" : settings)
                .withDefaults(AdaptiveQuerySpec.parse(
                        Json.getMapper().valueToTree(job).toString()));
        EmbeddedResult result =
                new EmbeddedRunner(Map.of()).run(SettingsResolver.resolve(spec), directory, QueryListener.NONE);
        return new QueryRun(result.status(), result.history(), output);
    }

    /** Runs the query and asserts that it returns DuckDB's result without a failed attempt. */
    QueryRun assertMatchesOracle(String sql, String settings) {
        try (ExpectedResult expected = oracle.computeExpectedResult(sql)) {
            return assertMatchesOracle(expected, sql, settings);
        }
    }

    QueryRun assertMatchesOracle(ExpectedResult expected, String sql, String settings) {
        QueryRun run = runQuery(sql, settings);
        String context = sql + "\n" + settings + "\n" + run.getPlanText() + "\n";
        assertThat(run.status().phase())
                .as(() -> context + run.status().message())
                .isEqualTo(Phase.Succeeded);
        assertThat(expected.findDifference(run.output(), Strictness.EXACT))
                .as(() -> context)
                .isEmpty();
        assertThat(run.history().decisions())
                .as(() -> context)
                .noneMatch(decision -> decision.message().startsWith("Failed"));
        assertThat(run.getDecisionMessages("Fallback")).as(() -> context).allMatch(QueryHarness::isDocumentedFallback);
        assertThat(run.history().tasks())
                .as(() -> context)
                .noneMatch(task -> task.endState() == TaskRecord.EndState.Failed);
        assertThat(run.history().stages()).as(() -> context).hasSizeLessThan(200);
        new LocalFileStore().deletePrefix(Location.local(run.output()).asDirectory());
        return run;
    }

    /** Whether docs/sql.md lists the cause that a {@code Fallback} decision names, ignoring details in parentheses. */
    private static boolean isDocumentedFallback(String message) {
        String cause = message.replaceFirst("(?s).*?because of (.*?)( \\(.*)?\\.$", "$1");
        try {
            return Files.readString(Path.of("../../docs/sql.md")).contains("| `" + cause + "` |");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads the statements of a file. Each ends with a semicolon at the end of a line. */
    static Stream<String> readStatements(Path file) throws IOException {
        return Pattern.compile(";\\s*\n")
                .splitAsStream(Files.readString(file).replaceAll("(?m)^--.*\n", ""))
                .map(String::strip);
    }

    @Override
    public void close() {
        oracle.close();
    }
}
