package dev.adaptivequery.coordinator;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoredObject;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One process's view of an in-memory bucket. A hook is called before and after each request takes effect. */
final class InMemoryObjectStore implements ObjectStore {
    private final NavigableMap<String, byte[]> objects;
    private final RequestHook hook;

    interface RequestHook {
        RequestHook NONE = (_, _, _) -> {};

        void onRequest(String operation, String key, boolean completed);
    }

    InMemoryObjectStore(NavigableMap<String, byte[]> objects, RequestHook hook) {
        this.objects = objects;
        this.hook = hook;
    }

    private <T> T executeRequest(String operation, Location location, Supplier<T> effect) {
        hook.onRequest(operation, location.key(), false);
        T result = effect.get();
        hook.onRequest(operation, location.key(), true);
        return result;
    }

    private Map<String, byte[]> getObjectsWithPrefix(Location prefix) {
        return objects.subMap(prefix.key(), prefix.key() + Character.MAX_VALUE);
    }

    private byte[] getContent(Location location) {
        byte[] content = objects.get(location.key());
        if (content == null) {
            throw new StorageException(StorageException.Kind.MISSING_OBJECT, location + " does not exist.");
        }
        return content;
    }

    @Override
    public Stream<StoredObject> list(Location prefix) {
        return executeRequest(
                "list",
                prefix,
                () -> getObjectsWithPrefix(prefix).entrySet().stream()
                        .map(object -> new StoredObject(prefix.withKey(object.getKey()), object.getValue().length, ""))
                        .toList())
                .stream();
    }

    @Override
    public Optional<StoredObject> stat(Location location) {
        return executeRequest(
                "stat",
                location,
                () -> Optional.ofNullable(objects.get(location.key()))
                        .map(content -> new StoredObject(location, content.length, "")));
    }

    @Override
    public InputStream read(Location location, String etag) {
        return executeRequest("get", location, () -> new ByteArrayInputStream(getContent(location)));
    }

    @Override
    public InputStream read(Location location, long offset, long length, String etag) {
        return executeRequest(
                "get", location, () -> new ByteArrayInputStream(getContent(location), (int) offset, (int) length));
    }

    @Override
    public void put(Location location, byte[] content) {
        executeRequest("put", location, () -> objects.put(location.key(), content));
    }

    @Override
    public void put(Location location, List<Path> files) {
        throw new UnsupportedOperationException("A coordinator has no files");
    }

    @Override
    public boolean putIfAbsent(Location location, byte[] content) {
        return executeRequest("create", location, () -> objects.putIfAbsent(location.key(), content) == null);
    }

    @Override
    public void copy(Location source, Location target) {
        executeRequest("copy", source, () -> objects.put(target.key(), getContent(source)));
    }

    @Override
    public void delete(Collection<Location> locations) {
        locations.forEach(location -> executeRequest("delete", location, () -> objects.remove(location.key())));
    }

    @Override
    public void deletePrefix(Location directory) {
        delete(list(directory.asDirectory()).map(StoredObject::location).toList());
    }

    @Override
    public Optional<Path> getLocalPath(Location location) {
        return Optional.empty();
    }

    @Override
    public void close() {}
}
