package dev.adaptivequery.duckdb;

import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Optional;

/** The limits on a query's SQL that DuckDB enforces. */
public final class SqlLimits {
    public static final int MAX_DEPTH = 1_000;

    /** Generated SQL is deeper than the user's: it spells out casts and macros, and nests a subquery for each operator. */
    public static final int MAX_GENERATED_DEPTH = 5_000;

    public static final int MAX_PIVOT_COLUMNS = 10_000;

    private SqlLimits() {}

    /** Replaces DuckDB's message about one of these limits, which recommends a setting that users cannot change. */
    public static Optional<QueryFailure> findViolation(String engineMessage) {
        if (engineMessage.contains("Max expression depth limit of")) {
            return Optional.of(QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "The SQL exceeds the limit of " + MAX_DEPTH + " levels of nesting. Each operator in a chain such as"
                            + " a + b + c is one level, so group long chains with parentheses."));
        }
        return engineMessage.contains("Pivot column limit of") ? Optional.of(createPivotFailure()) : Optional.empty();
    }

    public static QueryFailure createCteChainFailure() {
        return QueryFailure.ofSafe(
                FailureReason.LimitExceeded,
                "The SQL exceeds the limit of " + MAX_DEPTH + " levels of nesting. Each CTE that reads another CTE is"
                        + " one level, so merge consecutive CTEs or split the query.");
    }

    public static QueryFailure createPivotFailure() {
        return QueryFailure.ofSafe(
                FailureReason.LimitExceeded,
                "A PIVOT exceeds the limit of " + MAX_PIVOT_COLUMNS + " values or combinations of values. Filter its"
                        + " input, or list the values with IN.");
    }
}
