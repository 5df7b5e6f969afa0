package dev.adaptivequery.benchmarks.engine;

import java.util.Locale;

/** The engines to compare. */
public enum Engine {
    AQ,
    /** With {@code adaptive.enabled: false}. */
    AQ_OFF,
    /** With its default settings, which include AQE. */
    SPARK,
    SPARK_TUNED,
    COMET,
    COMET_TUNED,
    DUCKDB;

    public String getLabel() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean isAdaptiveQuery() {
        return this == AQ || this == AQ_OFF;
    }

    public boolean isSpark() {
        return !isAdaptiveQuery() && this != DUCKDB;
    }
}
