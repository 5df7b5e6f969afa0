package dev.adaptivequery.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.adaptivequery.cli.display.Terminal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** The exit code and output of one in-process invocation of the CLI. */
public record CliInvocation(int exitCode, String out, String err) {
    public static CliInvocation run(String... arguments) {
        return runWithInput("", arguments);
    }

    public static CliInvocation runWithInput(String input, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                false,
                false,
                Map.of());
        int exitCode = Main.execute(terminal, arguments);
        return new CliInvocation(exitCode, out.toString(), err.toString());
    }

    /** Parses the output of {@code -o json}. */
    public List<JsonNode> parseResources() throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(out)
                .readAll();
    }
}
