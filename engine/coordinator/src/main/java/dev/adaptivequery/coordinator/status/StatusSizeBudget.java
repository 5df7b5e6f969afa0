package dev.adaptivequery.coordinator.status;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Truncates the sections of a status to a total of 256 KiB. The history holds them in full. */
final class StatusSizeBudget {
    /** The remainder is reserved for the fixed fields and for those that the operator adds. */
    private static final int MAX_TOTAL_BYTES = 240 << 10;

    private static final int MAX_SECTION_BYTES = 36 << 10;
    private static final int MAX_LINE_CHARACTERS = 1_000;
    /** The JSON size of a record's field names, numbers and punctuation. */
    private static final int RECORD_OVERHEAD_BYTES = 160;

    private int remainingBytes = MAX_TOTAL_BYTES;

    /** The message counts twice, because a condition repeats it. */
    String truncateMessage(String message) {
        String retained = Ascii.truncate(message, 4 * MAX_LINE_CHARACTERS, "...");
        remainingBytes -= 2 * estimateJsonBytes(retained);
        return retained;
    }

    static String truncateLine(String text) {
        return Ascii.truncate(text, MAX_LINE_CHARACTERS, "...");
    }

    List<String> truncatePlan(List<String> lines) {
        List<String> retained = new ArrayList<>(takeFirst(
                Lists.transform(lines, StatusSizeBudget::truncateLine),
                StatusSizeBudget::estimateJsonBytes,
                MAX_SECTION_BYTES));
        if (retained.size() < lines.size()) {
            retained.add("... and " + (lines.size() - retained.size()) + " more lines, which aq report shows");
        }
        return retained;
    }

    <T> List<T> takeFirst(List<T> records, Function<T, String> text) {
        return takeFirst(
                records, record -> RECORD_OVERHEAD_BYTES + estimateJsonBytes(text.apply(record)), MAX_SECTION_BYTES);
    }

    <T> List<T> takeLast(List<T> records, Function<T, String> text) {
        return takeFirst(records.reversed(), text).reversed();
    }

    /** Uses all of the remaining budget, so call it last. It never truncates within a row. */
    List<List<@Nullable String>> truncatePreview(List<List<@Nullable String>> rows) {
        return takeFirst(
                rows,
                row -> 3
                        + row.stream()
                                .mapToInt(value -> estimateJsonBytes(String.valueOf(value)))
                                .sum(),
                remainingBytes);
    }

    private <T> List<T> takeFirst(List<T> items, ToIntFunction<T> bytes, int maxBytes) {
        int availableBytes = Math.min(remainingBytes, maxBytes);
        List<T> retained = new ArrayList<>();
        for (T item : items) {
            int size = bytes.applyAsInt(item);
            if (size > availableBytes) {
                break;
            }
            availableBytes -= size;
            remainingBytes -= size;
            retained.add(item);
        }
        return retained;
    }

    /**
     * Returns an upper bound on the size of {@code text} as a JSON string. The API server also escapes HTML characters.
     */
    private static int estimateJsonBytes(String text) {
        int bytes = 3;
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            bytes += character < ' ' || character > '~' || "\"\\<>&".indexOf(character) >= 0 ? 6 : 1;
        }
        return bytes;
    }
}
