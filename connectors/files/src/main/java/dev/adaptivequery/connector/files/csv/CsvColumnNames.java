package dev.adaptivequery.connector.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Assigns names to the columns of CSV files. */
final class CsvColumnNames {
    private final Session session;
    private final ScratchDirectory scratch;
    private final List<Column> declared;
    private final Map<List<String>, List<String>> namesByHeader = new HashMap<>();

    CsvColumnNames(Session session, ScratchDirectory scratch, List<Column> declared) {
        this.session = session;
        this.scratch = scratch;
        this.declared = declared;
    }

    /** Returns the header's names, or the declared ones by position if the file has none of those. */
    List<String> getNames(CsvSample sample, boolean hasHeader) {
        CsvLayout layout = sample.layout();
        long lineNumber = layout.firstRecord().lineNumber();
        List<String> header = IntStream.range(0, layout.columnCount())
                .mapToObj(index -> hasHeader ? layout.firstRecord().getField(index) : "")
                .toList();
        if (header.stream().anyMatch(field -> field.contains("\uFFFD"))) {
            throw TextFailures.createInvalidFile(
                    sample.file(), "the header in line " + lineNumber + " is not UTF-8. Set the option encoding.");
        }
        List<String> names = namesByHeader.computeIfAbsent(header, _ -> normalizeHeader(header, layout.options()));
        if (declared.isEmpty()
                || names.stream()
                        .anyMatch(name -> Column.findByName(declared, name).isPresent())) {
            return names;
        }
        String key = Column.normalizeName("/" + sample.file().location().key());
        List<String> storedNames = declared.stream()
                .map(Column::name)
                .filter(name -> !key.contains("/" + Column.normalizeName(name) + "="))
                .toList();
        if (storedNames.size() != names.size()) {
            throw TextFailures.createInvalidFile(
                    sample.file(),
                    "line %d has %d columns, none with a declared name, but %d are declared."
                            .formatted(lineNumber, names.size(), storedNames.size()));
        }
        return storedNames;
    }

    /** Lets DuckDB trim the names, replace empty and duplicate ones, and apply the option {@code normalize_names}. */
    private List<String> normalizeHeader(List<String> header, ReaderOptions options) {
        String line = header.stream().map(Sql::quoteIdentifier).collect(joining(",", "", "\n"));
        return session
                .describe(
                        "FROM read_csv(%s, delim = ',', quote = '\"', escape = '\"', comment = '', skip = 0, header = true, all_varchar = true%s%s)"
                                .formatted(
                                        Sql.quoteLiteral(scratch.writeFile("", line.getBytes(UTF_8))
                                                .toString()),
                                        options.toSqlArguments(List.of("normalize_names", "max_line_size")),
                                        Compression.NONE.toReaderArguments()))
                .stream()
                .map(Column::name)
                .toList();
    }
}
