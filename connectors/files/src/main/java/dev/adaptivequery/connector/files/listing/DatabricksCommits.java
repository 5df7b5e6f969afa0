package dev.adaptivequery.connector.files.listing;

import static dev.adaptivequery.connector.files.listing.TableListing.getDirectoryKey;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Applies Databricks' directory commit protocol (DBIO). In each directory that it writes, a transaction creates {@code
 * _started_ID}, then files with {@code -tid-ID-} in their names, and last {@code _committed_ID}, which lists the files
 * that it added and removed. A vacuum deletes dead files before their markers, so a file without markers is live.
 */
final class DatabricksCommits {
    private static final String STARTED_PREFIX = "_started_";
    private static final String COMMITTED_PREFIX = "_committed_";
    private static final Pattern TRANSACTION_ID = Pattern.compile("-tid-([a-z0-9]+)-");

    private record Commit(StoredObject marker, Set<String> addedNames, Set<String> removedNames) {}

    private final Set<String> startMarkerKeys = new HashSet<>();
    private final Map<String, Commit> commitsByMarkerKey = new HashMap<>();
    private final Set<String> removedKeys = new HashSet<>();

    private DatabricksCommits() {}

    /** Returns the {@code files} that are committed and not removed. */
    static List<StoredObject> selectLiveFiles(TableListing listing, List<StoredObject> files) {
        List<StoredObject> markers = listMarkers(listing);
        if (markers.isEmpty()) {
            return files;
        }
        Set<String> directoryKeys =
                files.stream().map(TableListing::getDirectoryKey).collect(toSet());
        DatabricksCommits commits = new DatabricksCommits();
        markers.stream()
                .filter(marker -> hasNamePrefix(marker, STARTED_PREFIX))
                .forEach(marker -> commits.startMarkerKeys.add(marker.location().key()));
        // A cancelled job can leave an empty commit marker, which commits nothing.
        List<StoredObject> commitMarkers = markers.stream()
                .filter(marker -> hasNamePrefix(marker, COMMITTED_PREFIX)
                        && marker.size() > 0
                        && directoryKeys.contains(getDirectoryKey(marker)))
                .toList();
        Transfers.mapInParallel(commitMarkers, marker -> readCommit(listing, marker))
                .forEach(commits::addCommit);
        return files.stream().filter(commits::isLive).toList();
    }

    /** The listing of a glob such as {@code part-*} omits markers, which are listed only if file names suggest them. */
    private static List<StoredObject> listMarkers(TableListing listing) {
        String directoryKey = getDirectoryKey(listing.prefix().key());
        Stream<StoredObject> objects = listing.objects().stream();
        if (!listing.coversKey(directoryKey)
                && listing.objects().stream()
                        .anyMatch(object -> getDirectoryKey(object).equals(directoryKey)
                                && matchTransactionId(object).find())) {
            List<List<StoredObject>> omitted = Transfers.mapInParallel(
                    List.of(STARTED_PREFIX, COMMITTED_PREFIX),
                    namePrefix -> listing.store()
                            .list(listing.prefix().withKey(directoryKey + namePrefix))
                            .toList());
            objects = Stream.concat(objects, omitted.stream().flatMap(List::stream));
        }
        return objects.filter(
                        object -> hasNamePrefix(object, STARTED_PREFIX) || hasNamePrefix(object, COMMITTED_PREFIX))
                .toList();
    }

    private static boolean hasNamePrefix(StoredObject object, String prefix) {
        return object.location().getFileName().startsWith(prefix);
    }

    private static Matcher matchTransactionId(StoredObject file) {
        return TRANSACTION_ID.matcher(file.location().getFileName());
    }

    private static Commit readCommit(TableListing listing, StoredObject marker) {
        JsonNode changes = MarkerFiles.parseJson(MarkerFiles.readContent(listing.store(), marker));
        if (!changes.path("added").isArray() || !changes.path("removed").isArray()) {
            throw TableListing.createInvalidPathFailure(
                    listing.source(),
                    "has the corrupt Databricks commit marker " + marker.location()
                            + ", so its committed files are unknown. Restore the marker, or write the directory again");
        }
        return new Commit(marker, toNames(changes.path("added")), toNames(changes.path("removed")));
    }

    private static Set<String> toNames(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).collect(toSet());
    }

    private void addCommit(Commit commit) {
        commitsByMarkerKey.put(commit.marker().location().key(), commit);
        commit.removedNames().forEach(name -> removedKeys.add(getDirectoryKey(commit.marker()) + name));
    }

    private boolean isLive(StoredObject file) {
        if (removedKeys.contains(file.location().key())) {
            return false;
        }
        Matcher transaction = matchTransactionId(file);
        if (!transaction.find()) {
            return true;
        }
        Commit commit = commitsByMarkerKey.get(getDirectoryKey(file) + COMMITTED_PREFIX + transaction.group(1));
        // A commit does not list the files of its failed and speculative task attempts.
        return commit == null
                ? !startMarkerKeys.contains(getDirectoryKey(file) + STARTED_PREFIX + transaction.group(1))
                : commit.addedNames().contains(file.location().getFileName());
    }
}
