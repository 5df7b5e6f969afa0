package dev.adaptivequery.connector.files.listing;

import dev.adaptivequery.connector.committer.ConsistentListing;
import dev.adaptivequery.connector.committer.FileNames;
import dev.adaptivequery.connector.committer.TableFormatDetector;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Lists the data files of a table. */
public final class FileLister {
    private static final int MAX_OBJECTS = 500_000;

    private final TableSource source;
    private final ObjectStore store;

    public FileLister(TableSource source, ObjectStore store) {
        this.source = source;
        this.store = store;
    }

    /** Returns the live files in key order. The path is a glob only if no file or directory has that literal name. */
    public List<StoredObject> listDataFiles() {
        Location path = source.location();
        Optional<StoredObject> single = path.getFileName().isEmpty() ? Optional.empty() : findSingleFile(path);
        if (single.isPresent() && FileNames.isUnloadManifest(path.getFileName())) {
            Optional<List<StoredObject>> unloaded = listManifestFiles(single.get());
            if (unloaded.isPresent()) {
                return unloaded.get().isEmpty() ? allowEmptyTable("is a manifest that lists no data") : unloaded.get();
            }
        }
        if (single.isPresent()) {
            return single.get().size() > 0 ? List.of(single.get()) : allowEmptyTable("is an empty file");
        }
        Glob glob = new Glob(path.key());
        if (!glob.hasWildcards() || hasObjects(path.asDirectory())) {
            return listDataFiles(path.asDirectory(), path.asDirectory(), keys -> keys);
        }
        return listDataFiles(path.withKey(glob.getDirectory()), path.withKey(glob.getPrefix()), glob::selectFiles);
    }

    /** Lists the visible, committed files below {@code directory} in key order, without the validation and limit of a table. */
    public static List<StoredObject> listDirectory(ObjectStore store, Location directory) {
        Location prefix = directory.asDirectory();
        List<StoredObject> objects = ConsistentListing.listObjects(
                store, directory, () -> store.list(prefix).toList());
        return DatabricksCommits.selectLiveFiles(
                new TableListing(TableSource.of("output", directory), store, prefix, objects),
                objects.stream().filter(file -> isVisible(directory, file)).toList());
    }

    private static boolean isVisible(Location directory, StoredObject file) {
        return !FileNames.isHidden(directory.relativize(file.location()));
    }

    private Optional<StoredObject> findSingleFile(Location path) {
        try {
            // Some tools write an empty object as a directory marker.
            return store.stat(path).filter(file -> file.size() > 0 || !hasObjects(path.asDirectory()));
        } catch (StorageException e) {
            // Credentials that are limited to the prefix orders/ are denied access to the key orders.
            if (e.getKind() == StorageException.Kind.DENIED && hasObjects(path.asDirectory())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private boolean hasObjects(Location directory) {
        return store.list(directory).findAny().isPresent();
    }

    private List<StoredObject> listDataFiles(
            Location directory, Location prefix, UnaryOperator<List<StoredObject>> selector) {
        List<StoredObject> listed = ConsistentListing.listObjects(store, directory, () -> listObjects(prefix));
        List<StoredObject> matches = selector.apply(listed);
        List<StoredObject> files = matches.stream()
                .filter(file -> file.size() > 0 && isVisible(directory, file))
                .toList();
        // A listing of a name prefix omits the directory's own metadata, so the search must include that directory.
        Location searchStart = prefix.equals(directory) ? directory : directory.resolve("data/");
        detectTableFormat(directory, listed, files)
                .or(() -> TableFormatDetector.detectInParents(store, searchStart))
                .ifPresent(format -> {
                    throw createInvalidPathFailure(
                            "is part of a " + format
                                    + " table, whose files are not its contents: some may hold deleted or uncommitted rows. Only plain files can be read");
                });
        if (matches.isEmpty()) {
            throw createInvalidPathFailure("matches no files");
        }
        if (files.isEmpty()) {
            return allowEmptyTable("has only files that are empty, temporary or whose names start with _ or a dot");
        }
        TableListing listing = new TableListing(source, store, prefix, listed);
        List<StoredObject> liveFiles = HiveTransactions.selectLiveFiles(listing, files);
        liveFiles = DatabricksCommits.selectLiveFiles(listing, liveFiles);
        liveFiles = UnloadManifests.selectLiveFiles(listing, liveFiles);
        return liveFiles.isEmpty()
                ? allowEmptyTable("has only files that Databricks' commit markers, a Redshift or Athena manifest, or a"
                        + " Hive base directory mark as uncommitted or replaced")
                : liveFiles;
    }

    /** Returns empty if {@code object} only has the name of a manifest. */
    private Optional<List<StoredObject>> listManifestFiles(StoredObject object) {
        return UnloadManifest.readSizesByUrl(source, store, object).map(sizesByUrl -> {
            Location directory = object.location().withKey(TableListing.getDirectoryKey(object));
            TableListing listing = new TableListing(source, store, directory, listObjects(directory));
            Map<String, StoredObject> objectsByKey = listing.indexByKey();
            UnloadManifest manifest = UnloadManifest.of(object, sizesByUrl, objectsByKey.keySet());
            manifest.checkFilesUnchanged(listing, objectsByKey);
            return listing.objects().stream()
                    .filter(file -> file.size() > 0
                            && manifest.fileSizes().containsKey(file.location().key()))
                    .toList();
        });
    }

    /** Returns no files, or throws if the table declares no columns. */
    private List<StoredObject> allowEmptyTable(String cause) {
        if (source.columns().isEmpty()) {
            throw createInvalidPathFailure(cause + ". To read it as an empty table, declare its columns");
        }
        return List.of();
    }

    private List<StoredObject> listObjects(Location prefix) {
        List<StoredObject> objects = store.list(prefix).limit(MAX_OBJECTS + 1).toList();
        if (objects.size() > MAX_OBJECTS) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "Table " + source.name() + " has over " + MAX_OBJECTS + " files under " + prefix
                            + ". Narrow its path, or compact them.");
        }
        return objects;
    }

    /**
     * A glob may skip the directory of a table format, so its metadata counts only if that directory contains one of
     * {@code files}.
     */
    private static Optional<String> detectTableFormat(
            Location directory, List<StoredObject> listed, List<StoredObject> files) {
        Map<String, String> formats = new LinkedHashMap<>();
        for (StoredObject object : listed) {
            TableFormatDetector.detectTable(
                            object.location().key(), directory.key().length())
                    .ifPresent(table -> formats.putIfAbsent(table.directoryKey(), table.format()));
        }
        return formats.entrySet().stream()
                .filter(table -> files.isEmpty()
                        || files.stream().anyMatch(file -> file.location().key().startsWith(table.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private QueryFailure createInvalidPathFailure(String problem) {
        return TableListing.createInvalidPathFailure(source, problem);
    }
}
