package dev.adaptivequery.analyzer.statement;

import dev.adaptivequery.duckdb.Session;
import java.time.Instant;
import java.util.Map;

/** Fixes the current time in a session, so that all planning steps of a query see the same {@code now()}. */
public final class CurrentTimeMacros {
    private static final Map<String, String> TYPES_BY_FUNCTION = Map.of(
            "now", "TIMESTAMPTZ",
            "get_current_timestamp", "TIMESTAMPTZ",
            "transaction_timestamp", "TIMESTAMPTZ",
            "current_localtimestamp", "TIMESTAMP",
            "current_date", "DATE",
            "today", "DATE",
            "get_current_time", "TIMETZ");

    private CurrentTimeMacros() {}

    /** Temporary macros take precedence over the built-in functions of the same name. */
    public static void createMacros(Session session, Instant currentTime) {
        String macro = "CREATE OR REPLACE TEMPORARY MACRO \"%s\"() AS CAST(%s AS %s)";
        String timestamp = "TIMESTAMPTZ '" + currentTime + "'";
        TYPES_BY_FUNCTION.forEach((function, type) -> session.execute(macro.formatted(function, timestamp, type)));
        session.execute(macro.formatted("current_localtime", "current_localtimestamp()", "TIME"));
    }
}
