package dev.adaptivequery.connector.committer;

import dev.adaptivequery.storage.Location;
import java.io.IOException;
import java.nio.file.Path;

/** Makes locations comparable that name the same object in different ways. */
public final class Locations {
    private Locations() {}

    /** Resolves symbolic links and drops the store name, because two stores may be the same service. */
    public static Location canonicalize(Location location) {
        return location.bucket() == null
                ? Location.local(resolveRealPath(Path.of(location.key())))
                : new Location("", location.bucket(), location.key());
    }

    private static Path resolveRealPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException _) {
            Path parent = path.getParent();
            return parent == null ? path : resolveRealPath(parent).resolve(path.getFileName());
        }
    }
}
