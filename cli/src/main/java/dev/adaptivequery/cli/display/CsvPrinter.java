package dev.adaptivequery.cli.display;

import dev.adaptivequery.api.spec.ColumnSpec;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Prints RFC 4180 CSV with a header. As in DuckDB, NULL is an empty field and an empty string is a pair of quotes. */
final class CsvPrinter implements RowPrinter {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\\r\\n]");

    private final PrintWriter out;

    CsvPrinter(List<ColumnSpec> columns, PrintWriter out) {
        this.out = out;
        out.println(columns.stream().map(column -> formatField(column.name())).collect(Collectors.joining(",")));
    }

    @Override
    public void printRow(List<@Nullable String> row) {
        out.println(row.stream().map(CsvPrinter::formatField).collect(Collectors.joining(",")));
    }

    private static String formatField(@Nullable String value) {
        if (value == null) {
            return "";
        }
        return value.isEmpty() || NEEDS_QUOTES.matcher(value).find() ? '"' + value.replace("\"", "\"\"") + '"' : value;
    }
}
