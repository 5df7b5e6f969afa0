package dev.adaptivequery.connector.files.json;

/** How the records of a JSON file are arranged. */
public enum JsonLayout {
    /** One record on each line. */
    LINES("newline_delimited"),
    /** Records that may share a line, as Amazon Data Firehose writes them, but that do not span lines. */
    CONCATENATED("unstructured"),
    /** Records that span lines. */
    MULTILINE("unstructured"),
    /** One array of records. */
    ARRAY("array");

    private final String readerFormat;

    JsonLayout(String readerFormat) {
        this.readerFormat = readerFormat;
    }

    /** Returns the value of the {@code format} argument of DuckDB's JSON readers. */
    String getReaderFormat() {
        return readerFormat;
    }

    /** Whether a record starts after each line break. */
    boolean isSplittable() {
        return this == LINES || this == CONCATENATED;
    }
}
