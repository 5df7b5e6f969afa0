package dev.adaptivequery.connector.committer;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Detects table formats, whose contents are defined by their own metadata and not by the files in the directory. */
public final class TableFormatDetector {
    /** @param directoryKey the key of the directory whose files the format governs */
    public record DetectedTable(String format, String directoryKey) {}

    /** Keys that have a segment which starts with {@code prefix} and continues as {@code key} requires. */
    private record Signature(String format, String prefix, Pattern key) {
        Signature(String format, String prefix, String suffixRegex) {
            this(format, prefix, Pattern.compile("(?<=^|/)" + Pattern.quote(prefix) + suffixRegex));
        }

        Optional<DetectedTable> match(String objectKey, int start) {
            if (objectKey.indexOf(prefix, start) < 0) {
                return Optional.empty();
            }
            Matcher matcher = key.matcher(objectKey);
            return matcher.find(start)
                    ? Optional.of(new DetectedTable(format, objectKey.substring(0, matcher.start())))
                    : Optional.empty();
        }
    }

    /** Metadata directories, which are also searched for in the parents of a partition. */
    private static final List<Signature> SIGNATURES = List.of(
            new Signature("Delta Lake", "_delta_log/", ""),
            new Signature("Hudi", ".hoodie/", ""),
            new Signature("Iceberg", "metadata/", "([^/]*\\.metadata\\.json(\\.gz)?|(snap-[^/]*|[^/]*-m\\d+)\\.avro)$"),
            new Signature("Spark Structured Streaming", "_spark_metadata/", ""));

    /** Keys that identify a format wherever a table's path starts. */
    private static final List<Signature> FILE_SIGNATURES = List.of(
            new Signature("Hive symlink manifest", "_symlink_format_manifest/", ""),
            new Signature("Paimon", "bucket-", "\\d+/data-[-\\p{XDigit}]{36}-\\d+\\.\\w+$"),
            new Signature("DuckLake", "ducklake-", "[-\\p{XDigit}]{36}(-delete)?\\.parquet$"),
            new Signature("Flink BucketingSink", "_", "[^/]*\\.valid-length$"));

    private static final int MAX_LISTED_KEYS = 100;

    private TableFormatDetector() {}

    /** Returns the name of the table format whose metadata {@code key} belongs to. */
    public static Optional<String> detectFromKey(String key) {
        return detectTable(key, 0)
                .map(DetectedTable::format)
                .or(() -> HiveAcidDirectory.find(key).map(_ -> HiveAcidDirectory.FORMAT_NAME));
    }

    /**
     * Returns the table whose metadata {@code key} belongs to, unless it is a {@link HiveAcidDirectory}'s.
     *
     * @param start the length of the listed directory's key. A log that is itself listed is plain files.
     */
    public static Optional<DetectedTable> detectTable(String key, int start) {
        return findMatch(SIGNATURES, key, start).or(() -> findMatch(FILE_SIGNATURES, key, 0));
    }

    private static Optional<DetectedTable> findMatch(List<Signature> signatures, String key, int start) {
        for (Signature signature : signatures) {
            Optional<DetectedTable> table = signature.match(key, start);
            if (table.isPresent()) {
                return table;
            }
        }
        return Optional.empty();
    }

    /**
     * Returns the name of the table format if {@code directory} is a partition or the data directory of such a table.
     */
    public static Optional<String> detectInParents(ObjectStore store, Location directory) {
        return getEnclosingTables(directory).stream()
                .flatMap(table -> SIGNATURES.stream().map(signature -> table.resolve(signature.prefix())))
                .flatMap(metadata -> detectInDirectory(store, metadata).stream())
                .findFirst();
    }

    private static Optional<String> detectInDirectory(ObjectStore store, Location metadata) {
        try {
            return store.list(metadata)
                    .limit(MAX_LISTED_KEYS)
                    .flatMap(object -> findMatch(SIGNATURES, object.location().key(), 0).stream())
                    .map(DetectedTable::format)
                    .findFirst();
        } catch (StorageException e) {
            if (e.getKind() == StorageException.Kind.DENIED) {
                // The credentials may be restricted to the directory itself.
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * Returns the parents of enclosing partition directories and of Iceberg's {@code data} directory, nearest first.
     */
    static List<Location> getEnclosingTables(Location directory) {
        List<Location> parents = new ArrayList<>();
        String key = directory.asDirectory().key();
        while (key.length() > 1) {
            int start = key.lastIndexOf('/', key.length() - 2) + 1;
            String name = key.substring(start);
            if (!name.contains("=") && !name.equals("data/")) {
                break;
            }
            key = key.substring(0, start);
            parents.add(directory.withKey(key));
        }
        return parents;
    }
}
