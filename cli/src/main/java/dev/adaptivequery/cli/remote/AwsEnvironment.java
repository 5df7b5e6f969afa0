package dev.adaptivequery.cli.remote;

import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads store configurations from the {@code AWS_*} environment variables. A store other than {@code default} uses its
 * name as a prefix, as in {@code ARCHIVE_AWS_ENDPOINT_URL}. It never inherits the default store's variables, because
 * the same bucket name on another endpoint holds different data.
 */
public record AwsEnvironment(Map<String, String> variables) {
    /** Returns the configuration of each store that the query's {@code s3://} paths refer to. */
    public Map<String, StoreConfig> getStoreConfigs(QuerySettings settings) {
        Map<String, StoreConfig> stores = new HashMap<>();
        for (QuerySettings.Table table : settings.tables()) {
            if (Location.isS3Url(table.path())) {
                stores.computeIfAbsent(table.store(), this::getStoreConfig);
            }
        }
        String output = settings.output().path();
        if (output != null && Location.isS3Url(output)) {
            stores.computeIfAbsent(settings.output().store(), this::getStoreConfig);
        }
        return stores;
    }

    public boolean isConfigured(String store) {
        return findFirstVariable(store, "ENDPOINT_URL_S3", "ENDPOINT_URL", "ACCESS_KEY_ID", "REGION", "DEFAULT_REGION")
                .isPresent();
    }

    public StoreConfig getStoreConfig(String name) {
        if (!isConfigured(name)) {
            throw new CliException(
                    "to access S3, set %1$sACCESS_KEY_ID, %1$sSECRET_ACCESS_KEY, and %1$sREGION or %1$sENDPOINT_URL"
                            .formatted(getVariablePrefix(name)));
        }
        Optional<String> region = findFirstVariable(name, "REGION", "DEFAULT_REGION");
        String endpoint = findFirstVariable(name, "ENDPOINT_URL_S3", "ENDPOINT_URL")
                .orElseGet(() -> "https://s3." + region.orElse("us-east-1") + ".amazonaws.com");
        return new StoreConfig(
                endpoint,
                region.orElse(null),
                findFirstVariable(name, "CA_BUNDLE")
                        .map(AwsEnvironment::readCaBundle)
                        .orElse(null),
                getCredentials(name));
    }

    private StoreConfig.@Nullable Credentials getCredentials(String store) {
        Optional<String> accessKey = findFirstVariable(store, "ACCESS_KEY_ID");
        Optional<String> secretKey = findFirstVariable(store, "SECRET_ACCESS_KEY");
        if (accessKey.isPresent() != secretKey.isPresent()) {
            throw new CliException(
                    "set both %1$sACCESS_KEY_ID and %1$sSECRET_ACCESS_KEY, or neither for a public bucket"
                            .formatted(getVariablePrefix(store)));
        }
        return accessKey.isEmpty()
                ? null
                : new StoreConfig.Credentials(
                        accessKey.get(),
                        secretKey.orElseThrow(),
                        findFirstVariable(store, "SESSION_TOKEN").orElse(null));
    }

    private Optional<String> findFirstVariable(String store, String... names) {
        return Stream.of(names)
                .map(name -> variables.getOrDefault(getVariablePrefix(store) + name, ""))
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private static String getVariablePrefix(String store) {
        return (store.equals(QuerySettings.DEFAULT_STORE)
                        ? ""
                        : store.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_") + "_")
                + "AWS_";
    }

    private static String readCaBundle(String file) {
        try {
            return Files.readString(Path.of(file));
        } catch (IOException e) {
            throw CliException.ofFileError("read the CA bundle", file, e);
        }
    }
}
