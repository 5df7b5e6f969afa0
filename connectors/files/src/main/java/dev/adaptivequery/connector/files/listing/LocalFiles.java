package dev.adaptivequery.connector.files.listing;

import com.google.common.base.CharMatcher;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Selects the local files that DuckDB reads in place. The others are downloaded like objects in S3. */
public final class LocalFiles {
    /** DuckDB interprets these as wildcards or as a path separator. */
    private static final CharMatcher SPECIAL_CHARACTERS = CharMatcher.anyOf("*?[\\");

    private LocalFiles() {}

    /** The local file or directory that contains the whole table, with symbolic links resolved. */
    public static Optional<Path> findRoot(TableSource source, ObjectStore store) {
        Location path = source.location();
        Glob glob = new Glob(path.key());
        if (path.bucket() != null) {
            return Optional.empty();
        }
        return store.getLocalPath(path)
                .flatMap(LocalFiles::resolveRealPath)
                .or(() -> glob.hasWildcards()
                        ? store.getLocalPath(path.withKey(glob.getDirectory())).flatMap(LocalFiles::resolveRealPath)
                        : Optional.empty());
    }

    /** The path at which DuckDB can open {@code file}, if it may access only {@code root}. */
    public static Optional<String> findInPlacePath(Optional<Path> root, StoredObject file, ObjectStore store) {
        return root.flatMap(allowed -> store.getLocalPath(file.location())
                        .flatMap(LocalFiles::resolveRealPath)
                        .filter(path -> path.startsWith(allowed)))
                .map(Path::toString)
                .filter(SPECIAL_CHARACTERS::matchesNoneOf);
    }

    private static Optional<Path> resolveRealPath(Path path) {
        try {
            return Optional.of(path.toRealPath());
        } catch (IOException _) {
            return Optional.empty();
        }
    }
}
