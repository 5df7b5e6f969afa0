package dev.adaptivequery.cli.command;

import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.settings.SettingsResolver;
import dev.adaptivequery.api.status.ResultStatus;
import dev.adaptivequery.cli.display.RowPrinter;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.cli.remote.AwsEnvironment;
import dev.adaptivequery.cli.results.ResultDirectory;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "results",
        header = "Print the rows of a query that has succeeded.",
        description =
                "Reads the current contents of the output directory, using the AWS_* environment variables. If they are not set and the preview in the status contains the requested rows, the preview is printed instead.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  aq results revenue",
            "  aq results revenue -o csv > revenue.csv",
            "  aq results revenue -o json --limit 5"
        })
public final class ResultsCommand implements Callable<Integer> {
    private static final long DEFAULT_TABLE_ROW_LIMIT = 100;

    private final Terminal terminal;

    @Parameters(paramLabel = "NAME", description = "The name of a query in the cluster.")
    private String name = "";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "table|csv|json",
            description = "The output format. The default is table; json prints one object on each line.")
    private RowPrinter.Format format = RowPrinter.Format.table;

    @Option(
            names = "--limit",
            paramLabel = "ROWS",
            description = "The maximum number of rows to print. The default is " + DEFAULT_TABLE_ROW_LIMIT
                    + " for table, and unlimited for csv and json.")
    private @Nullable Long limit;

    @Mixin
    private ClusterOptions clusterOptions = new ClusterOptions();

    public ResultsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        long rowLimit =
                limit != null ? limit : format == RowPrinter.Format.table ? DEFAULT_TABLE_ROW_LIMIT : Long.MAX_VALUE;
        if (rowLimit < 0) {
            throw new CliException("--limit must not be negative");
        }
        AdaptiveQuery query = clusterOptions.getQuery(name);
        ResultStatus result = query.getStatus().result();
        if (result == null) {
            throw new CliException(
                    ExitCode.NOT_FOUND,
                    name + " has no result: its phase is " + query.getStatus().phase());
        }
        QuerySettings settings = SettingsResolver.resolve(query.getSpec());
        QuerySettings.Output output = settings.output();
        AwsEnvironment aws = new AwsEnvironment(terminal.environment());
        boolean previewSuffices = result.preview().size() >= Math.min(rowLimit, result.rows());
        long printedRowCount;
        if (result.path() == null || (previewSuffices && !aws.isConfigured(output.store()))) {
            printedRowCount = printPreview(result, rowLimit);
        } else {
            try (StoreRegistry stores = StoreRegistry.s3(Map.of(output.store(), aws.getStoreConfig(output.store())))) {
                Location directory = Location.s3(output.store(), result.path());
                printedRowCount = new ResultDirectory(stores.get(directory), directory, settings, result.columns())
                        .printRows(format, rowLimit, terminal.out());
            }
        }
        terminal.out().flush();
        if (printedRowCount < result.rows()) {
            terminal.printNote(printedRowCount + " of the query's " + result.rows() + " rows"
                    + (printedRowCount == rowLimit
                            ? "; --limit shows more"
                            : result.path() == null
                                    ? "; the query has only a preview and no output path"
                                    : "; the output directory has changed since the commit"));
        }
        return ExitCode.SUCCESS;
    }

    private long printPreview(ResultStatus result, long rowLimit) {
        RowPrinter printer = RowPrinter.of(format, result.columns(), terminal.out());
        result.preview().stream().limit(rowLimit).forEach(printer::printRow);
        printer.finish();
        return Math.min(rowLimit, result.preview().size());
    }
}
