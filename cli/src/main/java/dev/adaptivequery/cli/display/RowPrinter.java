package dev.adaptivequery.cli.display;

import dev.adaptivequery.api.spec.ColumnSpec;
import dev.adaptivequery.types.Type;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints result rows whose values are strings or null. */
public interface RowPrinter {
    enum Format {
        table,
        csv,
        json
    }

    static RowPrinter of(Format format, List<ColumnSpec> columns, PrintWriter out) {
        return switch (format) {
            case table -> new TablePrinter(columns, out);
            case csv -> new CsvPrinter(columns, out);
            case json -> new JsonLinesPrinter(columns, out);
        };
    }

    static boolean isNumeric(ColumnSpec column) {
        return Type.parse(column.type()).isNumeric();
    }

    void printRow(List<@Nullable String> row);

    default void finish() {}
}
