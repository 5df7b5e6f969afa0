package dev.adaptivequery.cli.command;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.api.status.Phase;
import dev.adaptivequery.cli.display.StatusPrinter;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.cli.manifest.Manifest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "explain",
        header = "Show the initial plan without running the query.",
        description =
                "Lists the tables' files and reads their schemas from this machine, as aq run does. No output is written.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aq explain examples/skewed-join.yaml",
            "  aq explain --sql 'SELECT a, count(*) FROM t GROUP BY a' --table t=data/",
            "  aq submit nightly.yaml --conf explainOnly=true   # the same in a cluster"
        })
public final class ExplainCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private QueryOptions queryOptions = new QueryOptions();

    public ExplainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (LocalQueryRunner runner = new LocalQueryRunner(terminal)) {
            return queryOptions.forEachManifest(
                    terminal, QueryOptions.ExecutionMode.EXPLAIN, manifest -> explainQuery(runner, manifest));
        }
    }

    private int explainQuery(LocalQueryRunner runner, Manifest manifest) {
        ObjectNode overrides =
                JsonNodeFactory.instance.objectNode().put("explainOnly", true).put("suspend", false);
        QuerySettings settings = manifest.withSpecOverrides(overrides).resolveSettings();
        String name = manifest.getName();
        AdaptiveQueryStatus status =
                runner.runQuery(settings, manifest.baseDirectory(), _ -> {}).status();
        if (status.phase() == Phase.Failed) {
            throw new CliException(ExitCode.of(status), name + ": " + status.message());
        }
        StatusPrinter.printStatus(terminal, name, status);
        StatusPrinter.printDecisions(terminal, status);
        return ExitCode.SUCCESS;
    }
}
