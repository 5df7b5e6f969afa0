package dev.adaptivequery.operator.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The chart's {@code config.json}. The chart's {@code values.yaml} describes the fields. An unset field is an empty
 * string.
 *
 * @param host the host name at which executors reach the operator
 */
public record OperatorConfig(
        String host,
        Set<String> watchedNamespaces,
        Map<String, Store> stores,
        String warehouse,
        Shuffle shuffle,
        JsonNode defaults,
        Executors executors) {
    public static final int GRPC_PORT = 8443;
    public static final int MONITORING_PORT = 8080;

    public record Store(String endpoint, String region, String secretName, String caCertificate) {}

    public record Shuffle(String path, String store) {}

    /** @param maxTotal 0 for no limit */
    public record Executors(
            String image, String pullPolicy, List<String> pullSecrets, int maxTotal, int startDeadlineSeconds) {}

    public AdaptiveQuerySpec parseSpecDefaults() {
        return AdaptiveQuerySpec.parse(defaults.toString());
    }

    public Location getShuffleRoot() {
        return Location.s3(shuffle.store(), shuffle.path()).asDirectory();
    }

    public @Nullable Location getWarehouseRoot() {
        return warehouse.isEmpty()
                ? null
                : Location.s3(QuerySettings.DEFAULT_STORE, warehouse).asDirectory();
    }
}
