package dev.adaptivequery.connector.spi;

import dev.adaptivequery.types.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The limits that keep a preview small enough for a resource's status. */
public final class Preview {
    public static final int MAX_VALUE_CHARACTERS = 1_000;
    public static final int MAX_BYTES = 64 << 10;

    private Preview() {}

    /** Returns the longest prefix of {@code rows} within {@code maxRows} and {@link #MAX_BYTES}. */
    public static List<List<@Nullable String>> truncateRows(List<List<@Nullable String>> rows, int maxRows) {
        int rowCount = 0;
        long sizeBytes = 0;
        while (rowCount < Math.min(maxRows, rows.size())) {
            sizeBytes += Json.write(rows.get(rowCount)).length;
            if (sizeBytes > MAX_BYTES) {
                break;
            }
            rowCount++;
        }
        return List.copyOf(rows.subList(0, rowCount));
    }

    /** Returns the first rows of the whole result, given its tasks sorted by task index. */
    public static List<List<@Nullable String>> mergeTaskPreviews(List<WrittenFiles> tasks, int maxRows) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        for (WrittenFiles task : tasks) {
            rows.addAll(task.preview());
            if (rows.size() >= maxRows || task.preview().size() < task.rowCount()) {
                break;
            }
        }
        return truncateRows(rows, maxRows);
    }
}
