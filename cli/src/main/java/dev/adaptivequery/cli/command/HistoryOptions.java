package dev.adaptivequery.cli.command;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.cli.display.Terminal;
import dev.adaptivequery.cli.remote.AwsEnvironment;
import dev.adaptivequery.cli.remote.HistoryReader;
import dev.adaptivequery.storage.StoreRegistry;
import java.util.Map;
import picocli.CommandLine.Option;

final class HistoryOptions {
    @Option(
            names = "--store",
            paramLabel = "STORE",
            description = "The store that the Helm chart's shuffle.store specifies, if that is not the default store.")
    private String store = QuerySettings.DEFAULT_STORE;

    HistoryReader createReader(Terminal terminal) {
        AwsEnvironment aws = new AwsEnvironment(terminal.environment());
        return new HistoryReader(
                store, () -> StoreRegistry.s3(Map.of(store, aws.getStoreConfig(store))), terminal::printNote);
    }
}
