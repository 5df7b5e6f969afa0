package dev.adaptivequery.connector.committer;

import dev.adaptivequery.connector.spi.TableFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Classifies a table's files by name, in the same way for readers and for the committer. */
public final class FileNames {
    public static final String REDSHIFT_MANIFEST_SUFFIX = "manifest";

    private static final Map<String, TableFormat> FORMATS = Map.of(
            "parquet", TableFormat.PARQUET,
            "parq", TableFormat.PARQUET,
            "pq", TableFormat.PARQUET,
            "csv", TableFormat.CSV,
            "tsv", TableFormat.CSV,
            "json", TableFormat.JSON,
            "jsonl", TableFormat.JSON,
            "ndjson", TableFormat.JSON);
    private static final Pattern EXTENSION =
            Pattern.compile("\\.(\\w+?)(\\.(gz|gzip|zst|zstd|bz2|xz|lz4|snappy|deflate|zip))?$");

    /** Spark's rule, under which an underscore does not hide a partition directory. */
    private static final Pattern HIDDEN_SEGMENT = Pattern.compile("(^|/)(\\.|_(?![^/]*=[^/]*/))");

    /** Hadoop's empty object that represents a directory. */
    private static final String DIRECTORY_MARKER_SUFFIX = "_$folder$";

    /** Files that Hadoop, Flume or Flink is still writing. */
    private static final List<String> IN_PROGRESS_SUFFIXES =
            List.of("._COPYING_", ".tmp", ".inprogress", ".in-progress");

    /** Where Kafka Connect writes files before it commits them. */
    private static final String IN_PROGRESS_DIRECTORY = "/+tmp/";

    private static final String ATHENA_QUERY_ID = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
    private static final Pattern ATHENA_MANIFEST = Pattern.compile(ATHENA_QUERY_ID + "-manifest\\.csv");
    private static final Pattern ATHENA_METADATA = Pattern.compile(ATHENA_QUERY_ID + "(\\.csv|\\.txt)?\\.metadata$");

    private FileNames() {}

    /** Whether readers ignore the object at {@code relativeKey}, which is relative to the table's directory. */
    public static boolean isHidden(String relativeKey) {
        return hasHiddenSegment(relativeKey)
                || isDirectoryMarker(relativeKey)
                || IN_PROGRESS_SUFFIXES.stream().anyMatch(relativeKey::endsWith)
                || ("/" + relativeKey).contains(IN_PROGRESS_DIRECTORY)
                || (relativeKey.endsWith(".metadata")
                        && ATHENA_METADATA.matcher(relativeKey).find());
    }

    /** Whether Redshift or Athena gives {@code fileName} to the list of the files that a statement wrote. */
    public static boolean isUnloadManifest(String fileName) {
        return fileName.endsWith(REDSHIFT_MANIFEST_SUFFIX)
                || ATHENA_MANIFEST.matcher(fileName).matches();
    }

    static boolean hasHiddenSegment(String relativeKey) {
        return HIDDEN_SEGMENT.matcher(relativeKey).find();
    }

    static boolean isDirectoryMarker(String key) {
        return key.endsWith(DIRECTORY_MARKER_SUFFIX);
    }

    /** Returns the format that the extension of {@code fileName} indicates, ignoring a compression suffix. */
    public static Optional<TableFormat> findFormat(String fileName) {
        Matcher extension = EXTENSION.matcher(fileName.toLowerCase(Locale.ROOT));
        return extension.find() ? Optional.ofNullable(FORMATS.get(extension.group(1))) : Optional.empty();
    }
}
