package dev.adaptivequery.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.adaptivequery.api.schema.ResourceSchema;
import dev.adaptivequery.api.spec.SpecJson;
import dev.adaptivequery.api.validation.InvalidSpecException;
import dev.adaptivequery.api.validation.SchemaValidator;
import dev.adaptivequery.cli.command.ExplainCommand;
import dev.adaptivequery.cli.command.PlanCommand;
import dev.adaptivequery.cli.command.ReportCommand;
import dev.adaptivequery.cli.command.ResultsCommand;
import dev.adaptivequery.cli.command.RunCommand;
import dev.adaptivequery.cli.command.SubmitCommand;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.protocol.FailureClassifier;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.QueryFailure;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "aq",
        scope = CommandLine.ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        sortOptions = false,
        abbreviateSynopsis = true,
        versionProvider = Main.VersionProvider.class)
public final class Main {
    /** Only the requested subcommand is instantiated, because each one adds startup time. */
    private static final Map<String, Function<Terminal, Object>> COMMAND_FACTORIES = createCommandFactories();

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(execute(Terminal.ofSystem(), arguments));
    }

    public static int execute(Terminal terminal, String... arguments) {
        String commandName = arguments.length == 0 ? "" : arguments[0];
        // Jackson and picocli each take about 100 ms to initialize, so they initialize concurrently.
        CompletableFuture<?> warmup = CompletableFuture.runAsync(() -> warmUp(commandName));
        CommandLine commandLine = new CommandLine(new Main()).setCommandName(System.getProperty("aq.name", "aq"));
        boolean needsAllCommands = !COMMAND_FACTORIES.containsKey(commandName) || commandName.equals("completion");
        COMMAND_FACTORIES.forEach((name, command) -> {
            if (needsAllCommands || name.equals(commandName)) {
                commandLine.addSubcommand(name, command.apply(terminal));
            }
        });
        commandLine
                .getCommandSpec()
                .usageMessage()
                .header("Runs SQL over files, locally or on Kubernetes, and re-plans each query as it runs.")
                .footerHeading("%nExamples:%n")
                .footer(
                        "  aq run examples/skewed-join.yaml",
                        "  aq run --sql 'SELECT count(*) FROM t' --table t=data/orders/",
                        "  aq submit nightly.yaml --param day=2026-01-31 -n analytics",
                        "  aq report nightly");
        int exitCode = commandLine
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setExpandAtFiles(false)
                .setExecutionStrategy(parseResult -> {
                    warmup.join();
                    return new CommandLine.RunLast().execute(parseResult);
                })
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setColorScheme(CommandLine.Help.defaultColorScheme(terminal.getHelpAnsiMode()))
                .setParameterExceptionHandler((usageError, _) -> handleUsageError(terminal, usageError))
                .setExecutionExceptionHandler((failure, _, _) -> handleFailure(terminal, failure))
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
        terminal.out().flush();
        terminal.err().flush();
        return exitCode;
    }

    private static void warmUp(String commandName) {
        ObjectNode emptySpec = Json.getMapper().createObjectNode();
        if (commandName.equals("run") || commandName.equals("explain")) {
            SchemaValidator.validate(ResourceSchema.SPEC, emptySpec.put("sql", "SELECT 1"), "spec");
        } else {
            SpecJson.toTree(SpecJson.toSpec(emptySpec));
        }
    }

    private static Map<String, Function<Terminal, Object>> createCommandFactories() {
        Map<String, Function<Terminal, Object>> commands = new LinkedHashMap<>();
        commands.put("run", terminal -> new RunCommand(terminal));
        commands.put("submit", terminal -> new SubmitCommand(terminal));
        commands.put("explain", terminal -> new ExplainCommand(terminal));
        commands.put("plan", terminal -> new PlanCommand(terminal));
        commands.put("results", terminal -> new ResultsCommand(terminal));
        commands.put("report", terminal -> new ReportCommand(terminal));
        commands.put("completion", _ -> new CompletionCommand());
        return commands;
    }

    private static int handleUsageError(Terminal terminal, CommandLine.ParameterException usageError) {
        terminal.printError(String.valueOf(usageError.getMessage()));
        CommandLine.UnmatchedArgumentException.printSuggestions(usageError, terminal.err());
        terminal.printNote("See " + usageError.getCommandLine().getCommandSpec().qualifiedName() + " --help.");
        return ExitCode.INVALID_ARGUMENT;
    }

    private static int handleFailure(Terminal terminal, Exception failure) {
        if (failure instanceof CancellationException) {
            return ExitCode.of(FailureReason.Cancelled);
        }
        int exitCode = switch (failure) {
            case CliException cliException -> cliException.getExitCode();
            case InvalidSpecException _ -> ExitCode.INVALID_ARGUMENT;
            case QueryFailure _, StorageException _ ->
                ExitCode.of(FailureClassifier.classify(failure).getReason());
            default -> {
                failure.printStackTrace(terminal.err());
                yield ExitCode.INTERNAL_ERROR;
            }
        };
        terminal.printError(String.valueOf(failure.getMessage()));
        return exitCode;
    }

    @Command(
            header = "Print a completion script for bash or zsh.",
            footerHeading = "%nExample:%n",
            footer = "  source <(aq completion)")
    static final class CompletionCommand implements Runnable {
        @CommandLine.Spec
        private CommandLine.Model.@Nullable CommandSpec command;

        @Override
        public void run() {
            CommandLine root = Objects.requireNonNull(command).root().commandLine();
            root.getOut().print(AutoComplete.bash("aq", root));
        }
    }

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "aq " + Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
