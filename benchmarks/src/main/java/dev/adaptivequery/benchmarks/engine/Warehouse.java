package dev.adaptivequery.benchmarks.engine;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.storage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The benchmarks' prefix in the S3 service of {@code scripts/local-cluster}. */
public final class Warehouse implements AutoCloseable {
    static final String STORE = "default";

    private static final Location ROOT = Location.s3(STORE, "s3://warehouse/benchmarks/");

    private final StoreRegistry stores = StoreRegistry.s3(Map.of(
            STORE,
            new StoreConfig(
                    getRequiredVariable("AWS_ENDPOINT_URL"),
                    getRequiredVariable("AWS_REGION"),
                    null,
                    new StoreConfig.Credentials(
                            getRequiredVariable("AWS_ACCESS_KEY_ID"),
                            getRequiredVariable("AWS_SECRET_ACCESS_KEY"),
                            null))));
    private final ObjectStore store = stores.get(STORE);

    StoreRegistry getStores() {
        return stores;
    }

    /** Returns the location of a local table's copy. */
    static Location getTableLocation(Path directory) {
        int depth = directory.getNameCount();
        return ROOT.resolve("data/" + directory.subpath(depth - 2, depth) + "/");
    }

    static Location getResultLocation(String name) {
        return ROOT.resolve("results/" + name + "/");
    }

    public void prepareTable(Path directory) throws IOException {
        uploadTable(directory);
        PageCache.preloadTable(store, getTableLocation(directory));
    }

    /** Copies a table, unless an earlier run has. */
    private void uploadTable(Path directory) throws IOException {
        Location successFile = getTableLocation(directory).resolve("_SUCCESS");
        if (store.stat(successFile).isPresent()) {
            return;
        }
        try (Stream<Path> paths = Files.walk(directory)) {
            paths.filter(Files::isRegularFile).toList().parallelStream()
                    .forEach(file -> store.put(
                            getTableLocation(directory)
                                    .resolve(directory.relativize(file).toString()),
                            file));
        }
        store.put(successFile, new byte[0]);
    }

    /** Moves a result out of S3. */
    void moveResult(Location result, Path directory) throws IOException {
        List<Location> objects;
        try (Stream<StoredObject> listed = store.list(result)) {
            objects = listed.map(StoredObject::location).toList();
        }
        for (Location object : objects) {
            Path file = directory.resolve(result.relativize(object));
            Files.createDirectories(file.getParent());
            try (InputStream content = store.read(object, null)) {
                Files.copy(content, file);
            }
        }
        store.deletePrefix(result);
    }

    private static String getRequiredVariable(String name) {
        return requireNonNull(System.getenv(name), name + " is not set. Jobs run under scripts/local-cluster run.");
    }

    @Override
    public void close() {
        stores.close();
    }
}
