package dev.adaptivequery.cli.command;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.cli.report.ReportPage;
import dev.adaptivequery.coordinator.history.QueryHistory;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        header = "Write an HTML report of a running, failed or finished query.",
        description =
                "The report is one self-contained file that shows the stages, plans, decisions, partition sizes and a timeline of the tasks. The partition sizes, the timeline and the full text of an error are read from shuffle storage, which requires the AWS_* environment variables.",
        footerHeading = "%nExamples:%n",
        footer = {"  aq report skewed-join", "  aq report nightly -n analytics --to /tmp/nightly.html"})
public final class ReportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = "The name of a query in the cluster.")
    private String name = "";

    @Option(names = "--to", paramLabel = "FILE", description = "The file to write. The default is NAME.html.")
    private @Nullable Path file;

    @Mixin
    private ClusterOptions clusterOptions = new ClusterOptions();

    @Mixin
    private HistoryOptions historyOptions = new HistoryOptions();

    public ReportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        AdaptiveQuery query = clusterOptions.getQuery(name);
        String title = query.getMetadata().getName();
        Path target = Objects.requireNonNullElse(file, Path.of(title + ".html"));
        Optional<QueryHistory> history = historyOptions
                .createReader(terminal)
                .readHistory(query.getStatus(), "the timeline, the partition sizes and any redacted text");
        ReportPage.QueryReport report =
                ReportPage.QueryReport.of(title, query.getSpec(), query.getStatus(), history.orElse(null));
        if (report.status().phase() == Phase.Failed) {
            terminal.printNote(title + ": Failed (" + report.status().reason() + "): "
                    + report.status().message());
        }
        OutputFiles.write(target, ReportPage.renderHtml(List.of(report)));
        terminal.out().println(target);
        return ExitCode.SUCCESS;
    }
}
