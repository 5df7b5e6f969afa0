package dev.adaptivequery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.adaptivequery.cli.CliInvocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
    private static final String TOTALS_SQL =
            "SELECT team, sum(score) AS total FROM scores WHERE score >= $least GROUP BY ALL ORDER BY ALL";

    @TempDir
    Path directory;

    @BeforeEach
    void writeTable() throws IOException {
        Files.writeString(directory.resolve("scores.csv"), "team,score\nred,1\nblue,20\nred,3\nred,4\n");
    }

    private CliInvocation runTotalsQuery(String command, String... options) {
        return CliInvocation.run(Stream.concat(
                        Stream.of(
                                command,
                                "--sql",
                                TOTALS_SQL,
                                "--table",
                                "scores=" + directory.resolve("scores.csv"),
                                "--param",
                                "least=2"),
                        Stream.of(options))
                .toArray(String[]::new));
    }

    private String createManifest(String name, String sql) {
        return """
                ---
                apiVersion: adaptivequery.dev/v1alpha1
                kind: AdaptiveQuery
                metadata: {name: %s}
                spec: {sql: "%s", tables: [{name: scores, path: scores.csv}], output: {previewRows: 5}}
                """.formatted(name, sql);
    }

    @Test
    void printsResultToStdoutAndProgressToStderr() {
        CliInvocation invocation =
                runTotalsQuery("run", "--to", directory.resolve("out").toString());

        assertThat(invocation.exitCode()).as(invocation.err()).isZero();
        assertThat(invocation.out())
                .containsSubsequence(
                        "team  total",
                        "blue     20",
                        "red       7",
                        "2 rows, in 1 file",
                        "Final plan",
                        "isFinalPlan=true");
        assertThat(invocation.err()).contains("query: stage 1 done", "query: Succeeded");
        assertThat(directory.resolve("out/_SUCCESS")).exists();
    }

    @Test
    void continuesAfterFailuresAndReturnsTheFirstExitCode() throws IOException {
        Path file = Files.writeString(
                directory.resolve("q.yaml"),
                createManifest("a", "SELECT nope FROM scores")
                        + createManifest("b", "SET a.b = 1; SELECT 1")
                        + createManifest("c", "SELECT max(score) FROM scores"));

        CliInvocation invocation = CliInvocation.run("run", file.toString(), "-o", "json");

        assertThat(invocation.exitCode()).isEqualTo(10);
        assertThat(invocation.parseResources())
                .extracting(query -> query.at("/status/reason").asText())
                .containsExactly("InvalidSql", "InvalidSpec", "");
        assertThat(invocation.parseResources().get(2).at("/status/result/preview"))
                .hasToString("[[\"20\"]]");
    }

    /** The launcher ignores their failure, which would only make every start slower. */
    @Test
    void theLaunchersTrainingQueriesSucceed() throws IOException {
        Path training = Files.createDirectory(directory.resolve("training"));
        for (String name : List.of("queries.yaml", "scores.csv")) {
            Files.copy(Path.of("src/main/distribution/training", name), training.resolve(name));
        }

        CliInvocation invocation =
                CliInvocation.run("run", training.resolve("queries.yaml").toString());

        assertThat(invocation.exitCode()).as(invocation.err()).isZero();
    }

    @Test
    void explainWritesNothing() {
        CliInvocation invocation =
                runTotalsQuery("explain", "--to", directory.resolve("out").toString());

        assertThat(invocation.out()).as(invocation.err()).contains("Initial plan", "isFinalPlan=false", "scores");
        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void savesAReportAndTheHistory() throws IOException {
        CliInvocation invocation = runTotalsQuery(
                "run",
                "--report",
                directory.resolve("new/report.html").toString(),
                "--history",
                directory.toString(),
                "--conf",
                "spark.sql.adaptive.logLevel=x");

        assertThat(invocation.err()).contains("Ignored spark.sql.adaptive.logLevel");
        assertThat(directory.resolve("new/report.html"))
                .content()
                .contains("isFinalPlan=true", "\"ending\":\"Won\"")
                .doesNotContain("\"blue\"");
        assertThat(new ObjectMapper()
                        .readTree(directory.resolve("query.json").toFile())
                        .get("tasks"))
                .hasSizeGreaterThan(1);
    }
}
