package dev.adaptivequery.connector.files.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** Divides an uncompressed text file into byte ranges of whole records. */
final class SplitBoundaries {
    /** Small enough to balance a file across tasks, and large enough that finding the boundaries costs little. */
    private static final long MAX_SPLIT_BYTES = 32 << 20;

    private static final int MAX_SPLITS_PER_FILE = 20_000;
    private static final int MIN_WINDOW_BYTES = 64 << 10;
    private static final int MAX_WINDOW_BYTES = 4 << 20;

    private SplitBoundaries() {}

    /** Returns the ascending end offsets of splits that cover at least the first {@code requiredBytes} of the file. */
    static List<Long> findSplitEnds(
            ObjectStore store, TextSample sample, FileReadPlan plan, long maxSplitBytes, long requiredBytes) {
        long fileBytes = sample.file().size();
        FileReadPlan.RecordStartFinder finder = plan.recordStartFinder();
        long splitBytes = Math.max(Math.min(maxSplitBytes, MAX_SPLIT_BYTES), fileBytes / MAX_SPLITS_PER_FILE + 1);
        if (finder == null || plan.readSpec().compression() != Compression.NONE) {
            return List.of(fileBytes);
        }
        long splitCount = Math.ceilDiv(fileBytes, splitBytes);
        List<Long> offsets = LongStream.range(1, splitCount)
                .map(index -> fileBytes / splitCount * index)
                .filter(offset -> offset >= plan.headerBytes())
                .boxed()
                .toList();
        NavigableSet<Long> ends = new TreeSet<>(
                Transfers.mapInParallel(offsets, offset -> findNextRecordStart(store, sample, finder, offset)));
        ends.add(fileBytes);
        return List.copyOf(ends.headSet(requireNonNullElse(ends.ceiling(requiredBytes), fileBytes), true));
    }

    /** Returns the offset of a record that starts shortly after {@code offset}, or else the size of the file. */
    private static long findNextRecordStart(
            ObjectStore store, TextSample sample, FileReadPlan.RecordStartFinder finder, long offset) {
        StoredObject file = sample.file();
        int windowBytes =
                Math.clamp((long) (64 * sample.size().getAverageRowLength()), MIN_WINDOW_BYTES, MAX_WINDOW_BYTES);
        byte[] window = FileFailures.readRange(store, file, offset, (int) Math.min(file.size() - offset, windowBytes));
        // ISO 8859-1 has one character for each byte, so line lengths are byte counts.
        List<String> lines = Splitter.on('\n').splitToList(new String(window, ISO_8859_1));
        // The first and last lines are incomplete.
        OptionalInt start =
                lines.size() < 3 ? OptionalInt.empty() : finder.findRecordStart(lines.subList(1, lines.size() - 1));
        return start.isEmpty()
                ? file.size()
                : offset
                        + lines.stream()
                                .limit(start.getAsInt() + 1L)
                                .mapToLong(line -> line.length() + 1L)
                                .sum();
    }
}
