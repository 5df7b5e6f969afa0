package dev.adaptivequery.executor.task;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.plan.Partitioning;
import dev.adaptivequery.planner.plan.SortKey;
import dev.adaptivequery.types.Sql;
import java.util.List;

/**
 * The upper bounds of a range partitioning. All tasks of a stage compute the same bounds from the same sample.
 *
 * @param key a SQL expression whose values compare in the sort order of the rows
 * @param bounds constants of the key's type, ascending
 */
record RangeBounds(String key, List<String> bounds) {
    private static final String KEY = "__sort_key";
    /** The first sort key is sufficient if even its most frequent value fits into a partition this many times. */
    private static final int MIN_VALUES_PER_PARTITION = 8;

    static RangeBounds of(Session session, Partitioning partitioning, String sampleQuery) {
        List<SortKey> order = partitioning.order();
        int partitionCount = partitioning.partitionCount();
        String firstKey = toSortKeySql(order.subList(0, 1));
        boolean firstSuffices = order.size() == 1
                || session.query(
                                "SELECT max(n) * %s <= sum(n) FROM (SELECT count(*) AS n FROM (%s) GROUP BY %s)"
                                        .formatted(MIN_VALUES_PER_PARTITION * partitionCount, sampleQuery, firstKey),
                                row -> row.getBoolean(1))
                        .getFirst();
        String key = firstSuffices ? firstKey : toSortKeySql(order);
        // create_sort_key returns a BIGINT for a short key, and otherwise a BLOB.
        List<String> bounds = session.query(
                "SELECT CAST(bound AS VARCHAR), typeof(bound) FROM (SELECT DISTINCT max(key) AS bound"
                        + " FROM (SELECT key, ntile(" + partitionCount + ") OVER (ORDER BY key) AS tile"
                        + " FROM (SELECT " + key + " AS key FROM (" + sampleQuery + ")))"
                        + " WHERE tile < " + partitionCount + " GROUP BY tile) ORDER BY bound",
                row -> "CAST(" + Sql.quoteLiteral(row.getString(1)) + " AS " + row.getString(2) + ")");
        return new RangeBounds(key, bounds);
    }

    private static String toSortKeySql(List<SortKey> order) {
        return order.stream()
                .map(sortKey -> sortKey.column().toSql() + ", " + Sql.quoteLiteral(sortKey.getDirectionSql()))
                .collect(joining(", ", "create_sort_key(", ")"));
    }

    /** Adds the column that {@link #getPartitionIndexSql} reads, so that the key is computed once for each row. */
    String addSortKey(String query) {
        return "SELECT *, " + key + " AS " + KEY + " FROM (" + query + ")";
    }

    /** A binary search for the first bound that the key does not exceed. */
    String getPartitionIndexSql() {
        return toBinarySearchSql(0, bounds.size());
    }

    private String toBinarySearchSql(int from, int to) {
        int middle = (from + to) / 2;
        return from == to
                ? Integer.toString(from)
                : "CASE WHEN " + KEY + " <= " + bounds.get(middle) + " THEN " + toBinarySearchSql(from, middle)
                        + " ELSE " + toBinarySearchSql(middle + 1, to) + " END";
    }
}
