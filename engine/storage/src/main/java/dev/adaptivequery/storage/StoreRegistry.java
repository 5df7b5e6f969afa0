package dev.adaptivequery.storage;

import dev.adaptivequery.storage.StorageException.Kind;
import dev.adaptivequery.storage.s3.S3Limits;
import dev.adaptivequery.storage.s3.S3Store;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The stores that one query may use, by name. Each is opened on first use. */
public final class StoreRegistry implements AutoCloseable {
    private final Map<String, Supplier<ObjectStore>> factories;
    private final Map<String, ObjectStore> openStores = new ConcurrentHashMap<>();

    private StoreRegistry(Map<String, Supplier<ObjectStore>> factories) {
        this.factories = Map.copyOf(factories);
    }

    /** S3 services only, as in a cluster. */
    public static StoreRegistry s3(Map<String, StoreConfig> configs) {
        return new StoreRegistry(createS3Factories(configs));
    }

    public static StoreRegistry local() {
        return localAndS3(Map.of());
    }

    public static StoreRegistry localAndS3(Map<String, StoreConfig> configs) {
        Map<String, Supplier<ObjectStore>> factories = createS3Factories(configs);
        factories.put(Location.LOCAL_STORE, LocalFileStore::new);
        return new StoreRegistry(factories);
    }

    /** Wraps stores that are already open. */
    public static StoreRegistry of(Map<String, ObjectStore> stores) {
        Map<String, Supplier<ObjectStore>> factories = new HashMap<>();
        stores.forEach((name, store) -> factories.put(name, () -> store));
        return new StoreRegistry(factories);
    }

    private static Map<String, Supplier<ObjectStore>> createS3Factories(Map<String, StoreConfig> configs) {
        Map<String, Supplier<ObjectStore>> factories = new HashMap<>();
        configs.forEach((name, config) -> factories.put(name, () -> S3Store.open(config, S3Limits.DEFAULT)));
        return factories;
    }

    public ObjectStore get(Location location) {
        return get(location.store());
    }

    public ObjectStore get(String name) {
        Supplier<ObjectStore> factory = factories.get(name);
        if (factory == null) {
            throw new StorageException(
                    Kind.INVALID,
                    "There is no store named " + name + ". The stores are " + new TreeSet<>(factories.keySet()) + ".");
        }
        return openStores.computeIfAbsent(name, _ -> factory.get());
    }

    @Override
    public void close() {
        openStores.values().forEach(ObjectStore::close);
    }
}
