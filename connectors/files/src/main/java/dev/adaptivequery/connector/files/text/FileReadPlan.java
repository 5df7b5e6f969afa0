package dev.adaptivequery.connector.files.text;

import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How a scan reads one file.
 *
 * @param recordStartFinder null if the file can be read only from its start
 * @param headerBytes an upper bound on the size of the header, within which no split may end
 */
public record FileReadPlan(TextReadSpec readSpec, @Nullable RecordStartFinder recordStartFinder, long headerBytes) {
    /** Locates a record boundary in the middle of a file. */
    public interface RecordStartFinder {
        /** Returns the index of one of the consecutive {@code lines} at which a record starts. */
        OptionalInt findRecordStart(List<String> lines);
    }
}
