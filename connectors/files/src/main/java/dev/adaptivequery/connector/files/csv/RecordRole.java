package dev.adaptivequery.connector.files.csv;

/** Whether a record is a header or a row, as far as its own file shows. */
enum RecordRole {
    HEADER,
    ROW,
    /** The record is text above columns of text. By convention it is a header. */
    UNKNOWN,
    /** There is evidence that the record is a row, but it is not conclusive. */
    AMBIGUOUS
}
