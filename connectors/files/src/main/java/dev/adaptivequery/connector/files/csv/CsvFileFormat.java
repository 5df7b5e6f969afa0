package dev.adaptivequery.connector.files.csv;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.FileReadPlan;
import dev.adaptivequery.connector.files.text.TextFailures;
import dev.adaptivequery.connector.files.text.TextFileFormat;
import dev.adaptivequery.connector.files.text.ValueGrammar;
import dev.adaptivequery.connector.files.text.ValueProfile;
import dev.adaptivequery.connector.parquet.io.ScratchDirectory;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans the scans of a CSV table. DuckDB detects nothing itself: it gets each file's dialect, and returns fields as text. */
public final class CsvFileFormat extends TextFileFormat<CsvSample> {
    /** This many consecutive lines that each parse as a row are unlikely to be inside one quoted field. */
    private static final int LINES_AFTER_BOUNDARY = 20;

    private final ScratchDirectory scratch;
    private final CsvSampler sampler;
    private CsvSchema schema = CsvSchema.EMPTY;

    public CsvFileFormat(TableSource source, ObjectStore store, ReaderOptions options, ScratchDirectory scratch) {
        super(source, store, options);
        this.scratch = scratch;
        sampler = new CsvSampler(store, options, source.columns(), ValueGrammar.forCsv(options));
    }

    @Override
    protected Optional<CsvSample> sampleFile(StoredObject file, long minCharacterCount) {
        return sampler.sampleFile(file, minCharacterCount);
    }

    @Override
    public FileSchema inferSchema(Session session, List<StoredObject> files, List<Column> declared) {
        validateTemporalFormats(session);
        List<CsvSample> samples = getSamples(files);
        HeaderResolver headers = new HeaderResolver(getAllSamples(), !declared.isEmpty());
        CsvColumnNames names = new CsvColumnNames(session, scratch, declared);
        List<CsvSchema.FileColumns> validFiles = new ArrayList<>();
        SequencedMap<StoredObject, QueryFailure> failures = new LinkedHashMap<>();
        for (CsvSample sample : samples) {
            try {
                boolean hasHeader = headers.hasHeader(sample);
                validFiles.add(new CsvSchema.FileColumns(
                                sample,
                                hasHeader,
                                names.getNames(sample, hasHeader),
                                sampler.getProfiles(sample, hasHeader))
                        .withoutUnusedColumns());
            } catch (QueryFailure failure) {
                failures.put(sample.file(), failure);
            }
        }
        if (validFiles.isEmpty() && !failures.isEmpty()) {
            throw failures.firstEntry().getValue();
        }
        schema = CsvSchema.inferSchema(validFiles, failures, options.isEnabled("all_varchar"));
        List<CsvSample> samplesWithRows = validFiles.stream()
                .filter(file -> !file.hasHeader() || file.sample().size().rowCount() > 0)
                .map(CsvSchema.FileColumns::sample)
                .toList();
        return new FileSchema(schema.columns(), estimateRowCount(samplesWithRows), Map.of(), true);
    }

    @Override
    protected int getColumnCount() {
        return schema.columns().size();
    }

    @Override
    protected FileReadPlan planRead(Session session, CsvSample sample, List<Column> columns) {
        CsvSchema.FileColumns file = schema.getFileColumns(sample.file());
        CsvLayout layout = sample.layout();
        checkSkippedLines(session, sample);
        // In a table of one column a blank line is a row.
        boolean keepsBlankLines = layout.columnCount() == 1
                && !file.hasHeader()
                && layout.titleLines().stream().allMatch(String::isEmpty);
        int skipCount = keepsBlankLines
                ? options.getInt("skip").orElse(0)
                : layout.firstRecord().index();
        CsvReadSpec readSpec = new CsvReadSpec(
                layout.columnCount(),
                projectColumns(file, columns),
                buildSkipCondition(file),
                layout.options()
                        .withOverrides(Map.of(
                                "header", Boolean.toString(file.hasHeader()), "skip", Integer.toString(skipCount))),
                Compression.of(sample.file(), options));
        boolean splittable = layout.columnCount() > 1
                && !options.isEnabled("null_padding")
                && options.get("comment").isEmpty()
                && !options.getCharset().equals(UTF_16);
        return new FileReadPlan(
                readSpec, splittable ? lines -> findRecordStart(layout, lines) : null, layout.headerBytes());
    }

    private String buildSkipCondition(CsvSchema.FileColumns file) {
        CsvSample sample = file.sample();
        CsvLayout layout = sample.layout();
        // Spreadsheets append such rows for cells that were once used, whereas a database writes them for NULLs.
        if (sample.trailingEmptyRowLine() > 0
                && layout.columnCount() > 1
                && layout.writerKind() == CsvWriterKind.UNKNOWN
                && options.get("skip_empty_rows").isEmpty()) {
            throw TextFailures.createInvalidFile(
                    sample.file(),
                    "its last row, in line " + sample.trailingEmptyRowLine()
                            + ", has only empty fields. Set the option skip_empty_rows to true to skip such rows, or to false to read them as NULLs.");
        }
        String emptyRowCondition = IntStream.range(0, layout.columnCount())
                .mapToObj(CsvReadSpec::getFieldName)
                .collect(joining(", ", "trim(concat(", ")) = ''"));
        return Stream.of(
                        file.hasHeader() ? RepeatedHeaderFilter.buildCondition(sample, file.profiles()) : "",
                        options.isEnabled("skip_empty_rows") ? emptyRowCondition : "")
                .filter(not(String::isEmpty))
                .collect(joining(" OR "));
    }

    private List<CsvReadSpec.ProjectedColumn> projectColumns(CsvSchema.FileColumns file, List<Column> columns) {
        Map<String, Integer> indexes = new HashMap<>();
        file.names().forEach(name -> indexes.put(Column.normalizeName(name), indexes.size()));
        List<CsvReadSpec.ProjectedColumn> projected = new ArrayList<>();
        for (Column column : columns) {
            Integer index = indexes.get(Column.normalizeName(column.name()));
            if (index != null) {
                ValueProfile profile = file.profiles().get(index);
                profile.describeAmbiguity(column.type(), options).ifPresent(ambiguity -> {
                    throw TextFailures.createInvalidFile(
                            file.sample().file(), "the values of column " + column.toSql() + " " + ambiguity);
                });
                projected.add(new CsvReadSpec.ProjectedColumn(
                        column.name(),
                        index,
                        profile.createParser(column.type(), !source.columns().isEmpty(), options)));
            }
        }
        return projected;
    }

    /** An unbalanced quote in the lines above the table can make DuckDB skip rows too. */
    private void checkSkippedLines(Session session, CsvSample sample) {
        CsvLayout layout = sample.layout();
        String quote = layout.getDialect().quote();
        if (quote.isEmpty() || layout.titleLines().stream().noneMatch(line -> line.contains(quote))) {
            return;
        }
        Path probe = scratch.writeFile("", (String.join("\n", layout.titleLines()) + "\nsentinel\n").getBytes(UTF_8));
        ReaderOptions probeOptions = layout.options()
                .withOverrides(
                        Map.of("skip", Integer.toString(layout.firstRecord().index()), "header", "false"));
        String sql = "FROM read_csv(%s, auto_detect = false, hive_partitioning = false, columns = {text: 'VARCHAR'}%s)"
                .formatted(
                        Sql.quoteLiteral(probe.toString()),
                        probeOptions.toSqlArguments(List.of("delim", "quote", "escape", "comment", "skip", "header")));
        try {
            if (session.query(sql, row -> String.valueOf(row.getString(1))).equals(List.of("sentinel"))) {
                return;
            }
        } catch (EngineException _) {
            // DuckDB parsed one of the lines that it should have skipped.
        }
        throw TextFailures.createInvalidFile(
                sample.file(),
                "a quote is misplaced above the table, which starts in line "
                        + layout.firstRecord().lineNumber() + ".");
    }

    /** A wrong boundary cannot go unnoticed: the split before it ends within quotes, which DuckDB rejects. */
    private static OptionalInt findRecordStart(CsvLayout layout, List<String> lines) {
        CsvDialect dialect = layout.getDialect();
        int start = 0;
        for (int index = 0; index < lines.size(); index++) {
            List<CsvRecord> records = dialect.parseValidRecords(List.of(lines.get(index)));
            if (records.size() != 1
                    || !(records.getFirst().isBlankLine()
                            || records.getFirst().fields().size() == layout.columnCount())) {
                start = index + 1;
            } else if (index - start + 1 == LINES_AFTER_BOUNDARY) {
                return OptionalInt.of(start);
            }
        }
        return OptionalInt.empty();
    }
}
