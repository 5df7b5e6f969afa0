package dev.adaptivequery.benchmarks.report;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A table that is aligned in a terminal too. Short rows are filled with empty cells. */
final class MarkdownTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final int columnCount;

    MarkdownTable(List<String> header) {
        columnCount = header.size();
        addRow(header);
        addRow(Collections.nCopies(columnCount, "---"));
    }

    void addRow(List<String> cells) {
        rows.add(IntStream.range(0, columnCount)
                .mapToObj(column -> column < cells.size() ? cells.get(column) : "")
                .toList());
    }

    @Override
    public String toString() {
        return rows.stream()
                .map(row -> IntStream.range(0, columnCount)
                        .mapToObj(column -> Strings.padEnd(row.get(column), getColumnWidth(column), ' '))
                        .collect(joining(" | ", "| ", " |\n")))
                .collect(joining());
    }

    private int getColumnWidth(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
    }
}
