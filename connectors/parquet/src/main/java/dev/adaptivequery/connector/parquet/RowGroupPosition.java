package dev.adaptivequery.connector.parquet;

/**
 * The rows of one row group within its stored file.
 *
 * @param firstRow the row position of the group's first row, counted from the start of the file
 */
public record RowGroupPosition(int rowGroupIndex, long firstRow, long rowCount) {}
