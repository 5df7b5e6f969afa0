package dev.adaptivequery.connector.spi;

/** The file format of a table. {@code JSON} has one object on each line. */
public enum TableFormat {
    PARQUET,
    CSV,
    JSON
}
