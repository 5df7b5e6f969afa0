package dev.adaptivequery.cli.command;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.embedded.EmbeddedResult;
import dev.adaptivequery.cli.embedded.EmbeddedRunner;
import dev.adaptivequery.cli.remote.AwsEnvironment;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries in this process. On Ctrl-C, it cancels the current query and delays the exit until cleanup is complete.
 */
final class LocalQueryRunner implements AutoCloseable {
    private final Terminal terminal;
    private final ShutdownHook shutdownHook;
    private @Nullable EmbeddedRunner currentRunner;
    private boolean interrupted;

    LocalQueryRunner(Terminal terminal) {
        this.terminal = terminal;
        shutdownHook = new ShutdownHook(this::cancelOnShutdown);
    }

    EmbeddedResult runQuery(QuerySettings settings, Path baseDirectory, Consumer<AdaptiveQueryStatus> statusListener) {
        EmbeddedResult result = registerRunner(
                        new EmbeddedRunner(new AwsEnvironment(terminal.environment()).getStoreConfigs(settings)))
                .run(settings, baseDirectory, statusListener::accept);
        statusListener.accept(result.status());
        return result;
    }

    @Override
    public void close() {
        shutdownHook.close();
    }

    private synchronized EmbeddedRunner registerRunner(EmbeddedRunner runner) {
        if (interrupted) {
            throw new CancellationException();
        }
        currentRunner = runner;
        return runner;
    }

    private synchronized void cancelOnShutdown() {
        interrupted = true;
        if (currentRunner != null) {
            currentRunner.cancel();
        }
    }
}
