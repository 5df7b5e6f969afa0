package dev.adaptivequery.e2e.harness;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A bucket of the cluster's MinIO, accessed without the proxy. */
public record Bucket(ObjectStore store, String name) {
    public Location getLocation(String key) {
        return new Location("default", name, key);
    }

    /** Returns the keys with the prefix {@code directory}, relative to it. */
    public List<String> listKeys(String directory) {
        return store.list(getLocation(directory).asDirectory())
                .map(StoredObject::location)
                .map(getLocation(directory)::relativize)
                .toList();
    }

    public void uploadDirectory(Path source, String directory) {
        try (Stream<Path> files = Files.walk(source)) {
            files.filter(Files::isRegularFile)
                    .forEach(file -> store.put(
                            getLocation(directory)
                                    .resolve(source.relativize(file).toString()),
                            file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path downloadDirectory(String directory, Path destination) {
        for (String key : listKeys(directory)) {
            try (InputStream content = store.read(getLocation(directory).resolve(key), null)) {
                Files.createDirectories(destination.resolve(key).getParent());
                Files.copy(content, destination.resolve(key));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return destination;
    }
}
