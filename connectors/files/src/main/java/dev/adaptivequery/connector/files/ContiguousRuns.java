package dev.adaptivequery.connector.files;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Splits a list between each pair of adjacent items that are not contiguous. */
public final class ContiguousRuns {
    private ContiguousRuns() {}

    public static <T> List<List<T>> splitIntoRuns(List<T> items, BiPredicate<T, T> isContiguous) {
        List<List<T>> runs = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= items.size(); end++) {
            if (end == items.size() || !isContiguous.test(items.get(end - 1), items.get(end))) {
                runs.add(items.subList(start, end));
                start = end;
            }
        }
        return runs;
    }
}
