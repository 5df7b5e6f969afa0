package dev.adaptivequery.connector.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The projection, predicate and limit of one scan, with the table's own column names. The plan applies the predicate
 * again, so a connector uses it only to prune splits.
 *
 * @param columns may be empty, as for {@code count(*)}
 * @param limit if set, any subset of the table with at least this many rows is sufficient
 */
public record ScanRequest(
        String table,
        List<String> columns,
        List<Condition> conditions,
        List<Comparison> comparisons,
        @Nullable Long limit) {

    public ScanRequest(String table, List<String> columns, List<Condition> conditions, List<Comparison> comparisons) {
        this(table, columns, conditions, comparisons, null);
    }

    /** A deterministic conjunct of the filter, as SQL over the given columns. */
    public record Condition(String sql, List<String> columns) {}

    /**
     * A conjunct that compares a bare column with constants, given as SQL.
     *
     * @param operator one of {@code = < <= > >=}; only {@code =} takes several constants, of which any may match
     */
    public record Comparison(String column, String operator, List<String> constants) {}
}
