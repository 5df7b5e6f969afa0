package dev.adaptivequery.conformance.oracle;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.types.Column;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** DuckDB's result for one query. It matches every result that SQL allows for the outermost ORDER BY and LIMIT. */
public final class ExpectedResult implements AutoCloseable {
    private final Database database;
    private final String table;
    private final ResultModifiers modifiers;
    private final List<Column> columns;
    private final String positionalNames;

    ExpectedResult(Database database, String table, String sql) {
        this.database = database;
        this.table = table;
        database.execute("CREATE TEMP TABLE " + table + " AS " + sql);
        modifiers = ResultModifiers.of(database, sql);
        columns = database.describe(table);
        positionalNames =
                IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(joining(", "));
    }

    public long getRowCount() {
        return database.countRows(table);
    }

    /**
     * Describes how the result files in {@code directory} differ; empty if they match. Partitioned output has no order.
     */
    public Optional<String> findDifference(Path directory, Strictness strictness) {
        ResultFiles files = ResultFiles.listFiles(directory);
        if (files.files().isEmpty()) {
            return Optional.of("there is no result file in " + directory);
        }
        try {
            return findDifference(files, strictness);
        } catch (Database.Failure e) {
            return Optional.of("the result cannot be compared: " + e.getMessage());
        }
    }

    private Optional<String> findDifference(ResultFiles files, Strictness strictness) {
        String query = files.buildQuery(columns);
        List<String> names = getNames(columns);
        if (files.isPartitioned() && new HashSet<>(getNames(database.describe(query))).equals(new HashSet<>(names))) {
            query = "SELECT " + names.stream().map(Sql::quoteIdentifier).collect(joining(", ")) + " " + query;
        }
        List<Column> actual = database.describe(query);
        boolean sameEngine = strictness != Strictness.OTHER_ENGINE;
        if (actual.size() != columns.size() || (sameEngine && !getNames(actual).equals(names))) {
            return Optional.of("expected the columns " + names + " but found " + getNames(actual));
        }
        List<ComparedColumn> compared = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            Type expectedType = columns.get(index).type();
            Type actualType = actual.get(index).type();
            boolean typed = files.isParquet() && !(files.isPartitioned() && actualType == PrimitiveType.VARCHAR);
            if (sameEngine && typed && !StoredTypes.canStore(expectedType, actualType)) {
                return Optional.of(
                        "expected %s to be %s but found %s".formatted(names.get(index), expectedType, actualType));
            }
            compared.add(ComparedColumn.of("c" + index, expectedType, actualType, strictness));
        }
        boolean inOrder = modifiers.isOrdered() && strictness != Strictness.ANY_ORDER && !files.isPartitioned();
        return findRowDifference(new RowMatcher(database, compared), "(" + query + ")", inOrder);
    }

    private Optional<String> findRowDifference(RowMatcher matcher, String result, boolean inOrder) {
        String expected = withRowIndex(table, inOrder);
        String actual = withRowIndex(result, inOrder);
        if (matcher.areIdentical(actual, expected)) {
            return Optional.empty();
        }
        long rows = database.countRows(result);
        List<List<String>> unexpected = matcher.findUnmatchedRows(actual, expected);
        boolean tiesMatter = modifiers.isOrdered() ? inOrder && !modifiers.isOrderedByAll() : modifiers.hasLimit();
        if (rows == getRowCount() && (unexpected.isEmpty() || (tiesMatter && differsOnlyInTies(matcher, result)))) {
            return Optional.empty();
        }
        return Optional.of("expected %d rows of %s and found %d".formatted(getRowCount(), getNames(columns), rows)
                + formatRows("unexpected", unexpected, inOrder)
                + formatRows("missing", matcher.findUnmatchedRows(expected, actual), inOrder));
    }

    /**
     * Runs the query without its LIMIT twice, with ties broken in opposite directions. A run of tied rows ends where
     * both have given the same rows so far, which finds the runs without knowing the sort keys. Each row of the result
     * must then come from the run that covers its position.
     */
    private boolean differsOnlyInTies(RowMatcher matcher, String result) {
        // With one thread, floating-point sums are identical in both runs.
        String threads = database.queryValue("SELECT current_setting('threads')");
        database.execute("SET threads = 1");
        try {
            storeWithTiesBroken("rising", "ASC NULLS LAST");
            storeWithTiesBroken("falling", "DESC NULLS FIRST");
        } finally {
            database.execute("SET threads = " + threads);
        }
        database.execute("""
                CREATE OR REPLACE TEMP TABLE runs AS
                WITH balanced AS (
                    SELECT rising.*, sum(rising.digest - falling.digest) OVER (ORDER BY row_index) = 0 AS ends_run
                    FROM rising JOIN falling USING (row_index))
                SELECT row_index AS ordinal, %s,
                    min(row_index) FILTER (ends_run) OVER (ORDER BY row_index DESC) AS run
                FROM balanced""".formatted(positionalNames));
        long offset = modifiers.hasOffset()
                ? database.countRows("runs") - database.countRows("(" + modifiers.withOffsetOnly() + ")")
                : 0;
        String actual =
                "(SELECT runs.run AS row_index, result.* EXCLUDE (row_index) FROM %s result LEFT JOIN runs ON ordinal = result.row_index + %d)"
                        .formatted(withRowIndex(result, true), offset);
        return matcher.findUnmatchedRows(actual, "(SELECT run AS row_index, * FROM runs WHERE run IS NOT NULL)")
                .isEmpty();
    }

    private void storeWithTiesBroken(String name, String direction) {
        database.execute("CREATE OR REPLACE TEMP TABLE %s AS SELECT *, hash(hash(%s))::HUGEINT AS digest FROM %s"
                .formatted(
                        name,
                        positionalNames,
                        withRowIndex("(" + modifiers.withTiesBroken(columns.size(), direction) + ")", true)));
    }

    private String withRowIndex(String relation, boolean inOrder) {
        return "(SELECT %s AS row_index, * FROM %s AS source(%s))"
                .formatted(inOrder ? "row_number() OVER ()" : "0", relation, positionalNames);
    }

    private static String formatRows(String label, List<List<String>> rows, boolean inOrder) {
        return rows.stream()
                .map(row -> "\n  " + label + (inOrder ? " at row " + row.getFirst() : "") + ": "
                        + row.subList(1, row.size()))
                .collect(joining());
    }

    private static List<String> getNames(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    @Override
    public void close() {
        database.execute("DROP TABLE " + table);
    }
}
