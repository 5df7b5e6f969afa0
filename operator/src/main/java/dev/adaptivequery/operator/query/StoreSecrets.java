package dev.adaptivequery.operator.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.adaptivequery.api.settings.QuerySettings;
import dev.adaptivequery.operator.config.OperatorConfig;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Combines the chart's stores with the credentials in a query's own namespace. */
final class StoreSecrets {
    private final KubernetesClient client;
    private final OperatorConfig config;

    StoreSecrets(KubernetesClient client, OperatorConfig config) {
        this.client = client;
        this.config = config;
    }

    /** Returns the shuffle store and the stores that the query references. Its executors get no others. */
    Map<String, StoreConfig> readStoreConfigs(String namespace, QuerySettings settings) {
        Set<String> names = new TreeSet<>(Set.of(config.shuffle().store()));
        settings.tables().forEach(table -> names.add(table.store()));
        if (settings.output().path() != null) {
            names.add(settings.output().store());
        }
        return readStoreConfigs(namespace, names);
    }

    /** @throws QueryFailure if a store, its Secret or one of the Secret's keys does not exist */
    Map<String, StoreConfig> readStoreConfigs(String namespace, Set<String> names) {
        Map<String, StoreConfig> stores = new HashMap<>();
        names.forEach(name -> stores.put(name, readStoreConfig(namespace, name)));
        return Map.copyOf(stores);
    }

    private StoreConfig readStoreConfig(String namespace, String name) {
        OperatorConfig.Store store = config.stores().get(name);
        if (store == null) {
            throw createInvalidSpecFailure("There is no store named %s. The stores are: %s."
                    .formatted(
                            name,
                            String.join(", ", new TreeSet<>(config.stores().keySet()))));
        }
        Secret secret = client.secrets()
                .inNamespace(namespace)
                .withName(store.secretName())
                .get();
        if (secret == null) {
            throw createInvalidSpecFailure(
                    "Namespace %s has no Secret %s, which holds the credentials for the store \"%s\"."
                            .formatted(namespace, store.secretName(), name));
        }
        return new StoreConfig(
                store.endpoint(), store.region(), Strings.emptyToNull(store.caCertificate()), parseCredentials(secret));
    }

    static StoreConfig.Credentials parseCredentials(Secret secret) {
        return new StoreConfig.Credentials(
                getRequiredValue(secret, "AWS_ACCESS_KEY_ID"),
                getRequiredValue(secret, "AWS_SECRET_ACCESS_KEY"),
                findValue(secret, "AWS_SESSION_TOKEN").orElse(null));
    }

    private static String getRequiredValue(Secret secret, String key) {
        return findValue(secret, key)
                .orElseThrow(() -> createInvalidSpecFailure(
                        "Secret %s has no %s.".formatted(secret.getMetadata().getName(), key)));
    }

    /** Strips the value, because {@code echo KEY | base64} and {@code --from-file} add a line terminator. */
    private static Optional<String> findValue(Secret secret, String key) {
        Optional<String> value = Optional.ofNullable(secret.getData().get(key))
                .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8).strip())
                .filter(text -> !text.isEmpty());
        // An HTTP client that rejects such a header would quote it in a message that reaches the status.
        if (value.isPresent() && !value.get().matches("[ -~]+")) {
            throw createInvalidSpecFailure("%s in Secret %s holds more than one line of ASCII."
                    .formatted(key, secret.getMetadata().getName()));
        }
        return value;
    }

    private static QueryFailure createInvalidSpecFailure(String message) {
        return QueryFailure.ofSafe(FailureReason.InvalidSpec, message);
    }
}
