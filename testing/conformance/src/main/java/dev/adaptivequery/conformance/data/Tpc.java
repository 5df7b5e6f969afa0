package dev.adaptivequery.conformance.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Data and queries derived from the benchmarks of the Transaction Processing Performance Council. */
public enum Tpc {
    H("tpch"),
    DS("tpcds");

    private static final Set<Integer> TPCDS_QUERIES_IN_TWO_PARTS = Set.of(14, 23, 24, 39);

    private final String label;

    Tpc(String label) {
        this.label = label;
    }

    /**
     * Returns each table's directory of Parquet files, under a path such as {@code cacheDirectory/tpch-0.1}, and
     * generates those that are missing.
     */
    public Map<String, Path> getTables(Path cacheDirectory, double scaleFactor) {
        Path root = cacheDirectory.resolve(label + "-"
                + BigDecimal.valueOf(scaleFactor).stripTrailingZeros().toPlainString());
        List<String> names = this == H ? TpchTables.getTableNames() : TpcdsTables.getTableNames();
        return names.parallelStream()
                .collect(ImmutableMap.toImmutableMap(
                        name -> name,
                        name -> DirectoryCache.getOrGenerate(
                                root.resolve(name),
                                directory ->
                                        ParquetTableWriter.writeTable(generateTable(name, scaleFactor), directory))));
    }

    /** The query texts in order, by names such as {@code q1} and {@code q14a}. */
    public Map<String, String> getQueries() {
        return IntStream.rangeClosed(1, this == H ? 22 : 99)
                .boxed()
                .flatMap(number -> this == DS && TPCDS_QUERIES_IN_TWO_PARTS.contains(number)
                        ? Stream.of("q" + number + "a", "q" + number + "b")
                        : Stream.of("q" + number))
                .collect(ImmutableMap.toImmutableMap(name -> name, this::loadQuery));
    }

    private GeneratedTable<?> generateTable(String table, double scaleFactor) {
        return this == H ? TpchTables.generateTable(table, scaleFactor) : TpcdsTables.generateTable(table, scaleFactor);
    }

    private String loadQuery(String name) {
        String resource = label + "/" + name + ".sql";
        try {
            String text = Resources.toString(Resources.getResource(Tpc.class, "/" + resource), UTF_8)
                    .replace('`', '"');
            return switch (resource) {
                // The generator follows a later edition of the schema.
                case "tpcds/q30.sql" -> text.replace("c_last_review_date", "c_last_review_date_sk");
                // AT is a keyword in DuckDB.
                case "tpcds/q90.sql" -> text.replace(") at,", ") am,");
                default -> text;
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
