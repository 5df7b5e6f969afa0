package dev.adaptivequery.connector.parquet.writer;

/** The type of a leaf column in the writer's own schema, where it says more than the Parquet type. */
enum WriterType {
    LOCAL_TIMESTAMP,
    INSTANT,
    YEAR_MONTH_INTERVAL,
    DAY_TIME_INTERVAL,
    DURATION_SECONDS,
    DURATION_MILLIS,
    DURATION_MICROS,
    DURATION_NANOS,
    VARIANT,
    OTHER
}
