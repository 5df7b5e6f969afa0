package dev.adaptivequery.cli.display;

import dev.adaptivequery.api.spec.ColumnSpec;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints aligned columns. Rows are buffered until the column widths are known. */
final class TablePrinter implements RowPrinter {
    private final List<ColumnSpec> columns;
    private final PrintWriter out;
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;

    TablePrinter(List<ColumnSpec> columns, PrintWriter out) {
        this.columns = columns;
        this.out = out;
        widths = new int[columns.size()];
        addRow(columns.stream().map(ColumnSpec::name).toList());
    }

    @Override
    public void printRow(List<@Nullable String> row) {
        addRow(row.stream().map(value -> value == null ? "NULL" : value).toList());
    }

    @Override
    public void finish() {
        rows.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        List<Boolean> numericColumns =
                columns.stream().map(RowPrinter::isNumeric).toList();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int index = 0; index < widths.length; index++) {
                String cell = row.get(index);
                String padding = " ".repeat(widths[index] - getDisplayWidth(cell));
                line.append(numericColumns.get(index) ? padding + cell : cell + padding)
                        .append("  ");
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private void addRow(List<String> values) {
        List<String> cells = values.stream()
                .map(value -> Terminal.escapeControlCharacters(value)
                        .replace("\n", "\\n")
                        .replace("\t", "\\t"))
                .toList();
        Arrays.setAll(widths, index -> Math.max(widths[index], getDisplayWidth(cells.get(index))));
        rows.add(cells);
    }

    /** East Asian characters and emoji occupy two terminal columns, and combining marks none. */
    private static int getDisplayWidth(String cell) {
        return cell.codePoints()
                .map(codePoint -> Character.getType(codePoint) == Character.NON_SPACING_MARK
                        ? 0
                        : (codePoint >= 0x2E80 && codePoint <= 0xD7A3) || codePoint >= 0x1F300 ? 2 : 1)
                .sum();
    }
}
