package dev.adaptivequery.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A store of objects, each of which is written atomically. Implementations are thread-safe and retry transient errors.
 * Methods, and the streams that they return, throw {@link StorageException}, or {@link
 * java.util.concurrent.CancellationException} if the thread is interrupted.
 */
public interface ObjectStore extends AutoCloseable {
    /**
     * Lazily lists the objects whose key starts with the key of {@code prefix}, recursively and in key order. Pass
     * {@link Location#asDirectory} to exclude {@code orders2/} when listing {@code orders}. Directory markers (keys
     * that end in a slash) are excluded.
     */
    Stream<StoredObject> list(Location prefix);

    /**
     * Returns the names of the first {@code maxCount} files and subdirectories directly in {@code directory}. The name of a subdirectory ends in a slash.
     */
    default List<String> listChildren(Location directory, int maxCount) {
        return list(directory.asDirectory())
                .map(object -> directory.relativize(object.location()).replaceFirst("(?s)/.*", "/"))
                .distinct()
                .limit(maxCount)
                .toList();
    }

    Optional<StoredObject> stat(Location location);

    /** @param etag if given, the read fails as {@code CHANGED} on any other version */
    InputStream read(Location location, @Nullable String etag);

    /** Reads exactly {@code length} bytes. If the object is shorter, the read fails as {@code CHANGED}. */
    InputStream read(Location location, long offset, long length, @Nullable String etag);

    default byte[] readBytes(Location location) {
        try (InputStream content = read(location, null)) {
            return content.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    default Optional<byte[]> readIfPresent(Location location) {
        try {
            return Optional.of(readBytes(location));
        } catch (StorageException e) {
            if (e.getKind() == StorageException.Kind.MISSING_OBJECT) {
                return Optional.empty();
            }
            throw e;
        }
    }

    void put(Location location, byte[] content);

    /**
     * The caller may delete {@code file} afterwards but must not modify it, because a local store may hard-link to it.
     */
    default void put(Location location, Path file) {
        put(location, List.of(file));
    }

    /** Stores the concatenation of {@code files} as one object. */
    void put(Location location, List<Path> files);

    /**
     * Writes the object only if the key does not exist.
     *
     * @return true if this call created the object, even if the first response was lost; false if another writer did,
     *     even with equal content
     * @throws StorageException of kind {@code INVALID} if the store does not support create-only writes
     */
    boolean putIfAbsent(Location location, byte[] content);

    /** Copies an object of any size within this store, replacing the target. */
    void copy(Location source, Location target);

    default void move(Location source, Location target) {
        copy(source, target);
        delete(List.of(source));
    }

    /** Ignores objects that do not exist. */
    void delete(Collection<Location> locations);

    /** Deletes {@code directory} recursively. */
    void deletePrefix(Location directory);

    /**
     * Deletes {@code directory} if it is empty, then its empty ancestors up to and including {@code topDirectory}. S3
     * has no directories.
     */
    default void deleteEmptyDirectories(Location directory, Location topDirectory) {}

    /** Returns the object's path if this store is the local file system. */
    Optional<Path> getLocalPath(Location location);

    @Override
    void close();
}
