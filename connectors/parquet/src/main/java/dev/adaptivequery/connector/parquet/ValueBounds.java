package dev.adaptivequery.connector.parquet;

import static java.util.stream.Collectors.joining;

import dev.adaptivequery.connector.spi.ScanRequest.Comparison;
import dev.adaptivequery.duckdb.ParameterTable;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.types.Sql;
import dev.adaptivequery.types.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Inclusive bounds of a column's values in a split, as text that DuckDB casts to the column's type. */
public record ValueBounds(String min, String max) {
    /** Sorting more keys than this would cost a task more than it is likely to save. */
    private static final long MAX_SORTED_KEYS = 250_000;

    /**
     * Returns the indexes of the {@code bounds} in which no value satisfies {@code comparisons}. A null entry is
     * unknown.
     */
    public static Set<Integer> findExcludedByComparisons(
            Session session, List<@Nullable ValueBounds> bounds, Type type, List<Comparison> comparisons) {
        String min = Sql.buildCast(ParameterTable.getFieldSql(0), type);
        String max = Sql.buildCast(ParameterTable.getFieldSql(1), type);
        String mayMatch = comparisons.stream()
                .map(comparison -> toMayMatchSql(comparison, min, max))
                .collect(joining(" AND "));
        return Set.copyOf(toParameterTable(bounds).findRowIndexes(session, "TRY(NOT (" + mayMatch + "))"));
    }

    private static String toMayMatchSql(Comparison comparison, String min, String max) {
        if (comparison.constants().stream().anyMatch(constant -> constant.contains("COLLATE"))) {
            return "true";
        }
        String operator = comparison.operator();
        return comparison.constants().stream()
                .map(constant -> switch (operator) {
                    case "=" -> "(" + constant + ") BETWEEN " + min + " AND " + max;
                    case "<", "<=" -> min + " " + operator + " (" + constant + ")";
                    case ">", ">=" -> max + " " + operator + " (" + constant + ")";
                    default -> throw new IllegalArgumentException("Unsupported comparison operator " + operator);
                })
                .collect(joining(" OR ", "(", ")"));
    }

    /** Returns the indexes of the {@code bounds} that contain no key of {@code keyQuery}. A null entry is unknown. */
    public static Set<Integer> findExcludedByKeys(
            Session session, List<@Nullable ValueBounds> bounds, Type type, String keyQuery) {
        String table = "(SELECT %s, %s AS low, %s AS high FROM %s)"
                .formatted(
                        ParameterTable.ROW_INDEX,
                        Sql.buildCast(ParameterTable.getFieldSql(0), type),
                        Sql.buildCast(ParameterTable.getFieldSql(1), type),
                        ParameterTable.TABLE);
        String keyRelation = "(" + keyQuery + ") AS keys(value)";
        String exclusionClause;
        if (bounds.stream().allMatch(entry -> entry == null || entry.min.equals(entry.max))) {
            exclusionClause = " ANTI JOIN " + keyRelation + " ON low = value WHERE low IS NOT NULL";
        } else if (session.query("SELECT count(*) FROM " + keyRelation, row -> row.getLong(1))
                        .getFirst()
                <= MAX_SORTED_KEYS) {
            exclusionClause = " ASOF LEFT JOIN " + keyRelation
                    + " ON low <= value WHERE low IS NOT NULL AND (value <= high) IS NOT TRUE";
        } else {
            exclusionClause = ", (SELECT min(value) AS min_key, max(value) AS max_key FROM " + keyRelation
                    + ") WHERE high < min_key OR low > max_key";
        }
        return Set.copyOf(toParameterTable(bounds)
                .query(
                        session,
                        "SELECT " + ParameterTable.ROW_INDEX + " FROM " + table + exclusionClause,
                        row -> row.getInt(1)));
    }

    private static ParameterTable toParameterTable(List<@Nullable ValueBounds> bounds) {
        return new ParameterTable(bounds.stream()
                .map(entry -> entry == null ? List.<String>of() : List.of(entry.min, entry.max))
                .toList());
    }

    /** Whether at least half of the pairs of {@code bounds} are disjoint. */
    static boolean areMostlyDisjoint(List<@Nullable ValueBounds> bounds, Type type) {
        Comparator<String> order = type.getScale().isPresent()
                ? Comparator.comparingDouble(Double::parseDouble)
                : Comparator.naturalOrder();
        List<ValueBounds> known = new ArrayList<>();
        for (ValueBounds entry : bounds) {
            if (entry != null) {
                known.add(entry);
            }
        }
        long disjointPairCount = known.stream()
                .mapToLong(left -> known.stream()
                        .filter(right -> order.compare(left.max, right.min) < 0)
                        .count())
                .sum();
        return disjointPairCount > 0 && 4 * disjointPairCount >= (long) bounds.size() * (bounds.size() - 1);
    }
}
