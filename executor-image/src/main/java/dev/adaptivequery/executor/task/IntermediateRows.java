package dev.adaptivequery.executor.task;

import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.duckdb.SqlLimits;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes the result of a planning step that is not final: one text column with the values of a PIVOT. */
final class IntermediateRows {
    /** The rows are sent in one message and stored in the log, and each becomes a column name in the plan. */
    private static final int MAX_CHARACTERS = 1_000_000;

    private long characterCount;

    private IntermediateRows() {}

    static List<List<@Nullable String>> collectRows(Session session, String query) {
        IntermediateRows collector = new IntermediateRows();
        List<List<@Nullable String>> rows = session.query(query, row -> collector.toRow(row.getString(1)));
        if (rows.size() > SqlLimits.MAX_PIVOT_COLUMNS) {
            throw SqlLimits.createPivotFailure();
        }
        return rows;
    }

    private List<@Nullable String> toRow(@Nullable String value) {
        characterCount += value == null ? 0 : value.length();
        if (characterCount > MAX_CHARACTERS) {
            throw QueryFailure.ofSafe(
                    FailureReason.LimitExceeded,
                    "The values of a PIVOT column exceed the limit of " + MAX_CHARACTERS + " characters in total.");
        }
        if (value != null && value.indexOf(0) >= 0) {
            throw QueryFailure.ofSafe(
                    FailureReason.QueryError,
                    "A value of a PIVOT column holds a NUL character, which a column name cannot.");
        }
        return Collections.singletonList(value);
    }
}
