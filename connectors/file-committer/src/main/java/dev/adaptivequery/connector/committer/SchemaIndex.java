package dev.adaptivequery.connector.committer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.hash.Hashing;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Records which Parquet files of a table were written with equal schemas, so that planning reads one footer for all of them.
 * A file is identified by its name, size and ETag, so no entry applies to a file that another program added or replaced. A
 * missing entry costs one footer read, which is why updates need not be atomic with the commit or with each other.
 */
public final class SchemaIndex {
    /** The footers of a table with fewer files are read in one parallel batch, which is faster than reading the index first. */
    public static final int MIN_FILES = 32;

    private static final Pattern PART_FILE_NAME = Pattern.compile("part-\\d{6}-.*\\.parquet");

    /** The fingerprint of each file's schema, by file id. */
    private final Map<Long, String> fingerprints = new HashMap<>();

    record StoredIndex(@JsonProperty("schemas") @Nullable Map<String, List<Long>> fileIdsByFingerprint) {}

    /** An index that is missing, damaged or inaccessible has no entries. */
    private SchemaIndex(ObjectStore store, Location root) {
        try {
            store.readIfPresent(getLocation(root))
                    .map(json -> Json.read(json, StoredIndex.class))
                    .map(StoredIndex::fileIdsByFingerprint)
                    .orElse(Map.of())
                    .forEach((fingerprint, fileIds) -> {
                        if (fileIds != null) {
                            fileIds.forEach(fileId -> fingerprints.put(fileId, fingerprint));
                        }
                    });
        } catch (StorageException | UncheckedIOException _) {
            // Every footer is read instead.
        }
    }

    /** Returns {@code files} of the table at {@code root}, without those that are known to have the schema of an earlier one. */
    public static List<StoredObject> selectSchemaFiles(ObjectStore store, Location root, List<StoredObject> files) {
        if (files.stream().filter(SchemaIndex::isPartFile).count() < MIN_FILES) {
            return files;
        }
        SchemaIndex index = new SchemaIndex(store, root);
        Set<String> seenFingerprints = new HashSet<>();
        List<StoredObject> selectedFiles = new ArrayList<>();
        for (StoredObject file : files) {
            String fingerprint = index.fingerprints.get(computeFileId(file));
            if (fingerprint == null || seenFingerprints.add(fingerprint)) {
                selectedFiles.add(file);
            }
        }
        return selectedFiles;
    }

    /**
     * Adds the files that a commit published with {@code columns}, and drops the entries of files that no longer exist. The
     * table is listed because a store may assign a new ETag when it moves a file.
     */
    static void addFiles(ObjectStore store, Location root, List<StagedResult.PendingFile> files, List<Column> columns) {
        String newFingerprint = Hashing.sha256().hashBytes(Json.write(columns)).toString();
        Map<String, Long> publishedSizes = new HashMap<>();
        files.forEach(file -> publishedSizes.put(file.fileName(), file.sizeBytes()));
        SchemaIndex index = new SchemaIndex(store, root);
        Map<String, List<Long>> fileIds = new TreeMap<>();
        try {
            store.list(root).filter(SchemaIndex::isPartFile).forEach(file -> {
                long fileId = computeFileId(file);
                boolean published = publishedSizes.getOrDefault(file.location().getFileName(), -1L) == file.size();
                String fingerprint = published ? newFingerprint : index.fingerprints.get(fileId);
                if (fingerprint != null) {
                    fileIds.computeIfAbsent(fingerprint, _ -> new ArrayList<>()).add(fileId);
                }
            });
            store.put(getLocation(root), Json.write(new StoredIndex(fileIds)));
        } catch (StorageException _) {
            // The commit is complete, and readers open the files that the index lacks.
        }
    }

    private static boolean isPartFile(StoredObject file) {
        return PART_FILE_NAME.matcher(file.location().getFileName()).matches();
    }

    private static long computeFileId(StoredObject file) {
        return Hashing.farmHashFingerprint64()
                .hashString(file.location().getFileName() + "/" + file.size() + "/" + file.etag(), UTF_8)
                .asLong();
    }

    private static Location getLocation(Location root) {
        return root.asDirectory().resolve(OutputDirectory.METADATA_PREFIX + "schemas");
    }
}
