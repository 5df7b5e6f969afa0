package dev.adaptivequery.conformance.data;

import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBAppender;

/** The schema and rows that a generator produces for one table. */
record GeneratedTable<R>(String name, List<Field<R>> fields, Iterable<R> rows) {
    /** A column whose values are appended as {@code appendedType} and cast to {@code type} by DuckDB, in bulk. */
    record Field<R>(String name, String type, String appendedType, ValueWriter<R> writer) {}

    interface ValueWriter<R> {
        void append(DuckDBAppender appender, R row) throws SQLException;
    }
}
