package dev.adaptivequery.connector.files.csv;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.connector.files.ContiguousRuns;
import dev.adaptivequery.connector.files.LocalSplitFile;
import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.TextReadSpec;
import dev.adaptivequery.connector.files.text.TextSignature;
import dev.adaptivequery.connector.files.text.ValueParser;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.types.RedactableText;
import dev.adaptivequery.types.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How DuckDB reads the CSV files of a scan that have the same layout.
 *
 * @param skipCondition holds for the records that are not rows; empty if there are none
 * @param options the complete dialect, with {@code header} and {@code skip} as they apply to the start of a file
 */
public record CsvReadSpec(
        @JsonProperty("columnCount") int columnCount,
        @JsonProperty("projectedColumns") List<ProjectedColumn> projectedColumns,
        @JsonProperty("skipCondition") String skipCondition,
        @JsonProperty("options") ReaderOptions options,
        @JsonProperty("compression") Compression compression)
        implements TextReadSpec {
    private static final List<String> READER_OPTIONS = List.of(
            "delim",
            "quote",
            "escape",
            "comment",
            "header",
            "skip",
            "nullstr",
            "allow_quoted_nulls",
            "null_padding",
            "max_line_size",
            "encoding",
            "parallel");

    /** A column that the scan reads from the field at {@code index}. */
    public record ProjectedColumn(
            @JsonProperty("name") String name,
            @JsonProperty("index") int index,
            @JsonProperty("parser") ValueParser parser) {}

    static String getFieldName(int index) {
        return "c" + index;
    }

    @Override
    public List<ReaderCall> createReaderCalls(List<LocalSplitFile> localFiles) {
        Map<String, String> expressions =
                projectedColumns.stream().collect(toMap(ProjectedColumn::name, this::buildParseSql));
        return ContiguousRuns.splitIntoRuns(
                        localFiles, (previous, next) -> (previous.getStart() == 0) == (next.getStart() == 0))
                .stream()
                .map(run -> new ReaderCall(run, buildFromClause(run), expressions))
                .toList();
    }

    private String buildParseSql(ProjectedColumn column) {
        boolean hiveText = options.get("delim").equals(Optional.of(TextSignature.HIVE_DELIMITER))
                && options.get("quote").equals(Optional.of(""));
        return hiveText && column.parser.type().isNested()
                ? new HiveCollections(column).buildParseSql(getFieldName(column.index))
                : column.parser.buildParseSql(getFieldName(column.index), column.name, true);
    }

    private String buildFromClause(List<LocalSplitFile> localFiles) {
        ReaderOptions readerOptions = localFiles.getFirst().getStart() == 0
                ? options
                : options.withOverrides(Map.of("header", "false", "skip", "0"));
        return "read_csv(%s, auto_detect = false, columns = {%s}%s%s)%s"
                .formatted(
                        Sql.quoteLiteralList(
                                localFiles.stream().map(LocalSplitFile::path).toList()),
                        IntStream.range(0, columnCount)
                                .mapToObj(index -> getFieldName(index) + ": 'VARCHAR'")
                                .collect(joining(", ")),
                        readerOptions.toSqlArguments(READER_OPTIONS),
                        compression.toReaderArguments(),
                        skipCondition.isEmpty()
                                ? ""
                                : " WHERE CASE WHEN " + skipCondition + " THEN false ELSE true END");
    }

    @Override
    public RedactableText describeFailure(EngineException failure, LocalSplitFile localFile, ObjectStore store) {
        return new CsvErrorTranslator(this, localFile, store).describeFailure(failure);
    }
}
