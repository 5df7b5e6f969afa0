package dev.adaptivequery.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.cli.CliInvocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestSequenceTest {
    @TempDir
    Path directory;

    private static String createManifest(String name, String table, String outputFields) {
        return """
                ---
                apiVersion: adaptivequery.dev/v1alpha1
                kind: AdaptiveQuery
                metadata: {name: %1$s}
                spec: {sql: FROM t, tables: [{name: t, path: '%2$s'}], output: {path: '%1$s/${day}/', %3$s}}
                """.formatted(name, table, outputFields);
    }

    private static String createPipeline(String firstOutputFields) {
        return createManifest("checked", "raw-$day.csv", firstOutputFields)
                + createManifest("published", "checked/$day/*.parquet", "")
                + createManifest("independent", "raw-$day.csv", "")
                + createManifest("summary", "published/", "");
    }

    @Test
    void runSkipsTheQueriesThatDependOnAFailedOne() throws IOException {
        Files.writeString(directory.resolve("raw-31.csv"), "id\n1\n");
        Path file = Files.writeString(directory.resolve("pipeline.yaml"), createPipeline("minRows: 2"));

        CliInvocation invocation = CliInvocation.run("run", file.toString(), "--param", "day=31");

        assertThat(invocation.exitCode()).as(invocation.err()).isEqualTo(15);
        assertThat(invocation.err())
                .contains(
                        "published: skipped, because it reads the output of checked",
                        "summary: skipped, because it reads the output of published");
        assertThat(directory.resolve("independent/31/_SUCCESS")).exists();
        assertThat(directory.resolve("published")).doesNotExist();
    }

    @Test
    void submitSkipsTheQueriesThatDependOnAnInvalidOne() throws IOException {
        CliInvocation invocation = CliInvocation.runWithInput(
                createPipeline("minRwos: 2"), "submit", "--dry-run", "-", "-o", "json", "--param", "day=31");

        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.parseResources())
                .extracting(query -> query.at("/metadata/name").asText())
                .containsExactly("independent");
    }

    @Test
    void failFastSkipsIndependentQueriesToo() {
        CliInvocation invocation =
                CliInvocation.runWithInput(createPipeline("minRwos: 2"), "submit", "--dry-run", "-", "--fail-fast");

        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.out()).isEmpty();
        assertThat(invocation.err()).contains("independent: skipped", "--fail-fast");
    }
}
