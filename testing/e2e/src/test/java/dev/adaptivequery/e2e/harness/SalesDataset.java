package dev.adaptivequery.e2e.harness;

import dev.adaptivequery.conformance.oracle.Database;
import dev.adaptivequery.conformance.oracle.Oracle;
import dev.adaptivequery.types.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Two small tables in the warehouse, and a query over them that takes several stages of several tasks. */
public final class SalesDataset implements AutoCloseable {
    public static final String SQL =
            "SELECT region, count(*) AS sales, sum(amount) AS total FROM sales JOIN shops USING (shop) GROUP BY region";

    static final String SPEC = """
            sql: %s
            tables: [{name: sales, path: e2e/sales/}, {name: shops, path: e2e/shops/}]
            maxPartitionBytes: 64Ki
            shufflePartitions: 4
            adaptive: {autoBroadcastJoinThreshold: -1, coalescePartitions: {enabled: false}}
            """.formatted(SQL);

    private static final int FILE_COUNT = 4;

    private final Oracle oracle;

    SalesDataset(Bucket warehouse) throws IOException {
        Path directory = Files.createTempDirectory(Path.of("testing/e2e/target").toAbsolutePath(), "sales");
        Path sales = Files.createDirectory(directory.resolve("sales"));
        Path shops = Files.createDirectory(directory.resolve("shops"));
        try (Database database = new Database()) {
            for (int file = 0; file < FILE_COUNT; file++) {
                database.execute("""
                        COPY (SELECT i AS id, i * 7 %% 1000 AS shop, (i %% 997 / 100)::DECIMAL(9, 2) AS amount
                              FROM range(%d, 80000, %d) t(i)) TO %s
                        """.formatted(file, FILE_COUNT, Sql.quoteLiteral(sales + "/" + file + ".parquet")));
            }
            database.execute("COPY (SELECT i AS shop, 'region-' || i % 13 AS region FROM range(990) t(i)) TO "
                    + Sql.quoteLiteral(shops + "/0.parquet"));
        }
        warehouse.store().deletePrefix(warehouse.getLocation("e2e/"));
        warehouse.uploadDirectory(directory, "e2e");
        oracle = new Oracle(Map.of("sales", sales, "shops", shops));
    }

    Oracle getOracle() {
        return oracle;
    }

    @Override
    public void close() {
        oracle.close();
    }
}
