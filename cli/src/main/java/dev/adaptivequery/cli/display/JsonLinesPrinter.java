package dev.adaptivequery.cli.display;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Streams;
import dev.adaptivequery.api.spec.ColumnSpec;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints one JSON object for each row. Numbers keep their precision; NaN and infinity are printed as strings. */
final class JsonLinesPrinter implements RowPrinter {
    private static final Pattern LITERAL =
            Pattern.compile("true|false|-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?");

    private record Field(String key, boolean isJson, boolean isLiteral) {
        String formatProperty(@Nullable String value) {
            boolean unquoted = value == null
                    || isJson
                    || (isLiteral && LITERAL.matcher(value).matches());
            return key + ":" + (unquoted ? value : TextNode.valueOf(value).toString());
        }
    }

    private final List<Field> fields;
    private final PrintWriter out;

    JsonLinesPrinter(List<ColumnSpec> columns, PrintWriter out) {
        this.out = out;
        // A JSON parser would drop all but one of the values of a repeated key.
        fields = Streams.zip(
                        columns.stream(),
                        ColumnNames.deduplicateNames(columns).stream(),
                        (column, name) -> new Field(
                                TextNode.valueOf(name).toString(),
                                column.type().equals("JSON"),
                                RowPrinter.isNumeric(column) || column.type().equals("BOOLEAN")))
                .toList();
    }

    @Override
    public void printRow(List<@Nullable String> row) {
        out.println(IntStream.range(0, fields.size())
                .mapToObj(index -> fields.get(index).formatProperty(row.get(index)))
                .collect(Collectors.joining(",", "{", "}")));
    }
}
