package dev.adaptivequery.connector.committer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.Column;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The metadata keys of an output directory. Spark and Hive ignore them because of the leading underscore, and a glob
 * such as {@code *.parquet} ignores them because none has a data file's extension.
 */
public record OutputDirectory(Location root) {
    public static final String SUCCESS_FILE = "_SUCCESS";
    public static final String METADATA_PREFIX = "_aq/";
    static final String LOG_PREFIX = METADATA_PREFIX + "log/";

    public OutputDirectory {
        root = root.asDirectory();
    }

    /** Returns the directory whose commit log contains {@code location}, if it is a log entry. */
    static Optional<OutputDirectory> findByLogEntry(Location location) {
        int start = ("/" + location.key()).lastIndexOf("/" + LOG_PREFIX);
        return start < 0
                ? Optional.empty()
                : Optional.of(
                        new OutputDirectory(location.withKey(location.key().substring(0, start))));
    }

    public Location getSuccessFile() {
        return root.resolve(SUCCESS_FILE);
    }

    public Location getLogDirectory() {
        return root.resolve(LOG_PREFIX);
    }

    /** Returns the parents of the partition directories in which this path ends, nearest first. */
    List<OutputDirectory> getEnclosingTables() {
        List<OutputDirectory> tables = new ArrayList<>();
        Location child = root;
        for (Location parent : getAncestors()) {
            if (PartitionDirectory.parsePath(parent.relativize(child)).isEmpty()) {
                break;
            }
            tables.add(new OutputDirectory(parent));
            child = parent;
        }
        return tables;
    }

    /** Returns the directories above this one, nearest first, up to the root of the bucket or the file system. */
    List<Location> getAncestors() {
        List<Location> ancestors = new ArrayList<>();
        String key = root.key();
        while (key.length() > 1) {
            key = key.substring(0, key.lastIndexOf('/', key.length() - 2) + 1);
            ancestors.add(root.withKey(key));
        }
        return ancestors;
    }

    /** Returns the {@code column=value} segments of this path. Readers take those columns' values from it. */
    public List<PartitionDirectory> getPathPartitions() {
        return Splitter.on('/')
                .splitToStream(root.key())
                .flatMap(segment -> PartitionDirectory.parseName(segment).stream())
                .filter(name -> !name.encodedValue().contains("="))
                .map(name -> new PartitionDirectory(name.column(), name.decodeValue()))
                .toList();
    }

    /** Returns the normalized names of {@code partitionBy} and of the {@link #getPathPartitions}. */
    public Set<String> getPartitionColumnNames(List<String> partitionBy) {
        return Stream.concat(partitionBy.stream(), getPathPartitions().stream().map(PartitionDirectory::column))
                .map(Column::normalizeName)
                .collect(toSet());
    }

    /** The directory that holds the staging directory of each query. */
    Location getStagingRoot() {
        return root.resolve(METADATA_PREFIX + "staging/");
    }

    static boolean isQueryId(String text) {
        return text.matches("[\\w-]{1,100}");
    }

    public Location getStagingDirectory(String queryId) {
        if (!isQueryId(queryId)) {
            throw new IllegalArgumentException("Not a query id: " + queryId);
        }
        return getStagingRoot().resolve(queryId + "/");
    }

    /** The name of a staged file within its query's {@link #getStagingDirectory}. */
    public static String formatStagedName(int taskIndex, int attempt, int fileIndex) {
        return taskIndex + "-" + attempt + "-" + fileIndex;
    }

    /** The object exists from when all of the query's files are published until the query's cleanup. */
    public Location getQueryResultLocation(String queryId) {
        return getStagingDirectory(queryId).resolve("receipt");
    }

    public Location getIdempotencyResultLocation(String idempotencyKey) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(idempotencyKey.getBytes(UTF_8));
            return root.resolve(METADATA_PREFIX + "keys/" + HexFormat.of().formatHex(digest));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
