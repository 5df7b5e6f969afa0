package dev.adaptivequery.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.api.status.StageStatus;
import dev.adaptivequery.cli.report.ReportPage;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.coordinator.history.StageRecord;
import dev.adaptivequery.coordinator.history.TaskRecord;
import dev.adaptivequery.planner.Decision;
import dev.adaptivequery.planner.stage.StageStatistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Needs Chromium, but no cluster. */
class ReportPageTest {
    private static final String MARKUP = "</script><!--<script><img src=x onerror=console.log(1)>";
    private static final String ESCAPED_MARKUP = MARKUP.replace("<", "&lt;").replace(">", "&gt;");

    @TempDir
    Path directory;

    private String renderReport(Phase phase, String text, QueryHistory history) throws IOException {
        AdaptiveQuerySpec spec =
                SpecJson.toSpec(JsonNodeFactory.instance.objectNode().put("sql", "SELECT " + text));
        AdaptiveQueryStatus status = AdaptiveQueryStatus.builder()
                .phase(phase)
                .message("Message " + text)
                .build();
        return Chromium.renderPage(Files.write(
                directory.resolve("report.html"),
                ReportPage.renderHtml(List.of(ReportPage.QueryReport.of("name " + text, spec, status, history)))));
    }

    /** Two stages of this many tasks each on 50 executors, with one hot partition and a failure in every hundredth task. */
    private static QueryHistory createHistory(Phase phase, int tasks, String text) {
        List<StageStatistics.Partition> partitions = IntStream.range(0, tasks)
                .mapToObj(index -> new StageStatistics.Partition(1, index == 7 ? 3 << 20 : 1024, 1, 1))
                .toList();
        List<TaskRecord> attempts = new ArrayList<>();
        for (int index = 0; index < 2 * tasks; index++) {
            long start = index / 50 * 1000L;
            int stage = 1 + index / tasks;
            String executor = "e" + index % 50;
            boolean retried = index % 100 == 0;
            if (retried) {
                attempts.add(new TaskRecord(
                        stage,
                        index % tasks,
                        1,
                        executor,
                        start,
                        start + 100,
                        TaskRecord.EndState.Failed,
                        "Error " + text,
                        0,
                        0,
                        0,
                        0,
                        0));
            }
            attempts.add(new TaskRecord(
                    stage,
                    index % tasks,
                    retried ? 2 : 1,
                    executor,
                    start + 100,
                    start + 900,
                    TaskRecord.EndState.Won,
                    null,
                    1,
                    0,
                    2048,
                    3,
                    1024));
        }
        List<StageRecord> stages = List.of(
                new StageRecord(1, List.of(), tasks, StageStatus.State.Succeeded, false, partitions),
                new StageRecord(2, List.of(1), tasks, StageStatus.State.valueOf(phase.name()), true, List.of()));
        return new QueryHistory(
                "",
                phase,
                "Message " + text,
                List.of("Before " + text),
                List.of("After " + text),
                List.of(new Decision("Hint", 1, "Decision " + text)),
                stages,
                attempts);
    }

    @ParameterizedTest
    @EnumSource(names = {"Running", "Failed", "Succeeded"})
    void userTextIsEscaped(Phase phase) throws IOException {
        String page = renderReport(phase, MARKUP, createHistory(phase, 10, MARKUP));

        assertThat(page).doesNotContain("<img").contains("phase " + phase, "class=\"stage " + phase);
        assertThat(List.of("name ", "SELECT ", "Message ", "Error ", "- Before ", "+ After ", "Decision "))
                .allSatisfy(prefix -> assertThat(page).contains(prefix + ESCAPED_MARKUP));
    }

    @Test
    void tenThousandTasksMakeASmallPageThatStillShowsTheHotPartition() throws IOException {
        String page = renderReport(Phase.Succeeded, "", createHistory(Phase.Succeeded, 5000, ""));

        assertThat(page)
                .contains(
                        "5,000 tasks, 50 retried",
                        "15,000 rows",
                        "5,000 partitions; median 1.0 KiB, largest 3.0 MiB",
                        "10,100 attempts on 50 executors");
        assertThat(page.chars().filter(character -> character == '<').count()).isLessThan(2000);
    }

    @Test
    void aQueryThatFailedBeforeItHadAHistoryShowsWhy() throws IOException {
        assertThat(renderReport(Phase.Failed, "x", null))
                .contains("<pre class=\"text error\">Message x</pre>")
                .doesNotContain("<canvas");
    }
}
