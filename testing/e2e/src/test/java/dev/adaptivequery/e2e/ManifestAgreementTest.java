package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.cli.Main;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.e2e.harness.ClusterExtension;
import dev.adaptivequery.e2e.harness.CommandResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Checks that aq and the API server parse a manifest to the same settings, and reject the same manifests. */
class ManifestAgreementTest {
    private static final String START = """
            apiVersion: adaptivequery.dev/v1alpha1
            kind: AdaptiveQuery
            metadata:
              name: typed
            spec:
              sql: |
                SELECT 'é'
            """;
    private static final String MANIFEST = START + "  output: {path: out/}\n";

    @RegisterExtension
    final ClusterExtension extension = new ClusterExtension();

    @TempDir
    Path directory;

    @BeforeEach
    void installChart() {
        extension.getInstallation().configureChart();
    }

    private static String createManifestWith(String field) {
        return (field.startsWith("output:") ? START : MANIFEST) + "  " + field + "\n";
    }

    @Test
    void bothParseValidManifestsToEqualSettings() throws IOException {
        List<String> manifests = new ArrayList<>(List.of(
                "\uFEFF" + MANIFEST,
                MANIFEST.replace("\n", "\r\n"),
                "---\n# nothing\n---\n" + MANIFEST + "---\n",
                createManifestWith("timeZone: Asia/Tokyo\n  timeZone: UTC")));
        """
        executors: {cpu: 1, memory: 4Gi}
        executors: {cpu: 0.5, memory: 512m}
        executors: {cpu: 500m, max: 2.0, reuse: no}
        executors: {cpu: "2", pod: {tolerations: [{key: a, operator: Exists}], labels: {a: "1"}}}
        executors: {<<: {max: 3}, pod: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}}}
        executors:
        executors: {max: 5, <<: [{max: 3}, {max: 4}]}
        parameters: {a: null}
        misspelt:
        maxPartitionBytes: 64MB
        maxPartitionBytes: 1.5 GiB
        maxPartitionBytes: 1_000_000
        maxPartitionBytes: 1e6
        shufflePartitions: auto
        shufflePartitions: "200"
        adaptive: {autoBroadcastJoinThreshold: -1, skewJoin: {skewedPartitionFactor: 1.5}}
        adaptive: {autoBroadcastJoinThreshold: "-1", enabled: off}
        adaptive: {optimizer: {excludedRules: [BroadcastJoin]}}
        adaptive: {optimizer: {excludedRules: "org.apache.spark.sql.execution.adaptive.OptimizeSkewedJoin,RuntimeFilter"}}
        parameters: {a: 2026-01-31, b: NO, c: 010, d: 09, e: 0x1F, f: 12:30, g: 1.10, h: "007", i: 9007199254740993, j: .5, k: 2026-01-31T10:00:00Z}
        tables: [{name: t, path: a, options: {header: true, skip: 1, nullstr: [NA, ""]}, columns: [{name: a, type: INT}]}]
        output: {previewRows: 5}
        output: {path: a, partitionBy: [day], mode: OverwritePartitions, minRows: 5000000000}
        """.lines().map(ManifestAgreementTest::createManifestWith).forEach(manifests::add);

        assertThat(manifests).allSatisfy(manifest -> {
            JsonNode stored =
                    new ObjectMapper().readTree(dryRunKubectl(manifest).assertSuccess());
            JsonNode read = new ObjectMapper().readTree(dryRunAq(manifest).assertSuccess());
            assertThat(SettingsResolver.resolve(SpecJson.toSpec(read.get("spec"))))
                    .isEqualTo(SettingsResolver.resolve(SpecJson.toSpec(stored.get("spec"))));
        });
    }

    @Test
    void bothRejectInvalidManifests() {
        List<String> manifests = new ArrayList<>(List.of(
                START,
                MANIFEST + "extra: 1\n",
                MANIFEST.replace("typed", "Typed"),
                MANIFEST.replace("typed", "typed\n  labels: {a: b c}"),
                MANIFEST.replace("  output", "\toutput")));
        """
        executor: {max: 1}
        executors: {max: "2"}
        executors: {max: 3000000000}
        executors: {cpu: 0}
        parameters: {a: .inf}
        executors: {cpu: half}
        executors: {cpu: true}
        executors: {cpu: [1]}
        executors: {cpu: {}}
        executors: {pod: {labels: {a: 1}}}
        executors: {pod: {affinity: {nodeAfinity: {}}}}
        executors: {pod: {tolerations: [{tolerationSeconds: soon}]}}
        maxPartitionBytes: 0
        maxPartitionBytes: 0Mi
        maxPartitionBytes: 1.5
        maxPartitionBytes: 64XB
        shufflePartitions: 100001
        shufflePartitions: Auto
        suspend: "true"
        adaptive: {autoBroadcastJoinThreshold: -2}
        adaptive: {skewJoin: {skewedPartitionFactor: "5"}}
        adaptive: {optimizer: {excludedRules: 5}}
        adaptive: {optimizer: {excludedRules: {a: b}}}
        parameters: [a]
        tables: [{name: t}]
        tables: [null]
        tables: [{name: t, path: a, format: CSV}]
        tables: [{name: t, path: a}, {name: t, path: b}]
        output: {}
        output: {path: ""}
        output: {path: a, partitionBy: day}
        output: {path: a, partitionBy: [day], mode: Overwrite}
        output: {path: a, mode: OverwritePartitions}
        """.lines().map(ManifestAgreementTest::createManifestWith).forEach(manifests::add);

        assertThat(manifests).allSatisfy(manifest -> {
            dryRunKubectl(manifest).assertFailure();
            assertThat(dryRunAq(manifest).assertFailure()).containsPattern("typed.yaml:[0-9]+: ");
        });
    }

    @Test
    void onlyTheMutableFieldsMayChange() throws IOException {
        String manifest = createManifestWith(
                "suspend: true\n  parameters: {a: 1}\n  executors: {cpu: 0.5}\n  adaptive: {optimizer: {excludedRules: [BroadcastJoin]}}\n  tables: [{name: t, path: a, options: {skip: 1}}]");
        extension
                .getInstallation()
                .runKubectl("apply", "-f", writeManifest(manifest))
                .assertSuccess();
        Function<String, CommandResult> patch = change -> extension
                .getInstallation()
                .runKubectl(
                        "patch", "aq", "typed", "--dry-run=server", "--type=merge", "--patch=spec: {" + change + "}");

        assertThat(List.of(
                        "suspend: false",
                        "executors: {max: 3}",
                        "activeDeadlineSeconds: 9",
                        "ttlSecondsAfterFinished: 0"))
                .allSatisfy(change -> patch.apply(change).assertSuccess());
        assertThat(List.of(
                        "sql: x",
                        "parameters: {a: 2}",
                        "parameters: null",
                        "executors: {cpu: 2}",
                        "executors: {max: 3, memory: 1Gi}",
                        "timeZone: UTC",
                        "output: {mode: Append}",
                        "tables: [{name: t, path: a, options: {skip: 2}}]",
                        "adaptive: {optimizer: {excludedRules: [RuntimeFilter]}}"))
                .allSatisfy(change -> assertThat(patch.apply(change).assertFailure())
                        .contains("delete the query and apply it again"));
    }

    private String writeManifest(String manifest) throws IOException {
        return Files.writeString(directory.resolve("typed.yaml"), manifest).toString();
    }

    private CommandResult dryRunKubectl(String manifest) throws IOException {
        return extension
                .getInstallation()
                .runKubectl("apply", "--dry-run=server", "--output=json", "-f", writeManifest(manifest));
    }

    private CommandResult dryRunAq(String manifest) throws IOException {
        List<String> line = List.of("submit", "--dry-run", "--output=json", writeManifest(manifest));
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output);
        int exitCode = Main.execute(
                new Terminal(InputStream.nullInputStream(), writer, writer, false, false, Map.of()),
                line.toArray(String[]::new));
        return new CommandResult(line, exitCode, output.toString());
    }
}
