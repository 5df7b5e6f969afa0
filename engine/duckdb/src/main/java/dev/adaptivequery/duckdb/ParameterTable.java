package dev.adaptivequery.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes rows of text to DuckDB as one statement parameter, so that DuckDB's rules cast and compare the values. */
public record ParameterTable(List<? extends List<? extends @Nullable String>> rows) {
    public static final String ROW_INDEX = "__aq_row";
    public static final String TABLE = "(SELECT unnest(range(len(every))) AS " + ROW_INDEX
            + ", unnest(every) AS __aq_fields FROM (SELECT from_json($1, '[[\"VARCHAR\"]]') AS every))";

    /** A statement with a parameter is optimized twice, which takes longer than folding a short literal. */
    private static final int MAX_INLINE_LENGTH = 1_000;

    public static String getFieldSql(int index) {
        return "__aq_fields[" + (index + 1) + "]";
    }

    /** Runs a query that reads {@link #TABLE}. */
    public <T> List<T> query(Session session, String sql, Session.RowReader<T> reader) {
        String json = new String(Json.write(rows), UTF_8);
        return json.length() <= MAX_INLINE_LENGTH
                ? session.query(sql.replace(TABLE, TABLE.replace("$1", Sql.quoteLiteral(json))), reader)
                : session.query(sql, reader, json);
    }

    /** The indexes of the rows that satisfy {@code condition}. */
    public List<Integer> findRowIndexes(Session session, String condition) {
        return query(session, "SELECT " + ROW_INDEX + " FROM " + TABLE + " WHERE " + condition, row -> row.getInt(1));
    }
}
