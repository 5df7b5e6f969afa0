package dev.adaptivequery.benchmarks.suite;

import com.google.common.io.Resources;
import dev.adaptivequery.types.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;

/** A file in {@code suites/}. */
record SuiteFile(List<TableDefinition> tables, List<Query> workloads) {
    /**
     * How DuckDB makes a table. Queries may use {@code scaled(n)}, and {@code draw(i, seed, n)} for a repeatable
     * random number below n.
     *
     * @param format parquet unless given
     */
    record TableDefinition(String name, @Nullable String format, List<RowBatch> pieces) {}

    /** @param options of the COPY that writes the rows */
    record RowBatch(String rows, String options) {}

    /** @param spark the text for Spark, where its dialect differs */
    record Query(
            String name,
            String sql,
            @Nullable String spark,
            @Nullable List<String> partitionBy,
            @Nullable Map<String, Object> executors) {}

    static SuiteFile read(String name) {
        try (InputStream text =
                Resources.getResource("suites/" + name + ".yaml").openStream()) {
            // SnakeYAML follows aliases, which Jackson would read as plain text.
            Object tree = new Yaml().load(text);
            return Json.getMapper().convertValue(tree, SuiteFile.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
