package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.e2e.harness.AppliedQuery;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.Installation;
import dev.adaptivequery.e2e.harness.SalesDataset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CommandLineTest {
    private static final String NAMESPACE = "--namespace=" + Installation.NAMESPACE;

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @TempDir
    Path directory;

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    private AqProcess startAq(String... arguments) throws IOException {
        return AqProcess.start(extension.getInstallation().getCluster(), directory, arguments);
    }

    private String writeManifest(String... overrides) throws IOException {
        String json = AppliedQuery.buildManifest(Installation.NAMESPACE, "sales", overrides)
                .toString();
        return Files.writeString(Files.createTempFile(directory, "query", ".json"), json)
                .toString();
    }

    @Test
    void submitsAQueryAndShowsItsPlanRowsAndReport() throws IOException {
        String manifest = writeManifest("adaptive: {coalescePartitions: {enabled: true}}", "output: {mode: Overwrite}");

        AqProcess submit = startAq("submit", manifest).assertExitCode(0);

        assertThat(submit.readStderr())
                .contains("sales: stage 1 done", "sales: CoalescePartitions", "sales: Succeeded");
        assertThat(submit.readStdout()).contains("13 rows", "isFinalPlan=true");
        assertThat(startAq("plan", "sales", NAMESPACE).assertExitCode(0).readStdout())
                .containsPattern("(?m)^\\+ .*AQEShuffleRead coalesced");
        String here = startAq(
                        "run",
                        "--sql",
                        SalesDataset.SQL,
                        "--table",
                        "sales=s3://warehouse/e2e/sales/",
                        "--table",
                        "shops=s3://warehouse/e2e/shops/")
                .assertExitCode(0)
                .readStdout();
        List<String> rows = startAq("results", "sales", NAMESPACE)
                .assertExitCode(0)
                .readStdout()
                .lines()
                .toList();
        assertThat(rows).hasSize(2 + 13).isSubsetOf(here.lines().toList());
        startAq("report", "aq/sales", NAMESPACE).assertExitCode(0);
        assertThat(Chromium.renderPage(directory.resolve("sales.html")))
                .contains("Partition sizes", "<canvas", "CoalescePartitions");

        assertThat(startAq("submit", manifest).assertExitCode(3).readStderr()).contains("has already run (Succeeded");
        assertThat(startAq("submit", manifest, "--replace").assertExitCode(0).readStderr())
                .contains("deleting", "submitted to", "Succeeded");
    }

    @Test
    void attachesToARunningQueryAndLeavesItRunningWhenInterrupted() throws IOException {
        String manifest = writeManifest("suspend: true");

        assertThat(startAq("submit", manifest)
                        .awaitProgress("Suspended")
                        .terminate()
                        .readStderr())
                .contains("left running");
        assertThat(startAq("submit", manifest, "--conf", "shufflePartitions=9")
                        .assertExitCode(3)
                        .readStderr())
                .contains("different spec");
        startAq("report", "sales", NAMESPACE).assertExitCode(0);
        assertThat(Chromium.renderPage(directory.resolve("sales.html"))).contains("phase Suspended");

        AqProcess second = startAq("submit", manifest).awaitProgress("attached");
        extension
                .getInstallation()
                .runKubectl("patch", "aq", "sales", "--type=merge", "--patch={\"spec\": {\"suspend\": false}}")
                .assertSuccess();
        assertThat(second.assertExitCode(0).readStdout()).contains("13 rows");
    }

    @Test
    void exitCodeIdentifiesTheFailure() throws IOException {
        assertThat(startAq(
                                "submit",
                                NAMESPACE,
                                "--sql",
                                "SELECT amont FROM s",
                                "--table",
                                "s=e2e/sales/",
                                "--preview",
                                "1")
                        .assertExitCode(10)
                        .readStderr())
                .contains("Failed (InvalidSql)", "amont");
        assertThat(startAq("plan", "nothing", NAMESPACE).assertExitCode(4).readStderr())
                .contains("no query named nothing");
        assertThat(startAq("plan", "nothing", "--context", "mistyped")
                        .assertExitCode(2)
                        .readStderr())
                .contains("no context named mistyped");

        AqProcess follower = startAq("submit", writeManifest("suspend: true")).awaitProgress("Suspended");
        extension.getInstallation().runKubectl("delete", "aq", "sales").assertSuccess();
        follower.assertExitCode(40);
    }

    @Test
    void onlyAUserWithTheStoresCredentialsSeesAValueFromATable() throws IOException {
        String value = "region-";
        AppliedQuery query = extension.applyQuery("sql: SELECT region::INT FROM shops");

        assertThat(query.awaitFailure("QueryError")).contains("Conversion Error", "source column region");
        assertThat(query.awaitEvent("Failed")).doesNotContain(value);
        assertThat(query.describeResource() + extension.getInstallation().readOperatorLog())
                .doesNotContain(value);
        assertThat(startAq("report", query.getName(), NAMESPACE)
                        .assertExitCode(0)
                        .readStderr())
                .contains(value);
        assertThat(startAq(
                                "submit",
                                NAMESPACE,
                                "--sql",
                                "SELECT region::INT FROM s",
                                "--table",
                                "s=e2e/shops/",
                                "--preview",
                                "1")
                        .assertExitCode(13)
                        .readStderr())
                .containsSubsequence("[redacted]", "the full message is", value);
    }

    @Test
    void anInterruptedRunLeavesNothingBehind() throws IOException {
        String endless = "SELECT sum(hash(a.id, b.id, c.id)) AS total FROM s a, s b, s c";

        startAq("run", "--sql", endless, "--table", "s=s3://warehouse/e2e/sales/", "--to", "result")
                .awaitProgress("started")
                .terminate();

        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files.filter(Files::isRegularFile))
                    .allMatch(file -> file.toString().endsWith(".txt"));
        }
    }

    /** The archive is the one that {@code mvn verify} made. */
    @Test
    void theArchiveWorksOutsideTheCheckout() throws IOException {
        Path archive;
        try (Stream<Path> files = Files.list(Path.of("cli/target").toAbsolutePath())) {
            archive = files.filter(file -> file.toString().endsWith(".tar.gz"))
                    .findFirst()
                    .orElseThrow();
        }
        Map<String, String> environment = Map.of(
                "PATH", directory.resolve("bin") + ":" + System.getenv("PATH"), "XDG_CACHE_HOME", directory.toString());
        String script = """
                tar -xzf "$0" --strip-components=1
                aq run examples/skewed-join.yaml
                kubectl aq submit "$1"
                """;

        AqProcess shell = new AqProcess(
                extension.getInstallation().getCluster(),
                directory,
                environment,
                List.of("sh", "-ec", script, archive.toString(), writeManifest()));

        assertThat(shell.assertExitCode(0).readStdout()).contains("skew=true", "Result of sales");
    }
}
