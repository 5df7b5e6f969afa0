package dev.adaptivequery.cli.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.adaptivequery.api.spec.AdaptiveQuerySpec;
import dev.adaptivequery.types.Json;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Two small tables, settings that split queries on them into several tasks, and the expected rows from DuckDB. */
record SalesFixture(Path directory) {
    static SalesFixture create(Path directory) throws SQLException {
        SalesFixture fixture = new SalesFixture(directory);
        fixture.queryRows("""
                COPY (SELECT range AS id, if(range %% 3 = 0, 7, range %% 500) AS customer, range %% 97 AS total FROM range(20000))
                    TO '%1$s/orders.parquet' (ROW_GROUP_SIZE 4096);
                COPY (SELECT range AS customer, 'country ' || range %% 11 AS country FROM range(450)) TO '%1$s/customers.parquet';
                SELECT 1""".formatted(directory));
        return fixture;
    }

    static AdaptiveQuerySpec createSpec(String sql, String specOverrides) {
        return AdaptiveQuerySpec.parse(specOverrides)
                .withDefaults(AdaptiveQuerySpec.parse("""
                sql: %s
                tables: [{name: orders, path: orders.parquet}, {name: customers, path: customers.parquet}]
                output: {path: out, previewRows: 1000}
                executors: {max: 2, memory: 1Gi}
                maxPartitionBytes: 16Ki
                shufflePartitions: 4
                adaptive: {autoBroadcastJoinThreshold: -1, advisoryPartitionSizeInBytes: 16Ki, coalescePartitions: {minPartitionSize: 1Ki}}
                """.formatted(new String(Json.write(sql), UTF_8))));
    }

    List<List<String>> computeExpectedRows(String sql) throws SQLException {
        return queryRows("""
                CREATE VIEW orders AS FROM '%1$s/orders.parquet';
                CREATE VIEW customers AS FROM '%1$s/customers.parquet';
                %2$s""".formatted(directory, sql));
    }

    private List<List<String>> queryRows(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
