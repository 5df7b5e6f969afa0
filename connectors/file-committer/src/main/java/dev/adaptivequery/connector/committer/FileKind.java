package dev.adaptivequery.connector.committer;

import dev.adaptivequery.connector.spi.TableFormat;
import java.util.regex.Pattern;

/** The classification of an object in an output directory, by its relative key. */
enum FileKind {
    /** Data in the format being written. */
    DATA,
    OTHER_FORMAT,
    /** Data in the format being written, in a user's own archive. */
    ARCHIVE,
    /** A file without an extension, as Hive and Trino write them. */
    NO_EXTENSION,
    UNRELATED,
    /** Metadata of the data files in the same directory, which is deleted with them. */
    SIDECAR,
    /** Ignored by readers, and never changed by a commit. */
    HIDDEN;

    private static final Pattern SIDECAR_NAME =
            Pattern.compile("\\..*\\.crc|_SUCCESS|_metadata|_common_metadata|_(committed|started)_.*");

    /** No query engine writes these suffixes, so such a file is a user's own archive, which a commit must not delete. */
    private static final Pattern ARCHIVE_NAME = Pattern.compile("(?i)\\.(gzip|xz|zip)$");

    private static final Pattern UNSUPPORTED_FORMAT_NAME = Pattern.compile("(?i)\\.(orc|avro)$");

    static FileKind of(String key, TableFormat outputFormat) {
        int nameStart = key.lastIndexOf('/') + 1;
        String name = key.substring(nameStart);
        // A commit deletes the top-level _SUCCESS in a separate step.
        if (FileNames.hasHiddenSegment(key.substring(0, nameStart))
                || FileNames.isDirectoryMarker(key)
                || key.equals(OutputDirectory.SUCCESS_FILE)) {
            return HIDDEN;
        }
        if (FileNames.hasHiddenSegment(name)) {
            return SIDECAR_NAME.matcher(name).matches() ? SIDECAR : HIDDEN;
        }
        if (!name.contains(".")) {
            return NO_EXTENSION;
        }
        return FileNames.findFormat(name)
                .map(format -> format != outputFormat
                        ? OTHER_FORMAT
                        : ARCHIVE_NAME.matcher(name).find() ? ARCHIVE : DATA)
                .orElse(UNSUPPORTED_FORMAT_NAME.matcher(name).find() ? OTHER_FORMAT : UNRELATED);
    }

    /** Whether the file is probably one of the table's data files, in the format being written. */
    boolean isTableData() {
        return this == DATA || this == ARCHIVE || this == NO_EXTENSION;
    }
}
