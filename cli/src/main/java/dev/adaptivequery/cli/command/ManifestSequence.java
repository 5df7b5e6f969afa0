package dev.adaptivequery.cli.command;

import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.cli.exit.ExitCode;
import dev.adaptivequery.cli.manifest.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Processes manifests in order, and skips those that would read the missing or stale output of an earlier one. */
final class ManifestSequence {
    /** The output of a manifest that failed or was skipped. */
    private record MissingOutput(String queryName, DataPath path) {}

    private final Terminal terminal;
    private final QueryOptions.ExecutionMode mode;
    private final boolean failFast;
    private final ToIntFunction<Manifest> action;
    private final List<MissingOutput> missingOutputs = new ArrayList<>();
    private int firstFailureCode = ExitCode.SUCCESS;

    /** @param action receives a validated manifest, and returns its exit code */
    ManifestSequence(
            Terminal terminal, QueryOptions.ExecutionMode mode, boolean failFast, ToIntFunction<Manifest> action) {
        this.terminal = terminal;
        this.mode = mode;
        this.failFast = failFast;
        this.action = action;
    }

    int getFirstFailureCode() {
        return firstFailureCode;
    }

    void processManifests(Supplier<List<Manifest>> reader) {
        List<Manifest> manifests;
        try {
            manifests = reader.get();
        } catch (CliException exception) {
            reportError(exception);
            return;
        }
        for (Manifest manifest : manifests) {
            Optional<String> skipCause = findSkipCause(manifest);
            skipCause.ifPresent(cause -> terminal.printNote(manifest.getName() + ": skipped, because " + cause));
            if (skipCause.isPresent() || !runAction(manifest)) {
                manifest.findOutputPath()
                        .ifPresent(path ->
                                missingOutputs.add(new MissingOutput(manifest.getName(), parsePath(manifest, path))));
            }
        }
    }

    private Optional<String> findSkipCause(Manifest manifest) {
        if (failFast && firstFailureCode != ExitCode.SUCCESS) {
            return Optional.of("an earlier query failed and --fail-fast is set");
        }
        if (missingOutputs.isEmpty() || mode == QueryOptions.ExecutionMode.EXPLAIN) {
            return Optional.empty();
        }
        List<DataPath> tables = manifest.getTablePaths().stream()
                .map(path -> parsePath(manifest, path))
                .toList();
        return missingOutputs.stream()
                .filter(output -> tables.stream().anyMatch(table -> table.mayReadFrom(output.path())))
                .map(output -> "it reads the output of " + output.queryName() + ", which did not succeed")
                .findFirst();
    }

    private DataPath parsePath(Manifest manifest, String path) {
        return DataPath.parse(path, mode == QueryOptions.ExecutionMode.CLUSTER ? null : manifest.baseDirectory());
    }

    /** Returns whether the manifest succeeded. */
    private boolean runAction(Manifest manifest) {
        try {
            int exitCode = action.applyAsInt(manifest.validate());
            recordExitCode(exitCode);
            return exitCode == ExitCode.SUCCESS;
        } catch (CliException exception) {
            reportError(exception);
            return false;
        }
    }

    private void reportError(CliException exception) {
        terminal.printError(String.valueOf(exception.getMessage()));
        recordExitCode(exception.getExitCode());
    }

    private void recordExitCode(int exitCode) {
        firstFailureCode = firstFailureCode == ExitCode.SUCCESS ? exitCode : firstFailureCode;
    }
}
