package dev.adaptivequery.connector.files.listing;

import static dev.adaptivequery.connector.files.listing.TableListing.getDirectoryKey;
import static java.util.stream.Collectors.toSet;

import dev.adaptivequery.connector.committer.FileNames;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Applies the manifests of Redshift and Athena. An {@code UNLOAD} to {@code PREFIX} writes {@code PREFIX0000_part_00}
 * and {@code PREFIXmanifest}, and does not delete the surplus files of an earlier one.
 */
final class UnloadManifests {
    /** The end of a file name from a parallel or a serial {@code UNLOAD}. */
    private static final Pattern REDSHIFT_SUFFIX =
            Pattern.compile("(?:(?<parallel>\\d{4}_part_\\d{2,})|\\d{3})(?:\\.[a-z]\\w*)*$");

    private final TableListing listing;
    private final Map<String, StoredObject> objectsByKey;
    private final Map<String, UnloadManifest> manifestsByKey = new HashMap<>();
    private final Map<String, UnloadManifest> manifestsByFileKey = new HashMap<>();

    /** The directories in which each manifest lists files. */
    private final Map<String, Set<String>> directoriesByManifestKey = new HashMap<>();

    private UnloadManifests(TableListing listing, List<StoredObject> candidates) {
        this.listing = listing;
        objectsByKey = listing.indexByKey();
        Transfers.mapInParallel(
                        candidates,
                        object -> UnloadManifest.readSizesByUrl(listing.source(), listing.store(), object)
                                .map(sizesByUrl -> UnloadManifest.of(object, sizesByUrl, objectsByKey.keySet())))
                .forEach(manifest -> manifest.ifPresent(this::addManifest));
    }

    /** Returns {@code files} without the manifests and the files that those supersede. */
    static List<StoredObject> selectLiveFiles(TableListing listing, List<StoredObject> files) {
        List<StoredObject> candidates = Stream.concat(listing.objects().stream(), findUnlistedManifests(listing, files))
                .filter(object -> FileNames.isUnloadManifest(object.location().getFileName()))
                .toList();
        if (candidates.isEmpty()) {
            return files;
        }
        // A glob may skip a manifest's directory.
        Set<String> ancestorKeys =
                files.stream().flatMap(TableListing::streamAncestorKeys).collect(toSet());
        List<StoredObject> enclosing = candidates.stream()
                .filter(object -> ancestorKeys.contains(getDirectoryKey(object)))
                .toList();
        return new UnloadManifests(listing, enclosing).filterFiles(files);
    }

    /** Looks above a partition and beside a glob's prefix, but only for files that have Redshift's names. */
    private static Stream<StoredObject> findUnlistedManifests(TableListing listing, List<StoredObject> files) {
        List<String> keys = files.stream()
                .filter(UnloadManifests::hasDistinctiveName)
                .flatMap(file -> getManifestKeys(file).stream())
                .filter(key -> !listing.coversKey(key))
                .distinct()
                .toList();
        return keys.isEmpty()
                ? Stream.empty()
                : Transfers.mapInParallel(keys, key -> statIfPermitted(listing, key)).stream()
                        .flatMap(Optional::stream);
    }

    /** Many writers end a name in three digits, so only the first file of a serial {@code UNLOAD} counts. */
    private static boolean hasDistinctiveName(StoredObject file) {
        String name = file.location().getFileName();
        if (!name.contains("_part_") && !name.startsWith("000") && !name.contains("_000")) {
            return false;
        }
        Matcher suffix = REDSHIFT_SUFFIX.matcher(name);
        return suffix.find()
                && (suffix.group("parallel") != null
                        || (suffix.group().startsWith("000")
                                && (suffix.start() == 0 || name.charAt(suffix.start() - 1) == '_')));
    }

    private static Optional<StoredObject> statIfPermitted(TableListing listing, String key) {
        try {
            return listing.store().stat(listing.prefix().withKey(key));
        } catch (StorageException e) {
            // The credentials may be restricted to the table's path.
            if (e.getKind() == StorageException.Kind.DENIED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Returns the possible keys of the manifest of an {@code UNLOAD} that wrote {@code file}. */
    private static List<String> getManifestKeys(StoredObject file) {
        String name = file.location().getFileName();
        Matcher suffix = REDSHIFT_SUFFIX.matcher(name);
        if (!suffix.find()) {
            return List.of();
        }
        String manifestName = name.substring(0, suffix.start()) + FileNames.REDSHIFT_MANIFEST_SUFFIX;
        String directoryKey = getDirectoryKey(file);
        List<String> keys = new ArrayList<>(List.of(directoryKey + manifestName));
        while (directoryKey.length() > 1) {
            String parentKey = getDirectoryKey(directoryKey.substring(0, directoryKey.length() - 1));
            if (directoryKey.indexOf('=', parentKey.length()) < 0) {
                // PARTITION BY appends a slash to a prefix that lacks one.
                if (keys.size() > 1) {
                    keys.add(directoryKey.substring(0, directoryKey.length() - 1) + manifestName);
                }
                break;
            }
            directoryKey = parentKey;
            keys.add(directoryKey + manifestName);
        }
        return keys;
    }

    private void addManifest(UnloadManifest manifest) {
        String key = manifest.object().location().key();
        Set<String> directoryKeys = new HashSet<>(Set.of(getDirectoryKey(key)));
        for (String fileKey : manifest.fileSizes().keySet()) {
            manifestsByFileKey.put(fileKey, manifest);
            directoryKeys.add(getDirectoryKey(fileKey));
        }
        manifestsByKey.put(key, manifest);
        directoriesByManifestKey.put(key, directoryKeys);
    }

    private List<StoredObject> filterFiles(List<StoredObject> files) {
        List<StoredObject> dataFiles = files.stream()
                .filter(file -> !manifestsByKey.containsKey(file.location().key()))
                .toList();
        // A manifest that concerns none of the files belongs to another table in the same directory.
        Map<String, UnloadManifest> relevantManifests = new HashMap<>();
        for (StoredObject file : dataFiles) {
            Optional.ofNullable(manifestsByFileKey.get(file.location().key()))
                    .or(() -> findManifestByName(file))
                    .ifPresent(manifest ->
                            relevantManifests.put(manifest.object().location().key(), manifest));
        }
        relevantManifests.values().forEach(manifest -> manifest.checkFilesUnchanged(listing, objectsByKey));
        List<StoredObject> liveFiles =
                dataFiles.stream().filter(file -> !isSuperseded(file)).toList();
        if (!listing.assumesCommitted()) {
            rejectUnlistedFiles(liveFiles, relevantManifests);
        }
        return liveFiles;
    }

    private Optional<UnloadManifest> findManifestByName(StoredObject file) {
        return getManifestKeys(file).stream()
                .flatMap(key -> Stream.ofNullable(manifestsByKey.get(key)))
                .findFirst();
    }

    /** A partition in which the manifest lists no file may be current, if each {@code UNLOAD} adds partitions. */
    private boolean isSuperseded(StoredObject file) {
        return !manifestsByFileKey.containsKey(file.location().key())
                && getManifestKeys(file).stream()
                        .anyMatch(key -> directoriesByManifestKey
                                .getOrDefault(key, Set.of())
                                .contains(getDirectoryKey(file)));
    }

    private void rejectUnlistedFiles(List<StoredObject> files, Map<String, UnloadManifest> manifests) {
        Set<String> directoryKeys =
                manifests.keySet().stream().map(TableListing::getDirectoryKey).collect(toSet());
        for (StoredObject file : files) {
            String key = file.location().key();
            if (!manifestsByFileKey.containsKey(key) && TableListing.isBelowAny(file, directoryKeys)) {
                UnloadManifest manifest = manifests.values().stream()
                        .filter(candidate -> key.startsWith(getDirectoryKey(candidate.object())))
                        .findFirst()
                        .orElseThrow();
                throw TableListing.createInvalidPathFailure(
                        listing.source(),
                        "has the file %s, which %s does not list, so it may be left from an earlier or failed write. Delete it or exclude it with a glob, or set the option %s to true to read it"
                                .formatted(file.location(), manifest.describe(), TableListing.ASSUME_COMMITTED));
            }
        }
    }
}
