package dev.adaptivequery.benchmarks.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.hash.Hashing;
import dev.adaptivequery.conformance.data.DirectoryCache;
import dev.adaptivequery.conformance.data.Tpc;
import dev.adaptivequery.conformance.oracle.Database;
import dev.adaptivequery.types.Sql;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;

/** Creates workloads, and generates their missing tables in the {@code data} directory. */
public record WorkloadFactory(Path data) {

    /** A join and an aggregate on so little data that only fixed costs show. */
    public Workload createSmallQuery() {
        return loadWorkloads("small", 1).getFirst();
    }

    List<Workload> createTpcWorkloads(Tpc benchmark, double scale) {
        List<Table> tables = generateTpcTables(benchmark, scale);
        return benchmark.getQueries().entrySet().stream()
                .map(query ->
                        createWorkload(new SuiteFile.Query(query.getKey(), query.getValue(), null, null, null), tables))
                .toList();
    }

    List<Workload> createWorkloadsOnTpch(String suite, double scale) {
        List<Table> tables = generateTpcTables(Tpc.H, scale);
        return SuiteFile.read(suite).workloads().stream()
                .map(query -> createWorkload(query, tables))
                .toList();
    }

    List<Workload> loadWorkloads(String suite, double scale) {
        SuiteFile file = SuiteFile.read(suite);
        Path directory = data.resolve(suite + "-" + formatScale(scale));
        List<Table> tables = file.tables().stream()
                .map(definition -> generateTable(definition, directory, scale))
                .toList();
        return file.workloads().stream()
                .map(query -> createWorkload(query, tables))
                .toList();
    }

    static String formatScale(double scale) {
        return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    }

    private List<Table> generateTpcTables(Tpc benchmark, double scale) {
        return benchmark.getTables(data, scale).entrySet().stream()
                .map(table -> new Table(table.getKey(), table.getValue(), "parquet"))
                .toList();
    }

    private static Workload createWorkload(SuiteFile.Query query, List<Table> tables) {
        return new Workload(
                query.name(),
                query.sql(),
                requireNonNullElse(query.spark(), query.sql().replace('"', '`')),
                tables.stream()
                        .filter(table -> Workload.referencesTable(query.sql(), table.name()))
                        .toList(),
                requireNonNullElse(query.partitionBy(), List.of()),
                requireNonNullElse(query.executors(), Workload.TWO_EXECUTORS));
    }

    private static Table generateTable(SuiteFile.TableDefinition definition, Path parent, double scale) {
        String format = requireNonNullElse(definition.format(), "parquet");
        // A changed definition gets a new directory.
        String version =
                Hashing.crc32c().hashString(definition.toString(), UTF_8).toString();
        Path directory =
                DirectoryCache.getOrGenerate(parent.resolve(definition.name() + "-" + version), stagingDirectory -> {
                    try (Database database = new Database()) {
                        // With one thread, rows fall into the same files on every machine.
                        database.execute("SET threads = 1");
                        database.execute("CREATE MACRO scaled(n) AS greatest(1, n::DOUBLE * " + scale + ")::BIGINT");
                        database.execute(
                                "CREATE MACRO draw(i, seed, n) AS (hash(i::BIGINT * 1009 + seed) % n::UBIGINT)::BIGINT");
                        for (int index = 0; index < definition.pieces().size(); index++) {
                            SuiteFile.RowBatch batch = definition.pieces().get(index);
                            database.execute(
                                    "COPY (%s) TO %s (FORMAT %s, OVERWRITE_OR_IGNORE, FILENAME_PATTERN 'part-%d-{i}', %s)"
                                            .formatted(
                                                    batch.rows(),
                                                    Sql.quoteLiteral(stagingDirectory.toString()),
                                                    format,
                                                    index,
                                                    batch.options()));
                        }
                    }
                });
        return new Table(definition.name(), directory, format);
    }
}
