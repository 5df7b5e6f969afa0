package dev.adaptivequery.cli.command;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.cli.display.StatusPrinter;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "plan",
        header = "Show a query's initial and final plans, and mark their differences.",
        description =
                "A - marks an operator that is only in the initial plan, and a + marks one that is only in the later plan.",
        footerHeading = "%nExample:%n",
        footer = "  aq plan skewed-join -n analytics")
public final class PlanCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = "The name of a query in the cluster.")
    private String name = "";

    @Mixin
    private ClusterOptions clusterOptions = new ClusterOptions();

    @Mixin
    private HistoryOptions historyOptions = new HistoryOptions();

    public PlanCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        AdaptiveQueryStatus status = historyOptions
                .createReader(terminal)
                .restoreRedactedText(clusterOptions.getQuery(name).getStatus());
        if (status.initialPlan().isEmpty()) {
            throw new CliException(
                    ExitCode.NOT_FOUND,
                    name + " has no plan: its phase is " + status.phase()
                            + (status.message() == null ? "" : ": " + status.message()));
        }
        StatusPrinter.printPlanDiff(terminal, status);
        return ExitCode.SUCCESS;
    }
}
