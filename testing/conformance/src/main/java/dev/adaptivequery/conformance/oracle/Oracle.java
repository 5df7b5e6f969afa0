package dev.adaptivequery.conformance.oracle;

import dev.adaptivequery.types.Sql;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** One DuckDB process over the same files as the query under test. Not thread-safe. */
public final class Oracle implements AutoCloseable {
    private final Database database = new Database();
    private int resultCount;

    /** @param tables directories of Parquet files, by table name; others can be defined through {@link #getDatabase} */
    public Oracle(Map<String, Path> tables) {
        tables.forEach((name, directory) -> database.execute("CREATE VIEW %s AS FROM read_parquet(%s)"
                .formatted(Sql.quoteIdentifier(name), Sql.quoteLiteral(directory + "/**/*.parquet"))));
    }

    public Database getDatabase() {
        return database;
    }

    /** Runs the query once, for comparison with any number of results. */
    public ExpectedResult computeExpectedResult(String sql) {
        return new ExpectedResult(database, "answer_" + ++resultCount, sql);
    }

    /**
     * Describes how the result files in {@code directory} differ; empty if they match. Order is compared if the query
     * has an ORDER BY.
     */
    public Optional<String> findDifference(String sql, Path directory) {
        return findDifference(sql, directory, Strictness.EXACT);
    }

    public Optional<String> findDifference(String sql, Path directory, Strictness strictness) {
        try (ExpectedResult expected = computeExpectedResult(sql)) {
            return expected.findDifference(directory, strictness);
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
