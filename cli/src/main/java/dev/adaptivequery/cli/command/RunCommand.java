package dev.adaptivequery.cli.command;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.cli.display.ProgressDisplay;
import dev.adaptivequery.cli.display.ResourceFormat;
import dev.adaptivequery.cli.display.StatusPrinter;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.embedded.EmbeddedResult;
import dev.adaptivequery.cli.embedded.EmbeddedRunner;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.cli.manifest.Manifest;
import dev.adaptivequery.cli.report.ReportPage;
import dev.adaptivequery.coordinator.status.QueryListener;
import dev.adaptivequery.types.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        header = "Run queries in this process, without a cluster.",
        description =
                "Prints each query's first rows, the changes made to its plan, and its final plan. Relative paths in a manifest are resolved against the manifest's directory. Access to s3:// paths is configured by the AWS_* environment variables.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aq run examples/skewed-join.yaml",
            "  aq run nightly.yaml --param day=2026-01-31 --report report.html",
            "  aq run nightly.yaml --conf spark.sql.adaptive.enabled=false -o json",
            "  aq run --sql 'SELECT count(*) FROM t' --table t=s3://bucket/t/ --to out/"
        })
public final class RunCommand implements Callable<Integer> {
    private static final int DEFAULT_PREVIEW_ROW_COUNT = 20;

    private final Terminal terminal;
    private final List<ReportPage.QueryReport> reports = new ArrayList<>();

    @Mixin
    private QueryOptions queryOptions = new QueryOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "json|yaml",
            description = "Print each resource and its status in this format, instead of the summary.")
    private @Nullable ResourceFormat format;

    @Option(names = "--report", paramLabel = "FILE", description = "Write an HTML report of the queries.")
    private @Nullable Path reportFile;

    @Option(
            names = "--history",
            paramLabel = "DIRECTORY",
            description = "Save each query's stages and tasks as DIRECTORY/NAME.json.")
    private @Nullable Path historyDirectory;

    public RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (LocalQueryRunner runner = new LocalQueryRunner(terminal)) {
            return queryOptions.forEachManifest(
                    terminal, QueryOptions.ExecutionMode.LOCAL, manifest -> runQuery(runner, manifest));
        }
    }

    private int runQuery(LocalQueryRunner runner, Manifest manifest) {
        String name = manifest.getName();
        QuerySettings settings = resolveSettings(manifest);
        // Only -o and --report need the deserialized resource, which is created while the query starts.
        CompletableFuture<AdaptiveQuery> resource = new CompletableFuture<>();
        if (format != null || reportFile != null) {
            resource.completeAsync(manifest::toResource);
        }
        EmbeddedResult result;
        try (ProgressDisplay progress = new ProgressDisplay(terminal, name)) {
            result = runner.runQuery(settings, manifest.baseDirectory(), progress::update);
        }
        if (format == null) {
            StatusPrinter.printStatus(terminal, name, result.status());
        } else {
            AdaptiveQuery query = resource.join();
            query.setStatus(result.status());
            format.printResource(query, terminal.out());
        }
        terminal.out().flush();
        if (reportFile != null) {
            reports.add(ReportPage.QueryReport.of(name, resource.join().getSpec(), result.status(), result.history()));
            OutputFiles.write(reportFile, ReportPage.renderHtml(reports));
        }
        if (historyDirectory != null) {
            OutputFiles.write(historyDirectory.resolve(name + ".json"), Json.write(result.history()));
        }
        return ExitCode.of(result.status());
    }

    private QuerySettings resolveSettings(Manifest manifest) {
        try {
            QuerySettings settings = manifest.resolveSettings();
            if (format != null || settings.output().previewRows() > 0) {
                return settings;
            }
            ObjectNode overrides = JsonNodeFactory.instance.objectNode();
            overrides.putObject("output").put("previewRows", DEFAULT_PREVIEW_ROW_COUNT);
            return manifest.withSpecOverrides(overrides).resolveSettings();
        } catch (CliException exception) {
            // A cluster stores such a resource and then fails it, so print the same status here.
            if (format != null) {
                AdaptiveQuery query = manifest.toResource();
                query.setStatus(new EmbeddedRunner(Map.of())
                        .run(query, manifest.baseDirectory(), QueryListener.NONE)
                        .status());
                format.printResource(query, terminal.out());
            }
            throw exception;
        }
    }
}
