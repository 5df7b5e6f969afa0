package dev.adaptivequery.connector.committer;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A base or delta directory of a transactional Hive table.
 *
 * @param parentKey the key of the table's or partition's directory
 * @param minWriteId 0 for a base, which holds every write up to {@code maxWriteId}
 * @param statementId -1 if the directory holds all statements of its writes
 * @param compactionId the transaction of the compaction that wrote the directory, or 0
 */
public record HiveAcidDirectory(
        String parentKey, Kind kind, long minWriteId, long maxWriteId, long statementId, long compactionId) {
    public static final String FORMAT_NAME = "transactional Hive";

    private static final Pattern KEY = Pattern.compile("(?<=^|/)(?:base|(?<delete>delete_)?delta_(?<min>\\d{1,18}))"
            + "_(?<max>\\d{1,18})(?:_(?<statement>\\d{1,18}))?(?:_v(?<compaction>\\d{1,18}))?/");

    /** The names that Hive and Impala give to files. */
    private static final Pattern FILE_NAME = Pattern.compile(
            "/(bucket_\\d+|\\d{6}_\\d+|[^/]*_data\\.\\d+\\.|_orc_acid_version|_metadata_acid|_empty)[^/]*$");

    /** Hive pads a write id to this length. Impala does not pad it. */
    private static final int WRITE_ID_DIGITS = 7;

    public enum Kind {
        BASE,
        DELTA,
        DELETE_DELTA
    }

    /** Returns the directory that contains {@code key}. A user's own, such as {@code base_2026/}, does not match. */
    public static Optional<HiveAcidDirectory> find(String key) {
        if (!key.contains("base_") && !key.contains("delta_")) {
            return Optional.empty();
        }
        Matcher name = KEY.matcher(key);
        while (name.find()) {
            boolean holdsHiveFile =
                    key.indexOf('/', name.end()) < 0 && FILE_NAME.matcher(key).find();
            if (name.group("max").length() == WRITE_ID_DIGITS || holdsHiveFile) {
                Kind deltaKind = name.group("delete") == null ? Kind.DELTA : Kind.DELETE_DELTA;
                return Optional.of(new HiveAcidDirectory(
                        key.substring(0, name.start()),
                        name.group("min") == null ? Kind.BASE : deltaKind,
                        parseId(name, "min", 0),
                        parseId(name, "max", 0),
                        parseId(name, "statement", -1),
                        parseId(name, "compaction", 0)));
            }
        }
        return Optional.empty();
    }

    private static long parseId(Matcher name, String group, long defaultId) {
        return name.group(group) == null ? defaultId : Long.parseLong(name.group(group));
    }

    /** Whether a compaction or an overwrite wrote this directory in place of {@code sibling}. */
    public boolean supersedes(HiveAcidDirectory sibling) {
        if ((kind != Kind.BASE && kind != sibling.kind)
                || minWriteId > sibling.minWriteId
                || maxWriteId < sibling.maxWriteId) {
            return false;
        }
        if (minWriteId < sibling.minWriteId || maxWriteId > sibling.maxWriteId) {
            return true;
        }
        return statementId == sibling.statementId ? compactionId > sibling.compactionId : statementId < 0;
    }
}
