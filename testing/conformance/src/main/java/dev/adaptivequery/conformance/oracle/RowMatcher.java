package dev.adaptivequery.conformance.oracle;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Matches rows inside DuckDB. Each relation has the compared columns and {@code row_index}, and only rows with the same
 * index can match.
 */
record RowMatcher(Database database, List<ComparedColumn> columns) {
    private static final int MAX_REPORTED_ROWS = 5;
    private static final int MAX_APPROXIMATE_PAIRS = 1_000_000;

    /** Compares checksums, which decides the common case in one pass over each side. */
    boolean areIdentical(String left, String right) {
        String digest = "SELECT count(*), sum(hash(hash(row_index, %s))) FROM "
                .formatted(joinColumns(ComparedColumn::toExactSql));
        return database.queryRows(digest + left).equals(database.queryRows(digest + right));
    }

    /**
     * Returns the first rows that remain after each row has consumed one equal candidate. Each starts with its index.
     */
    List<List<String>> findUnmatchedRows(String rows, String candidates) {
        storeDifference("spare_rows", rows, candidates);
        storeDifference("spare_candidates", candidates, rows);
        Set<String> paired = new HashSet<>();
        if (columns.stream().anyMatch(ComparedColumn::isApproximate)) {
            Set<String> taken = new HashSet<>();
            String pairs =
                    "SELECT a.id, e.id FROM spare_rows a JOIN spare_candidates e ON a.row_index = e.row_index AND %s"
                            .formatted(columns.stream()
                                    .map(ComparedColumn::toMatchCondition)
                                    .collect(joining(" AND ")));
            for (List<String> pair : database.queryRows(pairs + " ORDER BY ALL LIMIT " + MAX_APPROXIMATE_PAIRS)) {
                if (!paired.contains(pair.get(0)) && taken.add(pair.get(1))) {
                    paired.add(pair.get(0));
                }
            }
        }
        return database.queryRows("FROM spare_rows ORDER BY id LIMIT " + (paired.size() + MAX_REPORTED_ROWS)).stream()
                .filter(row -> !paired.contains(row.getFirst()))
                .limit(MAX_REPORTED_ROWS)
                .map(row -> row.subList(1, row.size()))
                .toList();
    }

    private void storeDifference(String table, String left, String right) {
        database.execute("""
                CREATE OR REPLACE TEMP TABLE %1$s AS
                SELECT row_number() OVER (ORDER BY row_index, %2$s) AS id, *
                FROM (SELECT row_index, %3$s FROM %4$s EXCEPT ALL SELECT row_index, %3$s FROM %5$s)""".formatted(
                        table,
                        joinColumns(ComparedColumn::name),
                        joinColumns(column -> column.toRoundedSql() + " AS " + column.name()),
                        left,
                        right));
    }

    private String joinColumns(Function<ComparedColumn, String> expression) {
        return columns.stream().map(expression).collect(joining(", "));
    }
}
