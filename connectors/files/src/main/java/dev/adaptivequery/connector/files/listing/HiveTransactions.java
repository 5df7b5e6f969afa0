package dev.adaptivequery.connector.files.listing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.connector.committer.HiveAcidDirectory;
import dev.adaptivequery.connector.committer.HiveAcidDirectory.Kind;
import dev.adaptivequery.storage.StoredObject;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Selects the files of a transactional Hive table. Only the metastore records which writes are open or aborted, so the
 * user must state that none is.
 */
final class HiveTransactions {
    private HiveTransactions() {}

    /** Returns the {@code files} that no compaction or overwrite has superseded. */
    static List<StoredObject> selectLiveFiles(TableListing listing, List<StoredObject> files) {
        Map<String, Set<HiveAcidDirectory>> directoriesByParent = listing.objects().stream()
                .flatMap(object -> HiveAcidDirectory.find(object.location().key()).stream())
                .collect(groupingBy(HiveAcidDirectory::parentKey, toSet()));
        if (directoriesByParent.isEmpty()
                || files.stream().noneMatch(file -> TableListing.isBelowAny(file, directoriesByParent.keySet()))) {
            return files;
        }
        Set<HiveAcidDirectory> liveDirectories = directoriesByParent.values().stream()
                .flatMap(siblings -> siblings.stream()
                        .filter(directory -> siblings.stream().noneMatch(sibling -> sibling.supersedes(directory))))
                .collect(toSet());
        Set<String> parentsWithDeletes = getParentKeys(liveDirectories, Kind.DELETE_DELTA);
        if (files.stream().anyMatch(file -> TableListing.isBelowAny(file, parentsWithDeletes))) {
            throw TableListing.createInvalidPathFailure(
                    listing.source(),
                    "is part of a transactional Hive (ACID) table with delete_delta directories, so its files hold"
                            + " deleted rows. Export it from Hive to an external Parquet table");
        }
        if (!listing.assumesCommitted()) {
            throw TableListing.createInvalidPathFailure(
                    listing.source(),
                    "is part of a transactional Hive (ACID) table, and only the metastore records which of its base"
                            + " and delta directories are committed. Export it from Hive to an external Parquet table."
                            + " If it is insert-only and has no open or aborted transaction, you can instead set the"
                            + " option " + TableListing.ASSUME_COMMITTED + " to true");
        }
        // A base includes the files from before the table became transactional.
        Set<String> parentsWithBase = getParentKeys(liveDirectories, Kind.BASE);
        return files.stream()
                .filter(file -> HiveAcidDirectory.find(file.location().key())
                        .map(liveDirectories::contains)
                        .orElseGet(() -> !TableListing.isBelowAny(file, parentsWithBase)))
                .toList();
    }

    private static Set<String> getParentKeys(Set<HiveAcidDirectory> directories, Kind kind) {
        return directories.stream()
                .filter(directory -> directory.kind() == kind)
                .map(HiveAcidDirectory::parentKey)
                .collect(toSet());
    }
}
