package dev.adaptivequery.cli.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.cli.CliInvocation;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestFilesTest {
    private static final String VALID_MANIFEST = """
            apiVersion: adaptivequery.dev/v1alpha1
            kind: AdaptiveQuery
            metadata:
              name: revenue
            spec:
              sql: |
                SELECT 'é'
                FROM t
              output:
                path: out/
              executors:
                cpu: 500m
            """;

    private static CliInvocation submitDryRun(String manifest) {
        return CliInvocation.runWithInput(manifest, "submit", "--dry-run", "-", "-o", "json");
    }

    static Stream<String> createEquivalentManifests() {
        return Stream.of(
                "\uFEFF" + VALID_MANIFEST,
                VALID_MANIFEST.replace("\n", "\r\n"),
                "---\n# nothing\n---\n" + VALID_MANIFEST + "...\n---\n",
                VALID_MANIFEST.replace("500m", "500m   # half a core"),
                VALID_MANIFEST + "  timeZone:\nstatus: {phase: Succeeded}\n",
                VALID_MANIFEST.replace("cpu: 500m", "<<: {cpu: 500m}"),
                VALID_MANIFEST.replace("  name: revenue", "  name: revenue\n  uid: abc\n  resourceVersion: '7'"),
                "{apiVersion: v1, kind: ConfigMap}\n---\n" + VALID_MANIFEST,
                "apiVersion: v1\nkind: List\nitems:\n-\n" + VALID_MANIFEST.indent(2),
                submitDryRun(VALID_MANIFEST).out().replace(",", ",\n\t"));
    }

    @ParameterizedTest
    @MethodSource("createEquivalentManifests")
    void equivalentManifestsParseEqually(String input) {
        assertThat(submitDryRun(input).out())
                .contains("SELECT 'é'\\nFROM t\\n")
                .isEqualTo(submitDryRun(VALID_MANIFEST).out());
    }

    @Test
    void readsUtf16AsPowerShellSavesIt(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("query.yaml"), "\uFEFF" + VALID_MANIFEST, StandardCharsets.UTF_16LE);

        assertThat(CliInvocation.run("submit", "--dry-run", file.toString(), "-o", "json")
                        .out())
                .isEqualTo(submitDryRun(VALID_MANIFEST).out());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-01-31 | "2026-01-31"
            NO         | false
            010        | 8
            0x1F       | 31
            1_000      | 1000
            09         | 9
            1e3        | 1000.0
            12:30      | "12:30"
            "010"      | "010"
            !!str 5    | "5"
            """)
    void parsesPlainScalarsLikeKubectl(String input, String json) throws IOException {
        assertThat(submitDryRun(VALID_MANIFEST + "  parameters:\n    p: " + input)
                        .parseResources()
                        .get(0)
                        .at("/spec/parameters/p"))
                .hasToString(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            executors:      | executor:           | :11: spec.executor: unknown field; the nearest is executors
            cpu: 500m       | cpu: half           | :12: spec.executors.cpu: must be a number of cores
            path: out/      | mode: Append        | :9: spec.output: needs a path
            name: revenue   | name: Revenue_1     | :4: metadata.name: must be
            name: revenue   | nmae: revenue       | :4: metadata.nmae: unknown field; the nearest is name
            v1alpha1        | v1                  | :1: apiVersion: must be adaptivequery.dev/v1alpha1
            kind: Adaptive  | kind: Adaptiv       | :2: kind: must be AdaptiveQuery
            spec:           | 'suspend:'          | :5: suspend: unknown field; it belongs under spec
            cpu: 500m       | 'cpu: [1'           | not valid YAML
            cpu: 500m       | 'n: 1'              | :12: kubectl reads the name n as false
            cpu: 500m       | 'cpu: {{ cpu }}'    | :12: a field name must be a string
            cpu: 500m       | 'cpu: &a [*a]'      | nested 50 deep
            """)
    void errorNamesTheLine(String original, String replacement, String message) {
        CliInvocation invocation = submitDryRun(VALID_MANIFEST.replace(original, replacement));

        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.err()).contains(message);
    }

    @Test
    void namesANonBreakingSpace() {
        assertThat(submitDryRun(VALID_MANIFEST.replace("apiVersion: ", "apiVersion:\u00a0"))
                        .err())
                .contains("line 1 has a non-breaking space");
        assertThat(submitDryRun(VALID_MANIFEST.replace("  name", "\u00a0\u00a0name"))
                        .err())
                .contains(":4: the line is indented with a non-breaking space");
    }

    @Test
    void rejectsExponentialAliasExpansion() {
        StringBuilder yaml = new StringBuilder("a0: &a0 [x, x]\n");
        for (int level = 1; level < 40; level++) {
            yaml.append("a%1$d: &a%1$d [*a%2$d, *a%2$d]\n".formatted(level, level - 1));
        }

        assertThat(submitDryRun(yaml.toString()).err()).contains("may hold 500000 values");
    }

    @Test
    @Timeout(10)
    void rejectsAnOversizedManifestBeforeParsingIt() {
        String oversized = VALID_MANIFEST.replace("FROM t", "x".repeat(20 << 20));

        assertThat(submitDryRun(VALID_MANIFEST + "---\n" + oversized).err())
                .contains("(standard input):13: a manifest must not exceed 3 MiB");
    }

    @Test
    void theSizeLimitAppliesToEachManifest() throws IOException {
        String padded = "---\n" + VALID_MANIFEST + ("#".repeat(99) + "\n").repeat(20_000);

        assertThat(submitDryRun(padded.repeat(2)).parseResources()).hasSize(2);
    }

    @Test
    @Timeout(10)
    void boundsNestingAndTheExpansionOfAliases() {
        String longValue = "a: &a " + "x".repeat(100_000) + "\nb: [" + "*a, ".repeat(100_000) + "]";
        String manyDocuments =
                ("---\na: &a [" + "x, ".repeat(100) + "]\nb: [" + "*a, ".repeat(100) + "]\n").repeat(10_000);

        assertThat(submitDryRun(longValue).err()).contains("32 MiB", "aliases expanded");
        assertThat(submitDryRun(manyDocuments).err()).contains("500000 values");
        assertThat(submitDryRun("[".repeat(1_000_000)).err()).contains("Nesting Depth exceeded max 50");
    }

    @Test
    void continuesAfterAnInvalidManifest() throws IOException {
        CliInvocation invocation = submitDryRun(VALID_MANIFEST.replace("sql", "sqll") + "---\n" + VALID_MANIFEST);

        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.err()).hasLineCount(1);
        assertThat(invocation.parseResources()).hasSize(1);
    }
}
