package dev.adaptivequery.connector.files.listing;

import static dev.adaptivequery.connector.files.listing.TableListing.getDirectoryKey;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.adaptivequery.connector.committer.FileNames;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The list of files that one Redshift {@code UNLOAD} or one Athena query wrote.
 *
 * @param fileSizes by key; {@link #UNKNOWN_SIZE} if the manifest states none
 */
record UnloadManifest(StoredObject object, Map<String, Long> fileSizes) {
    private static final long UNKNOWN_SIZE = -1;

    private static final int HEAD_BYTES = 64 << 10;
    private static final Pattern REDSHIFT_START = Pattern.compile("\\s*\\{\\s*\"(entries|schema|meta|author)\"\\s*:");

    /** Returns empty if {@code object} only has the name of a manifest. */
    static Optional<Map<String, Long>> readSizesByUrl(TableSource source, ObjectStore store, StoredObject object) {
        if (object.size() == 0) {
            return Optional.empty();
        }
        boolean redshift = isRedshift(object);
        byte[] head = FileFailures.readRange(store, object, 0, (int) Math.min(object.size(), HEAD_BYTES));
        String start = new String(head, UTF_8);
        if (redshift ? !REDSHIFT_START.matcher(start).lookingAt() : !Location.isS3Url(start)) {
            return Optional.empty();
        }
        byte[] content = head.length == object.size() ? head : MarkerFiles.readContent(store, object);
        return Optional.of(redshift ? parseRedshift(source, object, content) : parseAthena(content));
    }

    private static boolean isRedshift(StoredObject object) {
        return object.location().key().endsWith(FileNames.REDSHIFT_MANIFEST_SUFFIX);
    }

    private static Map<String, Long> parseRedshift(TableSource source, StoredObject object, byte[] content) {
        JsonNode entries = MarkerFiles.parseJson(content).path("entries");
        if (!entries.isArray()
                || !entries.valueStream().allMatch(entry -> entry.path("url").isTextual())) {
            throw TableListing.createInvalidPathFailure(
                    source,
                    "has the corrupt Redshift UNLOAD manifest " + object.location()
                            + ", so its current files are unknown. Unload the data again");
        }
        Map<String, Long> sizes = new LinkedHashMap<>();
        entries.forEach(entry -> sizes.put(
                entry.path("url").asText(),
                entry.path("meta").path("content_length").asLong(UNKNOWN_SIZE)));
        return sizes;
    }

    private static Map<String, Long> parseAthena(byte[] content) {
        Map<String, Long> sizes = new LinkedHashMap<>();
        new String(content, UTF_8).lines().filter(url -> !url.isBlank()).forEach(url -> sizes.put(url, UNKNOWN_SIZE));
        return sizes;
    }

    /**
     * Resolves the URLs to keys. The directory may have been copied since the URLs were written. Its original URL is the shortest common directory
     * of the URLs whose replacement by the manifest's directory gives a listed key.
     */
    static UnloadManifest of(StoredObject manifest, Map<String, Long> sizesByUrl, Set<String> listedKeys) {
        String directoryKey = getDirectoryKey(manifest);
        List<String> urls = List.copyOf(sizesByUrl.keySet());
        String commonDirectory =
                getDirectoryKey(urls.stream().reduce(Strings::commonPrefix).orElse(""));
        int rootLength = 0;
        while (rootLength < commonDirectory.length() && !containsAny(listedKeys, directoryKey, urls, rootLength)) {
            rootLength = commonDirectory.indexOf('/', rootLength) + 1;
        }
        Map<String, Long> sizesByKey = new LinkedHashMap<>();
        for (Map.Entry<String, Long> entry : sizesByUrl.entrySet()) {
            sizesByKey.put(directoryKey + entry.getKey().substring(rootLength), entry.getValue());
        }
        return new UnloadManifest(manifest, sizesByKey);
    }

    private static boolean containsAny(Set<String> keys, String directoryKey, List<String> urls, int rootLength) {
        return urls.stream().anyMatch(url -> keys.contains(directoryKey + url.substring(rootLength)));
    }

    /** Rejects a missing file, or one that a later or unfinished {@code UNLOAD} has overwritten. */
    void checkFilesUnchanged(TableListing listing, Map<String, StoredObject> objectsByKey) {
        fileSizes.forEach((key, size) -> {
            StoredObject file = objectsByKey.get(key);
            if (file == null ? listing.coversKey(key) : size != UNKNOWN_SIZE && size != file.size()) {
                throw TableListing.createInvalidPathFailure(
                        listing.source(),
                        "does not match %s: %s %s. Write the data again, or delete the manifest to read all files"
                                .formatted(
                                        describe(),
                                        listing.prefix().withKey(key),
                                        file == null ? "is missing" : "has " + file.size() + " bytes, not " + size));
            }
        });
    }

    String describe() {
        return (isRedshift(object) ? "the Redshift UNLOAD manifest " : "the Athena manifest ") + object.location();
    }
}
