package dev.adaptivequery.cli.embedded;

import dev.adaptivequery.storage.LocalFileStore;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Stores {@code s3://BUCKET/KEY} at {@code root/BUCKET/KEY}, so that stored locations contain no local path. */
record BucketDirectoryStore(Path root) implements ObjectStore {
    private static final ObjectStore DELEGATE = new LocalFileStore();

    private Location toLocal(Location location) {
        return Location.local(root.resolve(location.bucket())).resolve(location.key());
    }

    private StoredObject toBucketObject(Location requested, StoredObject local) {
        String key = toLocal(requested.withKey("")).relativize(local.location());
        return new StoredObject(requested.withKey(key), local.size(), local.etag());
    }

    @Override
    public Stream<StoredObject> list(Location prefix) {
        return DELEGATE.list(toLocal(prefix)).map(object -> toBucketObject(prefix, object));
    }

    @Override
    public Optional<StoredObject> stat(Location location) {
        return DELEGATE.stat(toLocal(location)).map(object -> toBucketObject(location, object));
    }

    @Override
    public InputStream read(Location location, String etag) {
        return DELEGATE.read(toLocal(location), etag);
    }

    @Override
    public InputStream read(Location location, long offset, long length, String etag) {
        return DELEGATE.read(toLocal(location), offset, length, etag);
    }

    @Override
    public void put(Location location, byte[] content) {
        DELEGATE.put(toLocal(location), content);
    }

    @Override
    public void put(Location location, List<Path> files) {
        DELEGATE.put(toLocal(location), files);
    }

    @Override
    public boolean putIfAbsent(Location location, byte[] content) {
        return DELEGATE.putIfAbsent(toLocal(location), content);
    }

    @Override
    public void copy(Location source, Location target) {
        DELEGATE.copy(toLocal(source), toLocal(target));
    }

    @Override
    public void delete(Collection<Location> locations) {
        DELEGATE.delete(locations.stream().map(this::toLocal).toList());
    }

    @Override
    public void deletePrefix(Location directory) {
        DELEGATE.deletePrefix(toLocal(directory));
    }

    @Override
    public Optional<Path> getLocalPath(Location location) {
        return Optional.empty();
    }

    @Override
    public void close() {}
}
