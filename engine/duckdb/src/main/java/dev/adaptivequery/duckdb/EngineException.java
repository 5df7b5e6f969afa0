package dev.adaptivequery.duckdb;

import java.sql.SQLException;

/** An error from DuckDB. The message starts with DuckDB's name for its kind, such as {@code Binder Error}. */
public final class EngineException extends RuntimeException {
    EngineException(SQLException cause) {
        super(cause.getMessage(), cause);
    }
}
