package dev.adaptivequery.benchmarks.suite;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One query with its inputs. The result is written as Parquet.
 *
 * @param executors the manifest's {@code spec.executors}
 */
public record Workload(
        String name,
        String sql,
        String sparkSql,
        List<Table> tables,
        List<String> partitionBy,
        Map<String, Object> executors) {
    static final Map<String, Object> TWO_EXECUTORS = Map.of("max", 2, "cpu", 1, "memory", "4Gi");

    static boolean referencesTable(String sql, String table) {
        return Pattern.compile("\\b" + table + "\\b", Pattern.CASE_INSENSITIVE)
                .matcher(sql)
                .find();
    }

    public Workload withName(String newName) {
        return new Workload(newName, sql, sparkSql, tables, partitionBy, executors);
    }
}
