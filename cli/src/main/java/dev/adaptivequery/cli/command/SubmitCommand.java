package dev.adaptivequery.cli.command;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.cli.display.ProgressDisplay;
import dev.adaptivequery.cli.display.ResourceFormat;
import dev.adaptivequery.cli.display.StatusPrinter;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.cli.manifest.Manifest;
import dev.adaptivequery.cli.remote.ClusterClient;
import dev.adaptivequery.cli.remote.ResubmissionAction;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "submit",
        header = "Submit queries to a cluster and show their progress.",
        description =
                "If the same query is already running, the command attaches to it. If it has finished, the command fails. Ctrl-C leaves the query running. Relative paths are resolved against the Helm chart's warehouse.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aq submit examples/skewed-join.yaml",
            "  aq submit nightly.yaml --param day=2026-01-31 --name nightly-31 -n analytics",
            "  aq submit --sql 'SELECT count(*) FROM t' --table t=s3://bucket/t/ --preview 1",
            "  aq submit --sql 'FROM t' --table t=raw/ --to clean/ --dry-run > query.yaml"
        })
public final class SubmitCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private QueryOptions queryOptions = new QueryOptions();

    @Mixin
    private ClusterOptions clusterOptions = new ClusterOptions();

    @Mixin
    private HistoryOptions historyOptions = new HistoryOptions();

    @Option(
            names = "--replace",
            description = "Delete an existing query with the same name first, which cancels it if it is running.")
    private boolean replace;

    @Option(names = "--dry-run", description = "Validate and print the manifest without contacting a cluster.")
    private boolean dryRun;

    @Option(names = "--no-wait", description = "Print the query's name and exit as soon as it is submitted.")
    private boolean noWait;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "json|yaml",
            description = "Print each resource and its status in this format, instead of the summary.")
    private @Nullable ResourceFormat format;

    public SubmitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        return queryOptions.forEachManifest(terminal, QueryOptions.ExecutionMode.CLUSTER, this::submitQuery);
    }

    private int submitQuery(Manifest manifest) {
        AdaptiveQuery desired = manifest.toResource();
        manifest.resolveSettings();
        clusterOptions.applyNamespace(desired);
        if (dryRun) {
            Objects.requireNonNullElse(format, ResourceFormat.yaml).printResource(desired, terminal.out());
            return ExitCode.SUCCESS;
        }
        try (ClusterClient cluster = clusterOptions.connectFor(desired)) {
            AdaptiveQuery query = createOrAttach(cluster, desired);
            String name = query.getMetadata().getName();
            AdaptiveQueryStatus fullStatus = null;
            if (!noWait) {
                query = watchQuery(cluster, query);
                fullStatus = restoreRedactedText(name, query.getStatus());
            }
            if (format != null) {
                format.printResource(query, terminal.out());
            } else if (fullStatus == null) {
                terminal.out().println(name);
            } else {
                StatusPrinter.printStatus(terminal, name, fullStatus);
            }
            terminal.out().flush();
            return noWait ? ExitCode.SUCCESS : ExitCode.of(query.getStatus());
        }
    }

    /** The progress display has already printed the redacted error, so a slow store cannot delay it. */
    private AdaptiveQueryStatus restoreRedactedText(String name, AdaptiveQueryStatus status) {
        AdaptiveQueryStatus restored = historyOptions.createReader(terminal).restoreRedactedText(status);
        if (!Objects.equals(restored.message(), status.message())) {
            terminal.printNote(name + ": the full message is: " + restored.message());
        }
        return restored;
    }

    private AdaptiveQuery createOrAttach(ClusterClient cluster, AdaptiveQuery desired) {
        String name = desired.getMetadata().getName();
        AdaptiveQuery existing = name == null ? null : cluster.findQuery(name).orElse(null);
        if (existing != null) {
            String hint = "; start another with --replace, --name or metadata.generateName";
            switch (ResubmissionAction.of(existing, desired.getSpec(), replace)) {
                case ATTACH -> {
                    terminal.printNote(name + ": attached to the query submitted at "
                            + existing.getMetadata().getCreationTimestamp());
                    return existing;
                }
                case REPLACE -> {
                    terminal.printNote(name + ": deleting the query submitted at "
                            + existing.getMetadata().getCreationTimestamp());
                    cluster.deleteQuery(existing);
                }
                case REJECT_FINISHED ->
                    throw new CliException(
                            ExitCode.ALREADY_EXISTS,
                            name + " has already run (" + existing.getStatus().phase() + " at "
                                    + existing.getStatus().completionTime() + ")" + hint);
                case REJECT_DIFFERENT ->
                    throw new CliException(
                            ExitCode.ALREADY_EXISTS,
                            "a query named " + name + " is running with a different spec" + hint);
            }
        }
        AdaptiveQuery created = cluster.createQuery(desired);
        terminal.printNote(created.getMetadata().getName() + ": submitted to namespace "
                + created.getMetadata().getNamespace());
        return created;
    }

    private AdaptiveQuery watchQuery(ClusterClient cluster, AdaptiveQuery query) {
        String name = query.getMetadata().getName();
        String namespace = query.getMetadata().getNamespace();
        ProgressDisplay progress = new ProgressDisplay(terminal, name);
        ShutdownHook shutdownHook = new ShutdownHook(() -> {
            progress.close();
            terminal.printNote(name + ": left running; cancel it with: kubectl delete aq " + name + " -n " + namespace);
        });
        try (progress;
                shutdownHook) {
            return cluster.watchQuery(
                    query,
                    progress::update,
                    () -> terminal.printNote(name + ": no operator has reconciled it yet; is " + namespace
                            + " among the chart's watchedNamespaces?"));
        }
    }
}
