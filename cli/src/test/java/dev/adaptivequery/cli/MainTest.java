package dev.adaptivequery.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.types.FailureReason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
    @ParameterizedTest
    @ValueSource(strings = {"run", "submit", "explain", "plan", "results", "report", "completion"})
    void everyCommandHasHelpWithAnExample(String command) {
        CliInvocation help = CliInvocation.run(command, "--help");

        assertThat(help.exitCode()).isZero();
        assertThat(help.out()).contains("Usage: aq " + command, "Example").doesNotContain("\033");
    }

    @Test
    void completesEveryCommandsOptions() {
        assertThat(CliInvocation.run("completion").out()).contains("complete -F", "--replace", "--report", "--limit");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sumbit                               | aq submit
            run                                  | specify a manifest
            run a.yaml --sql x                   | not both
            run missing.yaml                     | cannot read missing.yaml: no such file
            run src                              | src is a directory
            run --sql x -o xml                   | json, yaml
            run --sql x --table t                | NAME=PATH
            run --sql x --conf executor.max=1    | the nearest is executors.max
            run --sql x --table t=s3://bucket/t  | set AWS_ACCESS_KEY_ID
            submit --dry-run --sql x --to o --name Big  | metadata.name: must be at most 253 lower-case
            results revenue --limit -1           | must not be negative
            """)
    void usageErrorPrintsOneMessage(String commandLine, String message) {
        CliInvocation invocation = CliInvocation.run(commandLine.split(" "));

        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.out()).isEmpty();
        assertThat(invocation.err()).contains(message).doesNotContain("\tat ");
    }

    @Test
    void everyReasonHasItsOwnDocumentedExitCode() throws IOException {
        String manual = Files.readString(Path.of("../docs/cli.md"));

        assertThat(FailureReason.values())
                .allSatisfy(reason -> assertThat(manual)
                        .containsPattern("\\| " + ExitCode.of(reason) + " \\|[^\\n]*`" + reason + "`"))
                .extracting(ExitCode::of)
                .doesNotHaveDuplicates();
    }
}
