package dev.adaptivequery.cli.display;

import static org.assertj.core.api.Assertions.assertThat;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.DecisionStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.StageStatus;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
    private static String renderProgress(boolean isTerminal, Map<String, String> environment) {
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                new PrintWriter(Writer.nullWriter()),
                new PrintWriter(err),
                isTerminal,
                isTerminal,
                environment);
        AdaptiveQueryStatus.Builder status = AdaptiveQueryStatus.builder().phase(Phase.Running);
        try (ProgressDisplay display = new ProgressDisplay(terminal, "q")) {
            display.update(status.stages(List.of(new StageStatus(1, StageStatus.State.Running, 4, 1, 0, 10, 100, null)))
                    .build());
            display.update(status.stages(
                            List.of(new StageStatus(1, StageStatus.State.Running, 4, 2, 1, 20, 200, "lost\033[2J")))
                    .build());
            status.stages(List.of(new StageStatus(1, StageStatus.State.Succeeded, 4, 4, 1, 4000, 2048, "lost\033[2J")));
            display.update(status.decisions(List.of(new DecisionStatus("BroadcastJoin", 1, "It is small.")))
                    .build());
            display.update(status.phase(Phase.Failed)
                    .reason("QueryError")
                    .message("A cast failed.")
                    .build());
        }
        return err.toString();
    }

    @Test
    void aPipeGetsEachEventOnceAsAPlainLine() {
        assertThat(renderProgress(false, Map.of())).isEqualToNormalizingNewlines("""
                q: Running
                q: stage 1 started: 4 tasks
                q: stage 1 retried a task: lost\\x1b[2J
                q: stage 1 done: 4 tasks wrote 4,000 rows, 2.0 KiB
                q: BroadcastJoin (stage 1): It is small.
                q: Failed (QueryError): A cast failed.
                """);
    }

    @Test
    void aTerminalGetsBarsThatAreRedrawn() {
        assertThat(renderProgress(true, Map.of()))
                .containsSubsequence(
                        "[######..................] 1/4 tasks",
                        "\033[1A",
                        "[############............] 2/4 tasks (1 retried)",
                        "\033[1A",
                        "\033[31mFailed");
    }

    @Test
    void noColorDisablesColors() {
        assertThat(renderProgress(true, Map.of("NO_COLOR", "1")))
                .contains("2/4 tasks")
                .doesNotContainPattern("\033\\[[0-9]+m");
    }
}
