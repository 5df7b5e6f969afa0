package dev.adaptivequery.connector.files;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A directory store that, like S3, exposes no local paths. It reports every read to {@code onRead}. */
final class RemoteDirectoryStore implements ObjectStore {
    private final LocalFileStore delegate = new LocalFileStore();
    private final Consumer<Location> onRead;

    RemoteDirectoryStore(Consumer<Location> onRead) {
        this.onRead = onRead;
    }

    @Override
    public Stream<StoredObject> list(Location prefix) {
        return delegate.list(prefix);
    }

    @Override
    public Optional<StoredObject> stat(Location location) {
        return delegate.stat(location);
    }

    @Override
    public InputStream read(Location location, String etag) {
        onRead.accept(location);
        return delegate.read(location, requireNonNull(etag));
    }

    @Override
    public InputStream read(Location location, long offset, long length, String etag) {
        onRead.accept(location);
        return delegate.read(location, offset, length, requireNonNull(etag));
    }

    /** Only metadata is read without an ETag. */
    @Override
    public byte[] readBytes(Location location) {
        onRead.accept(location);
        return delegate.readBytes(location);
    }

    @Override
    public Optional<Path> getLocalPath(Location location) {
        return Optional.empty();
    }

    @Override
    public void put(Location location, byte[] content) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void put(Location location, List<Path> files) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean putIfAbsent(Location location, byte[] content) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void copy(Location source, Location target) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void delete(Collection<Location> locations) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void deletePrefix(Location location) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
