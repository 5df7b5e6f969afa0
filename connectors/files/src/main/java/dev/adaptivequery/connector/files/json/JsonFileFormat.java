package dev.adaptivequery.connector.files.json;

import static dev.adaptivequery.types.PrimitiveType.NULL;
import static dev.adaptivequery.types.PrimitiveType.VARCHAR;

import dev.adaptivequery.connector.files.ReaderOptions;
import dev.adaptivequery.connector.files.text.Compression;
import dev.adaptivequery.connector.files.text.FileReadPlan;
import dev.adaptivequery.connector.files.text.TextFileFormat;
import dev.adaptivequery.connector.files.text.ValueGrammar;
import dev.adaptivequery.connector.parquet.io.FileFailures;
import dev.adaptivequery.connector.spi.TableSource;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StoredObject;
import dev.adaptivequery.storage.Transfers;
import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Plans the scans of a JSON table. Its schema is inferred from the merged profiles of all files. */
public final class JsonFileFormat extends TextFileFormat<JsonSample> {
    /** How much of a table is searched for a declared key that the first sample lacks. */
    private static final long EXTENDED_SAMPLE_BYTES = 128 << 20;

    private final ValueGrammar grammar;
    private JsonProfile.Members members = JsonProfile.Members.EMPTY;

    /** The files of a scan share one mapping, which is expensive to create for a table with many keys. */
    private final Map<List<Column>, JsonMapping.ObjectMapping> mappings = new HashMap<>();

    public JsonFileFormat(TableSource source, ObjectStore store, ReaderOptions options) {
        super(source, store, options);
        grammar = ValueGrammar.forJson(options);
    }

    @Override
    protected Optional<JsonSample> sampleFile(StoredObject file, long minCharacterCount) {
        return new JsonSampler(store, options, grammar).sampleFile(file, minCharacterCount);
    }

    @Override
    public void extendSamples(List<StoredObject> files) {
        List<StoredObject> incompleteFiles = getSamples(files).stream()
                .filter(sample -> !sample.size().complete())
                .map(JsonSample::file)
                .toList();
        Transfers.runInParallel(
                incompleteFiles,
                file -> FileFailures.runPinnedRead(
                        file, () -> loadSample(file, EXTENDED_SAMPLE_BYTES / incompleteFiles.size())));
    }

    @Override
    public FileSchema inferSchema(Session session, List<StoredObject> files, List<Column> declared) {
        validateTemporalFormats(session);
        List<JsonSample> samples = getSamples(files);
        boolean complete = samples.stream().allMatch(sample -> sample.size().complete());
        members = samples.stream()
                .map(JsonSample::members)
                .reduce(JsonProfile.Members::merge)
                .orElse(JsonProfile.Members.EMPTY);
        mappings.clear();
        // Text can hold whatever follows the sample in a column that has only nulls.
        List<Column> columns = members
                .inferFields(options.getInt("maximum_depth").orElse(Integer.MAX_VALUE))
                .stream()
                .map(field -> new Column(
                        field.name(), complete ? field.type() : field.type().replaceTypes(Map.of(NULL, VARCHAR))))
                .toList();
        return new FileSchema(columns, estimateRowCount(samples), Map.of(), complete);
    }

    @Override
    protected int getColumnCount() {
        return members.byName().size();
    }

    @Override
    protected FileReadPlan planRead(Session session, JsonSample sample, List<Column> columns) {
        boolean declared = !source.columns().isEmpty();
        JsonMapping.ObjectMapping record = mappings.computeIfAbsent(
                columns,
                _ -> new JsonMappingFactory(grammar, options, declared)
                        .createObjectMapping(
                                columns.stream()
                                        .map(column -> new Field(column.name(), column.type()))
                                        .toList(),
                                members,
                                !declared && columns.size() == getColumnCount()));
        JsonReadSpec readSpec =
                new JsonReadSpec(record, declared, sample.layout(), options, Compression.of(sample.file(), options));
        return new FileReadPlan(readSpec, sample.layout().isSplittable() ? _ -> OptionalInt.of(0) : null, 0);
    }
}
