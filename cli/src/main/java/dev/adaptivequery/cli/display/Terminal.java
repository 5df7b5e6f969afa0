package dev.adaptivequery.cli.display;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.Help.Ansi;

/**
 * The process's streams and environment. Results go to {@code out}; progress and errors go to {@code err}.
 *
 * @param outIsTerminal detected by the launcher, because {@code Console.isTerminal} cannot test a single stream
 */
public record Terminal(
        InputStream in,
        PrintWriter out,
        PrintWriter err,
        boolean outIsTerminal,
        boolean errIsTerminal,
        Map<String, String> environment) {
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    public enum Style {
        BOLD(1),
        RED(31),
        GREEN(32),
        CYAN(36);

        private final int code;

        Style(int code) {
            this.code = code;
        }
    }

    public static Terminal ofSystem() {
        boolean supportsAnsi = !"dumb".equals(System.getenv("TERM"));
        return new Terminal(
                System.in,
                createWriter(FileDescriptor.out),
                createWriter(FileDescriptor.err),
                supportsAnsi && Boolean.getBoolean("aq.terminal.out"),
                supportsAnsi && Boolean.getBoolean("aq.terminal.err"),
                System.getenv());
    }

    /** Data, names and errors may contain control characters, which a terminal would interpret. */
    public static String escapeControlCharacters(String text) {
        return CONTROL_CHARACTER
                .matcher(text)
                .replaceAll(match -> "\\\\x%02x".formatted((int) match.group().charAt(0)));
    }

    public String styleOut(Style style, String text) {
        return applyStyle(outIsTerminal, style, text);
    }

    public String styleErr(Style style, String text) {
        return applyStyle(errIsTerminal, style, text);
    }

    public Ansi getHelpAnsiMode() {
        return outIsTerminal && errIsTerminal && isColorEnabled() ? Ansi.ON : Ansi.OFF;
    }

    public void printNote(String text) {
        err.println(escapeControlCharacters(text));
        err.flush();
    }

    public void printError(String message) {
        out.flush();
        message.lines().forEach(line -> err.println(styleErr(Style.RED, "aq:") + " " + escapeControlCharacters(line)));
        err.flush();
    }

    private String applyStyle(boolean isTerminal, Style style, String text) {
        return isTerminal && isColorEnabled()
                ? "\033[" + style.code + "m" + escapeControlCharacters(text) + "\033[0m"
                : escapeControlCharacters(text);
    }

    private boolean isColorEnabled() {
        return environment.getOrDefault("NO_COLOR", "").isEmpty();
    }

    private static PrintWriter createWriter(FileDescriptor stream) {
        return new PrintWriter(new FileOutputStream(stream), false, StandardCharsets.UTF_8);
    }
}
