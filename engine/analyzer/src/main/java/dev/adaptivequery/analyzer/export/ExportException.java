package dev.adaptivequery.analyzer.export;

import dev.adaptivequery.duckdb.EngineException;

/** Signals that DuckDB gives no usable plan for a query. The query itself may be valid. */
public final class ExportException extends Exception {
    ExportException(String message) {
        super(message, null, false, false);
    }

    ExportException(EngineException cause) {
        this(String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
    }
}
