package dev.adaptivequery.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The exit code and the combined output of a finished process. */
public record CommandResult(List<String> commandLine, int exitCode, String output) {
    static CommandResult run(String input, List<String> commandLine) {
        try {
            Process process =
                    new ProcessBuilder(commandLine).redirectErrorStream(true).start();
            try (OutputStream standardInput = process.getOutputStream()) {
                standardInput.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new CommandResult(commandLine, process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The output of a command that must have succeeded. */
    public String assertSuccess() {
        assertThat(exitCode).as("%s printed: %s", commandLine, output).isZero();
        return output;
    }

    /** The output of a command that must have failed. */
    public String assertFailure() {
        assertThat(exitCode).as("%s printed: %s", commandLine, output).isNotZero();
        return output;
    }
}
