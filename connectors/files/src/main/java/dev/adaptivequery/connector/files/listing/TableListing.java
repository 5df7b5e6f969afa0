package dev.adaptivequery.connector.files.listing;

import com.google.common.collect.Maps;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The objects that were listed for a table, including hidden ones and those that its glob does not match.
 *
 * @param prefix the listed key prefix, which ends within a name if a glob does
 */
record TableListing(TableSource source, ObjectStore store, Location prefix, List<StoredObject> objects) {
    static final String ASSUME_COMMITTED = "assume_committed";

    /** Whether the user states that the files which the marker files leave undecided belong to the table. */
    boolean assumesCommitted() {
        return source.options().entrySet().stream()
                .anyMatch(option -> option.getKey().equalsIgnoreCase(ASSUME_COMMITTED)
                        && option.getValue().equalsIgnoreCase("true"));
    }

    /** Whether an object at {@code key} would have been listed. */
    boolean coversKey(String key) {
        return key.startsWith(prefix.key());
    }

    Map<String, StoredObject> indexByKey() {
        return Maps.uniqueIndex(objects, object -> object.location().key());
    }

    static QueryFailure createInvalidPathFailure(TableSource source, String problem) {
        return QueryFailure.ofSafe(
                FailureReason.InvalidInput,
                "The path of table " + source.name() + ", " + source.location() + ", " + problem + ".");
    }

    /** Returns {@code key} up to and including its last slash. */
    static String getDirectoryKey(String key) {
        return key.substring(0, key.lastIndexOf('/') + 1);
    }

    static String getDirectoryKey(StoredObject file) {
        return getDirectoryKey(file.location().key());
    }

    /** Whether {@code file} is at any depth below one of {@code directoryKeys}. */
    static boolean isBelowAny(StoredObject file, Set<String> directoryKeys) {
        return streamAncestorKeys(file).anyMatch(directoryKeys::contains);
    }

    /** The keys of the directories that contain {@code file}, starting with a bucket's root, whose key is empty. */
    static Stream<String> streamAncestorKeys(StoredObject file) {
        String key = file.location().key();
        return IntStream.rangeClosed(0, key.length())
                .filter(end -> end == 0 || key.charAt(end - 1) == '/')
                .mapToObj(end -> key.substring(0, end));
    }
}
